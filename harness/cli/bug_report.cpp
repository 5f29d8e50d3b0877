// report.md is for a maintainer who has never heard of litmus. So it begins with what is wrong and
// how to see it without litmus, and shows the shader before the test.
#include "harness/cli/bug_report.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/cli/bug_files.h"
#include "harness/cli/common.h"
#include "harness/reduce/title.h"
#include "litmus/control_flow.h"
#include "litmus/format/format.h"
#include "results/line_diff.h"
#include "results/output_file.h"
#include "results/test_text.h"
#include "results/text.h"
#include "results/traits.h"

namespace litmus::cli {
namespace {

namespace fs = std::filesystem;
using harness::Failure;
using results::Environment;

constexpr std::size_t longest_folder_name = 120;
constexpr std::size_t longest_diff_shown = 80;

// A test's name may be any text, so only its harmless characters go into a path.
std::string new_folder_for(std::string name) {
  name.resize(std::min(name.size(), longest_folder_name));
  std::ranges::replace_if(
      name, [](unsigned char c) { return std::isalnum(c) == 0 && c != '.'; }, '_');
  std::string folder = "bug-" + name;
  for (unsigned copy = 2; fs::exists(folder); ++copy) folder = fmt::format("bug-{}-{}", name, copy);
  return folder;
}

// Indented, since no text can end an indented block as it could a fenced one.
std::string code_block(std::string_view text) {
  const std::string shown = results::printable(text.substr(0, text.find_last_not_of('\n') + 1));
  std::string block;
  for (const std::string_view line : results::split_lines(shown))
    block += fmt::format("{}{}\n", line.empty() ? "" : "    ", line);
  return block;
}

// A driver's name or a tool's words must not become a link, a tag or emphasis.
std::string as_markdown(std::string_view text) {
  std::string escaped;
  for (const char c : results::printable(text)) {
    if (std::string_view("\\`*<[&").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? ' ' : c;
  }
  return escaped;
}

// The tool's command, on the folder's files.
std::string tool_line(std::string command) {
  for (const auto& [from, to] : {std::pair{"{in}", "test.spv"}, {"{out}", "out.spv"}}) {
    for (std::size_t at = 0; (at = command.find(from, at)) != std::string::npos;)
      command.replace(at, std::string_view(from).size(), to);
  }
  return command;
}

std::string_view where_seen(const Failure& failure, const Environment& environment) {
  if (blames_tool(failure)) {
    return environment.judges_nir()
               ? "The memory model finds this in the tool's output itself, and nothing was "
                 "executed."
               : "The memory model finds this in the tool's output itself, whatever then runs it.";
  }
  if (failure.result.finding->stage == Finding::Stage::compile && !environment.judges_nir())
    return "The memory model finds this in the compiler's IR, whatever then runs it.";
  // The target's description ends with its caveat, which may be that it is no device at all.
  if (!environment.caveat.empty()) return "Each dispatch ran many instances of the test.";
  if (environment.judges_nir()) return results::caveat(environment);
  return environment.on_interpreter()
             ? "This was seen on litmus's interpreter, whose rules are inferred, and not on Apple "
               "hardware."
             : "This was seen on the device, with many instances of the test in each dispatch.";
}

std::string summary_of(const Failure& failure, const Environment& environment) {
  const results::TestResult& result = failure.result;
  if (failure.of_tool) {
    return "`test.spv` is valid SPIR-V, and the tool gives no valid module for it:\n\n" +
           code_block(result.reason);
  }
  std::uint64_t forbidden = 0;
  std::uint64_t all = 0;
  for (const results::Sighting& seen : *result.observed) {
    all += seen.count;
    if (seen.forbidden) forbidden += seen.count;
  }
  std::string facts = blames_tool(failure) ? "Tool:   " + environment.through
                                           : "Target: " + describe_target(environment);
  facts += fmt::format("\nResult: {}\n", result.reason);
  if (forbidden != 0 && !environment.is_exhaustive()) {
    facts += fmt::format("Rate:   {} of {}\n", results::with_separators(forbidden),
                         results::counted(all, "instance"));
  }
  return fmt::format(
      "The shader below is free of data races, but {}does what the {} memory model "
      "forbids.\n\n{}\n{}\n",
      blames_tool(failure) ? "after the tool it " : "",
      failure.test.memory_model == MemoryModel::opencl ? "OpenCL" : "Vulkan", code_block(facts),
      as_markdown(where_seen(failure, environment)));
}

std::string with_amber(const Failure& failure, const BugFiles& files) {
  if (files.amber_command.empty())
    return fmt::format("There is no script for Amber: {}.\n", as_markdown(files.no_amber));
  std::string text = fmt::format(
      "With [Amber](https://github.com/google/amber), which exits 0 for a pass:\n\n{}\n",
      code_block(files.amber_command + " test.amber"));
  if (blames_tool(failure))
    text += "The script holds the tool's output, so mending the tool will not change its result. ";
  if (files.amber_form == BugFiles::Form::one_instance) {
    text += "It runs the very module that was judged, once, and one run may well pass.";
    if (!blames_tool(failure)) text += " So look at the code that the driver makes of it.";
    if (files.stress_script == BugFiles::Stress::many_instances)
      text += " `test.stress.amber` runs many instances, to show the fault on a device.";
    if (files.stress_script == BugFiles::Stress::written_spins)
      text +=
          " `test.stress.amber` starts the spin before its writer, to show the fault on a device.";
    if (failure.result.finding->kind == Finding::Kind::hang) {
      text += " **If the fault shows, the shader never ends, which can hang the GPU.**";
    } else if (std::ranges::any_of(failure.test.threads, has_loop)) {
      text += " **A loop with no bound can hang a GPU that does not run its threads at once.**";
    }
    return text + '\n';
  }
  text += files.amber_form == BugFiles::Form::failing_shader
              ? "It runs the shader that failed."
              : "No one shader failed again by itself, so it runs each of them.";
  return text +
         " A failure reads `Verifier failed: N == 0`, where N instances had a forbidden outcome. "
         "`VK_DRIVER_FILES` or Amber's `-D` chooses the driver.\n";
}

std::string how_to_reproduce(const Failure& failure, const Environment& environment,
                             const BugFiles& files) {
  std::string text;
  if (!environment.through.empty()) {
    std::string lines = tool_line(environment.through);
    if (failure.of_tool && !failure.of_tool->error.complaint.empty()) {
      const bool is_kernel = failure.test.memory_model == MemoryModel::opencl;
      lines +=
          fmt::format("\nspirv-val --target-env {} out.spv", is_kernel ? "spv1.6" : "vulkan1.3");
    }
    text = fmt::format("With the tool alone, on its input `test.spv`:\n\n{}\n", code_block(lines));
  }
  if (!failure.of_tool) text += with_amber(failure, files) + '\n';
  return text + fmt::format("With litmus {}:\n\n{}", harness::version(),
                            code_block(replay_line(environment, "test.litmus")));
}

std::string what_changed(const std::vector<std::string>& diff) {
  if (diff.empty()) return "The tool changed no instruction.\n";
  const std::size_t shown = std::min(diff.size(), longest_diff_shown);
  return code_block(fmt::to_string(fmt::join(std::span(diff).first(shown), "\n"))) +
         (shown < diff.size() ? "\n`test.diff` has the rest.\n" : "");
}

std::string report_text(const Test& original, const Failure& failure,
                        const Environment& environment, const BugFiles& files) {
  std::string text = fmt::format("# {}\n\n{}", as_markdown(title_of(failure, environment)),
                                 summary_of(failure, environment));
  const auto section = [&](std::string_view heading, const std::string& body) {
    if (!body.empty()) text += fmt::format("\n## {}\n\n{}", heading, body);
  };
  section("To reproduce", how_to_reproduce(failure, environment, files));
  if (!files.source.empty()) {
    section("The shader",
            fmt::format("This is one instance{}. P0, P1 and so on are the invocations that take "
                        "part.{}\n\n{}",
                        environment.through.empty() ? "" : ", before the tool",
                        files.launch.empty() ? "" : ' ' + files.launch, code_block(files.source)));
  }
  if (!files.diff.empty()) section("What the tool changed", what_changed(files.diff));
  section("The test",
          fmt::format("Each column is one invocation, placed by subgroup (`sg`), workgroup (`wg`) "
                      "and queue family (`qf`). The braces give the first values. It was cut down "
                      "from {} to {}.\n\n{}",
                      results::counted(results::instruction_count(original), "instruction"),
                      results::instruction_count(failure.test),
                      code_block(write_litmus(failure.test))));
  if (!failure.of_tool) {
    results::TestResult shown = failure.result;
    if (blames_tool(failure) && environment.is_exhaustive()) {
      // What an Apple GPU's compiler made of it is nothing to the tool's maintainer.
      shown.observed.reset();
      shown.trace.clear();
    }
    if (const std::string histogram = describe_histogram(shown, environment); !histogram.empty()) {
      section("What was seen", "A star marks a forbidden outcome, and `1:r0` is P1's `r0`.\n\n" +
                                   code_block(histogram));
    }
    section("Why it is wrong", code_block(describe_evidence(shown)));
  }
  section("Files", files.list);
  return text;
}

}  // namespace

void require_unused_folder(const std::string& folder) {
  if (fs::exists(folder) && !(fs::is_directory(folder) && fs::is_empty(folder))) {
    throw harness::UsageError(folder + " is in use; give --out a new or empty folder");
  }
}

void write_bug_report(const Test& original, const Failure& reduced, const harness::Target& target,
                      const harness::TargetOptions& options, const std::string& out) {
  const Failure failure = as_reported(reduced);
  const std::string folder = out.empty() ? new_folder_for(original.name) : out;
  fs::create_directories(folder);
  const BugFiles files = write_bug_files(failure, target, options, folder);
  results::write_file(fs::path(folder) / "report.md",
                      report_text(original, failure, target.environment, files));
  say(stdout,
      results::printable(fmt::format(
          "{}\n{}\n{}\nCut from {} to {}. The bug report is {}/report.md\n",
          write_litmus(failure.test), title_of(failure, target.environment), failure.result.reason,
          results::counted(results::instruction_count(original), "instruction"),
          results::instruction_count(failure.test), folder)));
  if (results::instruction_count(failure.test) == 0) {
    say(stderr,
        "litmus: the tool fails even on a shader that does nothing, so check its command before "
        "you report this\n");
  }
}

}  // namespace litmus::cli
