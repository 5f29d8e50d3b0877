#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace litmus::harness {

// Of two disassemblies, as results::line_diff gives it. Tools renumber ids, so those of `after`
// first take the names that the same instructions have in `before`.
std::vector<std::string> module_diff(std::string_view before, std::string_view after);

}  // namespace litmus::harness
