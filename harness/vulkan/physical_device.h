#pragma once

#include "harness/vulkan/context.h"

namespace litmus::vulkan {

// What a driver reports of a device, and opening it with every feature that a test may use.
class PhysicalDevice {
 public:
  static bool is_usable(VkPhysicalDevice device);

  explicit PhysicalDevice(VkPhysicalDevice device);

  const DeviceInfo& info() const { return info_; }
  const VkPhysicalDeviceLimits& limits() const { return limits_; }
  std::uint32_t queue_family() const { return queue_family_; }

  VkDevice open() const;

 private:
  void read_properties();
  void read_features();

  VkPhysicalDevice device_;
  DeviceInfo info_;
  VkPhysicalDeviceLimits limits_{};
  std::uint32_t queue_family_ = 0;
};

}  // namespace litmus::vulkan
