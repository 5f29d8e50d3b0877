// Short ways to write the tests that these tests lower.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "litmus/test.h"

namespace litmus::testing {

struct ThreadText {
  std::string placement;  // "sg 0, wg 1"
  std::string code;       // instructions and labels, separated by "; "
};

// The locations are x, y and z, all 0, and `a` is an alias of x. `extensions` is the second block.
Test test_of(const std::vector<ThreadText>& threads, std::string_view assertions = "",
             std::string_view extensions = "");

// In the form of ThreadText::code.
std::string code_of(const Test& test, std::size_t thread);

}  // namespace litmus::testing
