#include "tests/generators/shader/support/texts.h"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>

#include "litmus/format/format.h"

namespace litmus::testing {

Test test_of(const std::vector<ThreadText>& threads, std::string_view assertions,
             std::string_view extensions) {
  std::vector<std::vector<std::string>> columns;
  std::size_t rows = 0;
  for (const auto& [placement, code] : threads) {
    const bool has_family = placement.find("qf") != std::string::npos;
    std::vector column{
        fmt::format("P{}@{}{}", columns.size(), placement, has_family ? "" : ", qf 0")};
    std::istringstream cells(code);
    for (std::string cell; std::getline(cells, cell, ';');) column.push_back(cell);
    rows = std::max(rows, column.size());
    columns.push_back(std::move(column));
  }
  std::string text = "Vulkan test\n{ x=0; y=0; z=0; a aliases x; }\n";
  if (!extensions.empty()) text += fmt::format("{{ {} }}\n", extensions);
  for (std::size_t row = 0; row < rows; ++row) {
    for (const auto& column : columns) {
      text += row < column.size() ? column[row] : "";
      text += &column == &columns.back() ? " ;\n" : " | ";
    }
  }
  return parse_litmus(text.append(assertions), "test.litmus");
}

std::string code_of(const Test& test, std::size_t thread) {
  std::string code;
  for (const Instruction& each : test.threads[thread].instructions) {
    code += (code.empty() ? "" : "; ") + write_instruction(test, each);
  }
  return code;
}

}  // namespace litmus::testing
