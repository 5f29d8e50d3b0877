#include "harness/cli/bug_report.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>

#include "harness/cli/common.h"
#include "harness/cli/explanation.h"
#include "harness/cli/listings.h"
#include "harness/pipeline.h"
#include "litmus/format/format.h"
#include "litmus/shader_stage.h"
#include "litmus/shrink.h"
#include "litmus/variables.h"
#include "results/output_file.h"
#include "results/text.h"
#include "results/traits.h"

namespace litmus::cli {
namespace {

namespace fs = std::filesystem;
using results::Status;

constexpr std::size_t longest_folder_name = 120;

// A test's name may be any text, so only its harmless characters go into a path.
std::string new_folder_for(std::string name) {
  name.resize(std::min(name.size(), longest_folder_name));
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, '_');
  std::string folder = "bug-" + name;
  for (unsigned copy = 2; fs::exists(folder); ++copy) folder = fmt::format("bug-{}-{}", name, copy);
  return folder;
}

// What is left of the condition after shrinking may say nothing, so it names what was seen.
Test asking_for_the_failure(Test test, const results::TestResult& result) {
  const auto seen = std::ranges::find(*result.observed, true, &results::Sighting::forbidden);
  if (seen == result.observed->end() || seen->state.empty()) return test;
  std::vector<Predicate> values;
  for (const Variable& variable : observed_variables(test)) {
    values.push_back(equals(variable, seen->state[values.size()]));
  }
  test.listed.clear();
  test.condition = Condition{Quantifier::exists, all_of(std::move(values))};
  return test;
}

// Indented, since no text can end an indented block as it could a fenced one.
std::string code_block(std::string_view text) {
  std::string block = "    ";
  for (const char c : results::printable(text.substr(0, text.find_last_not_of('\n') + 1))) {
    block += c == '\n' ? "\n    " : std::string(1, c);
  }
  return block + '\n';
}

// Returns a line of Markdown for each file.
std::string write_listings(const Test& test, const Listings& listings,
                           const harness::Target& target, const fs::path& folder) {
  std::string listing;
  const auto write = [&](const std::string& name, const std::string& what,
                         const std::string& content) {
    results::write_file(folder / name, content);
    listing += fmt::format("- `{}`: {}\n", name, what);
  };
  const generators::Dispatch dispatch = listings.dispatch();
  write("test.litmus", "the test", write_litmus(test));
  write("test.spv",
        fmt::format("one instance of it as SPIR-V, for subgroups of {}", target.subgroup_size),
        spirv_bytes(dispatch.spirv));
  write("test.spvasm", "that module's disassembly", spirv_text(dispatch.spirv));
  if (const Result<std::string> glsl = listings.glsl()) {
    write(fmt::format("test.{}", properties_of(test.stage).glsl_extension), "the same as GLSL",
          *glsl);
  } else if (const Result<std::string> source = listings.opencl_c()) {
    write("test.cl", "the same as OpenCL C", *source);
  } else {
    listing += fmt::format("- There is no GLSL: {}\n", glsl.error().what);
  }
  if (!target.compiler) return listing;
  const auto stages =
      target.environment.judges_nir() ? harness::Stages::all : harness::Stages::checkpoints;
  const harness::Compiled compiled = required(target.compiler->compile(dispatch, stages));
  if (compiled.code) {
    write("test.agx.txt", "the compiler's machine code", agx_text(compiled.code->launch));
  } else {
    write("test.nir.txt", "the driver's last NIR, which was judged", compiled.nir->last);
    write("test.asm.txt", "what its back end made of that", compiled.nir->assembly);
  }
  return listing;
}

std::string_view where_seen(const results::Environment& environment) {
  if (environment.judges_nir()) return results::caveat(environment);
  return environment.on_interpreter()
             ? "This was seen on litmus's interpreter, whose rules are inferred, and not on Apple "
               "hardware."
             : "This was seen on the device, with many instances of the test in each dispatch.";
}

}  // namespace

void require_unused_folder(const std::string& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw harness::UsageError(folder + " is in use; give --out a new or empty folder");
  }
}

void shrink_and_report(const Test& failing, const results::TestResult& failure,
                       const harness::Target& target, const std::string& out) {
  // A device may not fail twice, so the evidence is kept from the very run that was accepted.
  std::pair smallest{failing, failure};
  shrink(failing, [&](const Test& candidate) {
    results::TestResult result = run_test(target, {candidate});
    if (result.status != Status::fail) return false;
    smallest = {candidate, std::move(result)};
    return true;
  });
  if (target.compiler)
    smallest.second = run_test(target, {smallest.first}, harness::Evidence::with_mesa_blame);
  report_shrunk(failing, smallest.first, smallest.second, target, out);
}

void report_shrunk(const Test& failing, const Test& shrunk, const results::TestResult& result,
                   const harness::Target& target, const std::string& out) {
  const Test test = asking_for_the_failure(shrunk, result);

  const std::string folder = out.empty() ? new_folder_for(test.name) : out;
  fs::create_directories(folder);
  const Listings listings(test, target, result.role_order);
  const std::string files = write_listings(test, listings, target, folder);
  const std::string report = fmt::format(
      "# A race-free shader does what its memory model forbids\n\n## The test\n\n{}\n"
      "## What happened\n\n{}\n{}\n\n## To reproduce\n\nWith litmus {}:\n\n{}\n## Files\n\n{}",
      code_block(write_litmus(test)), code_block(explain_result(test, result, target.environment)),
      where_seen(target.environment), harness::version(),
      code_block(replay_line(target.environment, "test.litmus")), files);
  results::write_file(fs::path(folder) / "report.md", report);
  say(stdout,
      results::printable(fmt::format(
          "{}\n{}\nCut from {} to {}. The bug report is {}/report.md\n", write_litmus(test),
          result.reason, results::counted(results::instruction_count(failing), "instruction"),
          results::instruction_count(test), folder)));
}

}  // namespace litmus::cli
