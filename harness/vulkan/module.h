// What a pipeline must know of a SPIR-V module.
#pragma once

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

namespace litmus::vulkan {

struct ModuleHead {
  std::uint32_t minor_version = 0;
  std::vector<spv::Capability> capabilities;
  std::string entry_point;  // the first
};

// Throws std::runtime_error if there is no entry point.
ModuleHead read_head(std::span<const std::uint32_t> spirv);

// Empty if every device has the capability, or if the instructions tell which feature they need.
// Null if litmus does not enable it.
const char* feature_for(spv::Capability capability);

// The features that the instructions need and that no capability tells, by their names in Vulkan.
std::vector<std::string> features_used_by(std::span<const std::uint32_t> spirv);

// Whether only the scalar layout rules allow its blocks.
bool needs_scalar_layout(std::span<const std::uint32_t> spirv);

std::string name_of(spv::Capability capability);

}  // namespace litmus::vulkan
