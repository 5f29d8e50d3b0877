#pragma once

#include "harness/vulkan/context.h"

namespace litmus::vulkan {

// What a driver reports of a device, and opening it with every feature that a test may use.
struct PhysicalDevice {
  static bool is_usable(VkPhysicalDevice device);

  explicit PhysicalDevice(VkPhysicalDevice device);
  VkDevice open() const;

  VkPhysicalDevice handle;
  DeviceInfo info;
  VkPhysicalDeviceLimits limits{};
  std::uint32_t queue_family = 0;
};

}  // namespace litmus::vulkan
