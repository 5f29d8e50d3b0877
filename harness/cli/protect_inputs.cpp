#include "harness/cli/protect_inputs.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <iomanip>
#include <sstream>

#include "harness/select/selection.h"

namespace litmus::cli {

void protect_inputs(std::vector<std::string> inputs, std::string tool,
                    std::vector<std::string> outputs) {
  std::error_code ignored;
  std::erase_if(outputs, [&](const std::string& path) {
    return path == "-" || !std::filesystem::is_regular_file(path, ignored);
  });
  if (outputs.empty()) return;
  const harness::Selection tests({std::exchange(inputs, {})}, std::nullopt);
  tests.for_each([&](const harness::Case& each) { inputs.push_back(each.handle); });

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
