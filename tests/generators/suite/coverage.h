#pragma once

#include <string>

#include "generators/suite/family.h"

namespace litmus::generators {

// Of litmus tests and of shaders.
const std::vector<suite::Family>& every_family();

// Markdown tables of how many tests the suites have of each family, shape and axis value.
std::string coverage_tables();

}  // namespace litmus::generators
