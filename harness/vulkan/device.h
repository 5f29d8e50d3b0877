// An open Vulkan device. It loads the driver into this process, so it belongs in a worker.
#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "harness/vulkan/device_info.h"

namespace litmus::vulkan {

struct Context;

// What the system's Vulkan loader finds.
std::vector<DeviceInfo> describe_devices();

// For one thread, and one at a time in a process.
class Device {
 public:
  // The loader's device of that index.
  explicit Device(std::uint32_t index);
  // The first device of this driver library, with no loader or layer to redirect it.
  explicit Device(const std::string& driver_library);
  ~Device();

  const DeviceInfo& info() const;

 private:
  friend class Pipeline;
  std::unique_ptr<Context> context_;
};

}  // namespace litmus::vulkan
