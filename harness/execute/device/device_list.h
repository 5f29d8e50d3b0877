// The devices of this machine as --device numbers them: Vulkan's, and then OpenCL's. An Apple GPU
// that litmus submits to itself comes last, and is chosen only as `agx`.
#pragma once

#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "harness/execute/device/apple_gpu.h"
#include "harness/opencl/device_list.h"
#include "harness/vulkan/device_list.h"

namespace litmus::device {

using ListedDevice = std::variant<vulkan::ListedDevice, opencl::ListedDevice, ListedAppleGpu>;

struct DeviceList {
  std::vector<ListedDevice> devices;
  std::vector<std::string> problems;  // why some may be missing
};

DeviceList list_devices();

// By its position in the list, or else the first whose name, driver or version holds the text, in
// any case. If others of its kind do too, `remark` says which was taken and how to name them.
// Throws harness::Unavailable, listing what there is and what to install, or as AppleGpu does.
ListedDevice find_device(std::string_view index_or_name, std::string* remark = nullptr);

}  // namespace litmus::device
