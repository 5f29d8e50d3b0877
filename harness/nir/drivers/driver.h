// All that litmus knows of one of Mesa's Vulkan drivers. Each has a file beside this one.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>

namespace litmus::nir {

class Builder;
class Rules;
struct Driver;

// What a shader was compiled for.
struct Machine {
  const Driver* driver = nullptr;
  std::string gpu;            // as --gpu names it
  std::uint32_t version = 0;  // of Mesa, as Vulkan's driverVersion
  std::uint32_t subgroup_size = 32;
  bool chains = true;
};

struct Library {
  std::string_view file;
  std::string_view folder;  // in a build tree
};

struct Driver {
  std::string_view name;   // as --compiler takes it
  std::string_view title;  // as its makers write it
  Library library;
  Library shim;
  std::string_view meson_name;    // in -Dvulkan-drivers
  std::string_view gpu_variable;  // by which the shim is told which chip to be
  std::string_view default_gpu;
  // The chips for which its rules hold, with spaces between. No other is accepted, since a shim may
  // take a name that it does not know for another chip.
  std::string_view gpus;
  // Its names in VK_KHR_pipeline_executable_properties. Empty where it returns none.
  std::string_view final_nir;
  std::string_view assembly;
  // For a version that returns no NIR: the setting that makes it print that, and how the line
  // before it begins.
  std::string_view print_setting;
  std::string_view print_heading;
  // For a driver whose NIR does not tell descriptor sets apart: the setting under which it does.
  // Only a dispatch with several sets is compiled with it.
  std::string_view sets_setting;
  // How it reaches descriptors and ids, and what its back end makes of barriers and accesses.
  std::unique_ptr<Rules> (*rules)(Builder& builder) = nullptr;
};

extern const Driver honeykrisp;  // whose machine code is judged, and whose NIR only serves blame
extern const Driver rusticl;     // the same for kernels, on the Asahi Gallium driver

// Those whose last NIR is judged.
std::span<const Driver* const> drivers();
const Driver* find_driver(std::string_view name);  // among those, or null

}  // namespace litmus::nir
