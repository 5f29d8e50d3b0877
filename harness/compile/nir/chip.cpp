#include "harness/compile/nir/chip.h"

#include <fmt/core.h>

#include <cctype>
#include <cstdlib>
#include <sstream>
#include <stdexcept>

namespace litmus::mesa {

std::string choose_chip(const nir::Driver& driver, const std::string& given) {
  // In older versions of Mesa this outranks the shim.
  if (driver.name == "radv" && std::getenv("RADV_FORCE_FAMILY") != nullptr) {
    throw std::invalid_argument("unset RADV_FORCE_FAMILY, and name the chip with --gpu");
  }
  const std::string variable(driver.gpu_variable);
  const char* inherited = std::getenv(variable.c_str());
  if (given.empty() && (inherited == nullptr || *inherited == '\0'))
    return std::string(driver.default_gpu);

  const std::string named = given.empty() ? inherited : given;
  std::string chip = named;
  for (char& c : chip) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  std::istringstream known{std::string(driver.gpus)};
  for (std::string each; known >> each;) {
    if (each == chip) return chip;
  }
  throw std::invalid_argument(
      fmt::format("{} names no chip that litmus judges {} for: {}. Give --gpu one of: {}",
                  given.empty() ? variable : "--gpu", driver.title, named, driver.gpus));
}

}  // namespace litmus::mesa
