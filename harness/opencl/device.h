// An open OpenCL device. It loads the driver into this process, so it belongs in a worker.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "harness/opencl/api.h"
#include "harness/opencl/device_info.h"

namespace litmus::opencl {

// Those of one driver library, or of the system's ICD loader if it is empty.
std::vector<DeviceInfo> describe_devices(const std::string& icd_library);

// For one thread.
class Device {
 public:
  // That device of describe_devices(). Throws std::runtime_error.
  explicit Device(const std::string& icd_library, std::uint32_t index = 0);

  const DeviceInfo& info() const { return info_; }
  const cl_icd_dispatch& cl() const { return api_.cl; }
  cl_device_id id() const { return id_; }
  cl_context context() const { return context_.get(); }
  cl_command_queue queue() const { return queue_.get(); }  // in order

 private:
  Api api_;
  cl_device_id id_ = nullptr;
  DeviceInfo info_;
  Owned<cl_context> context_;
  Owned<cl_command_queue> queue_;
};

}  // namespace litmus::opencl
