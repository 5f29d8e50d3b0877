#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "generators/suite/shaders.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/select/advice.h"
#include "litmus/format/format.h"
#include "results/output_file.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

std::string text_of_generated(const harness::Case& given) {
  return given.is_generated_shader() ? generators::generate_shader(given.handle).value().amber
                                     : write_litmus(given.load().test);
}

}  // namespace

static results::ExitStatus generate_cycle(const GenOptions& options) {
  if (options.cycle.edges.empty())
    throw harness::UsageError("the options that place and order a cycle need --cycle");
  const harness::SelectionOptions& tests = options.tests;
  if (!tests.paths.empty() || tests.suite || !tests.globs.empty() || !tests.excluded.empty()) {
    throw harness::UsageError(
        "--cycle takes its edges as one quoted argument, and no names, --suite or --filter");
  }
  Test test;
  try {
    test = generators::test_of_cycle(options.cycle);
  } catch (const generators::BadCycle& error) {
    throw harness::UsageError(results::printable(fmt::format("--cycle: {}", error.what())));
  }
  if (options.list) say(stdout, test.name + '\n');
  if (!options.list && options.out.empty()) say(stdout, write_litmus(test));
  if (!options.out.empty()) {
    std::filesystem::path path = options.out;
    if (!has_extension(options.out, ".litmus")) path /= test.name + ".litmus";
    if (path.has_parent_path()) std::filesystem::create_directories(path.parent_path());
    results::write_file(path, write_litmus(test));
    complain(fmt::format("Wrote {}", path.string()));
  }
  return results::ExitStatus::success;
}

results::ExitStatus gen_command(const GenOptions& options) {
  if (options.cycle != generators::CycleRequest{}) return generate_cycle(options);
  const bool writes = !options.out.empty();
  if (!options.list && !writes && options.tests.paths.empty()) {
    throw harness::UsageError(
        "gen needs --list, --out DIR, --cycle or the name of a test to print");
  }
  for (const std::string& name : options.tests.paths) {
    const harness::Case given = harness::Case::named(name);
    if (given.read_script && given.is_file)
      throw harness::UsageError(name + " is a shader, and gen takes the names of generated tests");
    if (given.is_file)
      throw harness::UsageError(
          std::filesystem::exists(name)
              ? name + " is a file or folder, and gen takes the names of generated tests"
              : harness::no_such_test(name));
  }
  if (writes) std::filesystem::create_directories(options.out);

  std::uint64_t count = 0;
  harness::Selection(options.tests).for_each([&](const harness::Case& each) {
    ++count;
    if (options.list) say(stdout, each.handle + '\n');
    if (writes) {
      const std::string path = std::filesystem::path(options.out) /
                               (each.handle + (each.is_generated_shader() ? ".amber" : ".litmus"));
      if (!(std::ofstream(path) << text_of_generated(each) << std::flush)) {
        throw std::system_error(errno, std::generic_category(), "cannot write " + path);
      }
    }
    if (!options.list && !writes) say(stdout, text_of_generated(each));
  });
  if (count == 0) throw harness::UsageError("--filter and --exclude leave no test");
  if (writes) complain(fmt::format("Wrote {} to {}", results::counted(count, "test"), options.out));
  return results::ExitStatus::success;
}

}  // namespace litmus::cli
