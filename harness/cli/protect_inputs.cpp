#include "harness/cli/protect_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

namespace litmus::cli {
namespace {

std::vector<std::string> files_of(const harness::Case& given) {
  std::error_code ignored;
  if (!given.read_script || !std::filesystem::is_regular_file(given.handle, ignored))
    return {given.handle};
  try {
    return given.read_script().files;
  } catch (const script::UnreadableScript& error) {
    return error.files;
  } catch (const std::runtime_error&) {
    return {given.handle};  // the command itself reports it
  }
}

}  // namespace

void protect_inputs(const harness::SelectionOptions& named, std::string tool,
                    std::vector<std::string> outputs) {
  std::error_code ignored;
  std::erase_if(outputs, [&](const std::string& path) {
    return path == "-" || !std::filesystem::is_regular_file(path, ignored);
  });
  if (outputs.empty()) return;
  std::vector<std::string> inputs;
  harness::Selection(named, std::nullopt).for_each([&](const harness::Case& each) {
    std::ranges::move(files_of(each), std::back_inserter(inputs));
  });

  // Any word of the tool's command may be its script, or a file that it reads.
  std::ranges::replace(tool, '\'', '"');
  std::istringstream words(tool);
  for (std::string word; words >> std::quoted(word);) inputs.push_back(word);

  for (const std::string& input : inputs) {
    for (const std::string& output : outputs) {
      if (std::filesystem::equivalent(input, output, ignored)) {
        throw harness::UsageError(fmt::format(
            "writing {} would overwrite the input {}; give another name", output, input));
      }
    }
  }
}

}  // namespace litmus::cli
