// What an OpenCL device is and can do.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "generators/shader/dispatch.h"
#include "harness/process/message.h"

namespace litmus::opencl {

struct Limits {
  generators::Extent workgroup_size;
  std::uint32_t work_items = 0;  // in a work-group
  std::uint32_t local_memory_bytes = 0;
  std::uint32_t subgroups = 0;  // in a work-group; 0 if it has none
  std::uint32_t buffer_bytes = 0;
  std::uint32_t buffer_arguments = 0;
};

struct DeviceInfo {
  std::string name;            // "pthread-haswell"
  std::string platform;        // "Portable Computing Language"
  std::string version;         // "OpenCL 3.0 PoCL HSTR: ...", as the device gives it
  std::string driver_version;  // "3.1+debian"
  std::uint32_t api_major = 0;
  std::uint32_t api_minor = 0;
  // How many work-items it prefers to run together. Real subgroups are sized for each kernel.
  std::uint32_t subgroup_size = 0;
  bool software = false;
  std::vector<std::uint32_t> spirv_minors;  // of each SPIR-V 1.x that it takes with 64-bit pointers
  std::uint64_t atomic_capabilities = 0;    // cl_device_atomic_capabilities
  std::uint64_t fence_capabilities = 0;
  // Its extensions, and its optional features as OpenCL C 3.0 spells them.
  std::vector<std::string> features;
  Limits limits;

  bool has(std::string_view feature) const;
  bool takes_spirv() const { return !spirv_minors.empty(); }
};

// "relaxed, acq_rel at work-group, device scope"
std::string describe_capabilities(std::uint64_t atomic_capabilities);

// The first feature or limit that the dispatch needs and the device lacks. For a device that takes
// no SPIR-V, the module stands for the same kernel in OpenCL C.
std::optional<std::string> missing_support(const DeviceInfo& device,
                                           const generators::Dispatch& dispatch);

}  // namespace litmus::opencl

template <>
struct litmus::process::Members<litmus::opencl::DeviceInfo> {
  static auto of(auto& info) {
    auto& [name, platform, version, driver_version, api_major, api_minor, subgroup_size, software,
           spirv_minors, atomic_capabilities, fence_capabilities, features, limits] = info;
    return std::tie(name, platform, version, driver_version, api_major, api_minor, subgroup_size,
                    software, spirv_minors, atomic_capabilities, fence_capabilities, features,
                    limits);
  }
};
