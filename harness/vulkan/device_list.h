// The Vulkan devices of this machine. Drivers are asked in workers, never loaded here.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "harness/process/worker.h"
#include "harness/vulkan/device_info.h"

namespace litmus::vulkan {

// In a worker with this runtime, Device(index) opens it.
struct ListedDevice {
  DeviceInfo info;
  process::Runtime runtime;
  std::uint32_t index = 0;
};

struct DeviceList {
  std::vector<ListedDevice> devices;
  std::vector<std::string> problems;  // why some may be missing: no loader, a driver that crashed
};

// The installed drivers' devices, then those of the unpacked Mesa's lavapipe and of Chromium's
// SwiftShader. VK_DRIVER_FILES or VK_ICD_FILENAMES replaces all three. Once `is_enough`, no further
// driver is asked.
DeviceList list_devices(const std::function<bool(const DeviceList&)>& is_enough = {});

extern const process::Role list_role;

}  // namespace litmus::vulkan
