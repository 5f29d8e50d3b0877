// What a Vulkan device is and can do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "generators/shader/dispatch.h"

namespace litmus::vulkan {

struct Features {
  bool memory_model = false;
  bool device_scope = false;
  bool chains = false;  // availability and visibility chains
  bool buffer_device_address = false;
  bool int64 = false;
  bool variable_pointers = false;
  bool variable_buffer_pointers = false;
  bool fragment_stores = false;
  bool demote = false;
  bool sample_shading = false;
  bool full_subgroups = false;
  bool graphics = false;                  // the queue can draw
  std::uint32_t subgroup_stages = 0;      // VkShaderStageFlags
  std::uint32_t subgroup_operations = 0;  // VkSubgroupFeatureFlags
};

struct Limits {
  std::uint32_t workgroups = 0;      // along x
  std::uint32_t workgroup_size = 0;  // along x
  std::uint32_t workgroup_memory_bytes = 0;
  std::uint32_t buffer_bytes = 0;
  std::uint32_t buffer_bindings = 0;
  std::uint32_t image_bindings = 0;
  std::uint32_t image_side = 0;
  std::uint32_t addresses = 0;  // in the push constants
  std::uint32_t quads = 0;
};

struct DeviceInfo {
  std::string name;             // "llvmpipe (LLVM 15.0.6, 256 bits)"
  std::string driver;           // "lavapipe"
  std::string driver_version;   // "Mesa 22.3.6 (LLVM 15.0.6)"
  std::uint32_t api_minor = 0;  // Vulkan 1.x
  std::uint32_t subgroup_size = 0;
  bool software = false;
  Features features;
  Limits limits;
};

// The first feature or limit that the dispatch needs and the device lacks.
std::optional<std::string> missing_support(const DeviceInfo& device,
                                           const generators::Dispatch& dispatch);

}  // namespace litmus::vulkan
