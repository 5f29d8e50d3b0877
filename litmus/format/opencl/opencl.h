// The OpenCL C litmus format of herd and Dartagnan. parse_litmus knows it by its first word.
#pragma once

#include <string_view>

#include "litmus/test.h"

namespace litmus {

// Both throw ParseError.
bool is_opencl(std::string_view text, std::string_view file);
Test parse_opencl(std::string_view text, std::string_view file);

}  // namespace litmus
