// The OpenCL devices of this machine. Drivers are asked in workers, never loaded here.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/opencl/device_info.h"
#include "harness/process/worker.h"

namespace litmus::opencl {

// In a worker with this runtime, Device(icd_library, index) opens it.
struct ListedDevice {
  DeviceInfo info;
  process::Runtime runtime;
  std::string icd_library;  // empty for a device of the system's ICD loader
  std::uint32_t index = 0;
};

struct DeviceList {
  std::vector<ListedDevice> devices;
  std::vector<std::string> problems;  // why some may be missing: a driver that crashed
};

// The installed platforms' devices, then the unpacked Mesa's Rusticl on llvmpipe. OCL_ICD_VENDORS
// or OCL_ICD_FILENAMES leaves only what the loader finds.
DeviceList list_devices();

extern const process::Role list_role;

}  // namespace litmus::opencl
