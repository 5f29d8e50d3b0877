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

}  // namespace litmus::vulkan
