#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace litmus::results {

// The lines removed ('-') and added ('+'), with a few unchanged ones (' ') round each change.
std::vector<std::string> line_diff(std::string_view before, std::string_view after);

}  // namespace litmus::results
