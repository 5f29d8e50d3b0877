#include "tests/litmus/columns.h"

#include <fmt/format.h>

#include <sstream>

#include "litmus/format/format.h"

namespace litmus::testing {

Test make_test(const std::vector<std::string>& threads, const std::string& assertions,
               const std::string& blocks) {
  std::vector<std::string> headings;
  std::string rows;
  for (std::size_t i = 0; i < threads.size(); ++i) {
    std::istringstream code(threads[i]);
    std::string placement = fmt::format("sg 0, wg {}", 100 + i);
    if (threads[i].starts_with("sg ")) std::getline(code, placement, ':');
    headings.push_back(fmt::format("P{}@{}, qf 0", i, placement));
    for (std::string cell; std::getline(code, cell, ';');) {
      rows += fmt::format("{:|<{}}{}{:|<{}};\n", "", i, cell, "", threads.size() - 1 - i);
    }
  }
  return parse_litmus(
      fmt::format("Vulkan test\n{}\n{};\n{}{}", blocks, fmt::join(headings, "|"), rows, assertions),
      "test");
}

}  // namespace litmus::testing
