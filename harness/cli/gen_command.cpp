#include <fmt/format.h>

#include <filesystem>
#include <fstream>

#include "generators/suite/shaders.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "litmus/format/format.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

std::string text_of_generated(const harness::Case& given) {
  return given.is_generated_shader() ? generators::generate_shader(given.handle).value().amber
                                     : write_litmus(given.load().test);
}

}  // namespace

results::ExitStatus gen_command(const GenOptions& options) {
  const bool writes = !options.out.empty();
  if (!options.list && !writes && options.tests.paths.empty()) {
    throw harness::UsageError("gen needs --list, --out DIR or the name of a test to print");
  }
  for (const std::string& name : options.tests.paths) {
    const harness::Case given = harness::Case::named(name);
    if (given.read_script && given.is_file)
      throw harness::UsageError(name + " is a shader, and gen takes the names of generated tests");
    if (given.is_file) throw harness::UsageError("no generated test is named " + name);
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
  if (count == 0) throw harness::UsageError("no test of the suite matches --filter");
  if (writes) complain(fmt::format("Wrote {} to {}", results::counted(count, "test"), options.out));
  return results::ExitStatus::success;
}

}  // namespace litmus::cli
