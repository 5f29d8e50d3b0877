#include "harness/cli/protect_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "harness/cli/run_journal.h"
#include "harness/select/selection.h"

namespace litmus::cli {
namespace {

// Any word of a --through command may be its script, or a file that it reads.
void add_words(std::string command, std::vector<std::string>& words) {
  std::ranges::replace(command, '\'', '"');
  std::istringstream stream(command);
  for (std::string word; stream >> std::quoted(word);) words.push_back(word);
}

std::vector<std::string> inputs_of(const Options& options) {
  std::vector<std::string> inputs{options.target.profile};
  for (const auto* lists : {&options.baselines, &options.skips, &options.flakes}) {
    inputs.insert(inputs.end(), lists->begin(), lists->end());
  }
  add_words(options.target.through, inputs);
  harness::Selection(options.paths, std::nullopt, {}).for_each([&](const harness::Case& each) {
    inputs.push_back(each.handle);
  });
  return inputs;
}

}  // namespace

void protect_inputs(const Options& options) {
  std::error_code ignored;
  std::vector<std::string> outputs = options.reports.given();
  outputs.insert(outputs.end(), {options.out, named_journal(options)});
  std::erase_if(outputs, [&](const std::string& path) {
    return path == "-" || !std::filesystem::is_regular_file(path, ignored);
  });
  if (outputs.empty()) return;
  for (const std::string& input : inputs_of(options)) {
    for (const std::string& output : outputs) {
      if (std::filesystem::equivalent(input, output, ignored)) {
        throw harness::UsageError(fmt::format(
            "writing {} would overwrite the input {}; give another name", output, input));
      }
    }
  }
}

}  // namespace litmus::cli
