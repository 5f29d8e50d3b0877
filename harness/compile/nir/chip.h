#pragma once

#include <string>

#include "harness/nir/drivers/driver.h"

namespace litmus::mesa {

// The chip that --gpu names, or else the shim's own variable, or else the driver's default. Throws
// std::invalid_argument unless it is one of the driver's.
std::string choose_chip(const nir::Driver& driver, const std::string& given);

}  // namespace litmus::mesa
