// Lets a dispatch and a device's description travel in a process::Message.
#pragma once

#include "generators/shader/dispatch.h"
#include "harness/process/message.h"
#include "harness/vulkan/device_info.h"

namespace litmus::process {

template <>
struct Members<generators::Memory> {
  static auto of(auto& memory) {
    auto& [words, image_width] = memory;
    return std::tie(words, image_width);
  }
};

template <>
struct Members<generators::Dispatch> {
  static auto of(auto& dispatch) {
    auto& [stage, memory_model, spirv, workgroups, workgroup_size, quad_coverage, sample_shading,
           memories, bindings, addresses, probes] = dispatch;
    return std::tie(stage, memory_model, spirv, workgroups, workgroup_size, quad_coverage,
                    sample_shading, memories, bindings, addresses, probes);
  }
};

template <>
struct Members<vulkan::DeviceInfo> {
  static auto of(auto& info) {
    auto& [name, driver, driver_version, api_minor, subgroup_size, software, features, limits] =
        info;
    return std::tie(name, driver, driver_version, api_minor, subgroup_size, software, features,
                    limits);
  }
};

}  // namespace litmus::process
