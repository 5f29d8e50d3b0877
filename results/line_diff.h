#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace litmus::results {

inline constexpr std::size_t most_lines_compared = 4000;  // the comparison is quadratic

std::vector<std::string_view> split_lines(std::string_view text);

// Every line of both, each after '-', '+' or ' '.
std::vector<std::string> whole_diff(const std::vector<std::string_view>& a,
                                    const std::vector<std::string_view>& b);

// The lines removed ('-') and added ('+'), with a few unchanged ones (' ') round each change.
std::vector<std::string> line_diff(std::string_view before, std::string_view after);

}  // namespace litmus::results
