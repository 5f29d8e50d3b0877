// An open Vulkan device. It loads the driver into this process, so it belongs in a worker.
#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "harness/vulkan/device_info.h"

namespace litmus::vulkan {

struct Context;
class Objects;

// What a driver tells of a shader through VK_KHR_pipeline_executable_properties.
struct Representations {
  std::uint32_t subgroup_size = 0;
  std::vector<std::string> texts;  // one for each name asked for; empty if it has none such
};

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

  // Compiles the shader, and runs nothing. The dispatch must have no missing_support().
  Representations represent(const generators::Dispatch& dispatch,
                            std::span<const std::string_view> names);
  // Compiles a shader, and keeps its pipeline for as long as the device.
  void keep_compiled(const generators::Dispatch& dispatch);

 private:
  friend class Pipeline;
  std::unique_ptr<Context> context_;
  std::unique_ptr<Objects> kept_;
};

}  // namespace litmus::vulkan
