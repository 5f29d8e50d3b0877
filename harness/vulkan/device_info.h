// What a Vulkan device is and can do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/shader/dispatch.h"

namespace litmus::vulkan {

struct Features {
  // The features and extensions that litmus enables, and the properties that hold, as Vulkan
  // spells them.
  std::vector<std::string> names;
  bool graphics = false;                  // the queue can draw
  bool host_visible_images = false;       // known once the device is open
  std::uint32_t subgroup_stages = 0;      // VkShaderStageFlags
  std::uint32_t subgroup_operations = 0;  // VkSubgroupFeatureFlags
  // VkFormatFeatureFlags, by VkFormat.
  std::vector<std::uint32_t> image_formats;
  std::vector<std::uint32_t> buffer_formats;

  bool has(std::string_view name) const;
  bool has_chains() const { return has("vulkanMemoryModelAvailabilityVisibilityChains"); }
};

struct Limits {
  generators::Extent workgroups;
  generators::Extent workgroup_size;
  std::uint32_t invocations = 0;  // in a workgroup
  std::uint32_t workgroup_memory_bytes = 0;
  // What a compute pipeline may require; 0 if it may require nothing.
  std::uint32_t least_subgroup_size = 0;
  std::uint32_t greatest_subgroup_size = 0;
  std::uint32_t subgroups = 0;  // in a workgroup, with a required size
  std::uint32_t buffer_bytes = 0;
  std::uint32_t uniform_bytes = 0;
  std::uint32_t texels = 0;  // in a texel buffer
  std::uint32_t buffer_alignment = 1;
  std::uint32_t uniform_alignment = 1;
  std::uint32_t texel_alignment = 1;
  std::uint32_t sets = 1;
  std::uint32_t buffer_bindings = 0;
  std::uint32_t uniform_bindings = 0;
  std::uint32_t image_bindings = 0;
  std::uint32_t sampled_bindings = 0;
  generators::Extent image_side;  // in one, two and three dimensions
  std::uint32_t image_layers = 0;
  std::uint32_t push_constant_bytes = 0;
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
  std::uint32_t version = 0;  // Vulkan's driverVersion

  bool can_require(std::uint32_t size) const {
    return size >= limits.least_subgroup_size && size <= limits.greatest_subgroup_size;
  }
};

// The first feature or limit that the dispatch needs and the device lacks.
std::optional<std::string> missing_support(const DeviceInfo& device,
                                           const generators::Dispatch& dispatch);

}  // namespace litmus::vulkan
