// Mesa numbers values and blocks afresh each time that it prints a shader, so a plain diff of two
// stages would show every line after the first change.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace litmus::harness {

// Without the header, the comments, the divergence marks and the padding.
std::vector<std::string> plain_nir(std::string_view text);

// As results::line_diff. What is in both has its number from `before`.
std::vector<std::string> nir_diff(std::string_view before, std::string_view after);

}  // namespace litmus::harness
