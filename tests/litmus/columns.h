// Short ways to write the tests that the model is tested on.
#pragma once

#include <string>
#include <vector>

#include "litmus/test.h"

namespace litmus::testing {

// Each thread is its instructions with ';' between them. It has a workgroup to itself unless it
// begins with a placement, such as "sg 1, wg 0:". `blocks` are the initial values and directives.
Test make_test(const std::vector<std::string>& threads, const std::string& assertions = "",
               const std::string& blocks = "{}");

}  // namespace litmus::testing
