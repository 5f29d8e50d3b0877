#pragma once

#include <string>

namespace litmus::generators {

// Markdown tables of how many tests the suites have of each family, shape and axis value.
std::string coverage_tables();

}  // namespace litmus::generators
