#pragma once

#include <string>

namespace litmus::results {

// The bytes of a file or pipe. Throws BadInput if it cannot be read or is over 64 MB.
std::string read_input(const std::string& path);

}  // namespace litmus::results
