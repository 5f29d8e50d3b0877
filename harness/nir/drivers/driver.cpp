#include "harness/nir/drivers/driver.h"

#include <algorithm>
#include <array>

namespace litmus::nir {

extern const Driver radv;
extern const Driver nvk;
extern const Driver turnip;

std::span<const Driver* const> drivers() {
  static constexpr std::array all{&radv, &nvk, &turnip};
  return all;
}

const Driver* find_driver(std::string_view name) {
  const auto found = std::ranges::find(drivers(), name, &Driver::name);
  return found == drivers().end() ? nullptr : *found;
}

}  // namespace litmus::nir
