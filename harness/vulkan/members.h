// Lets a dispatch and a device's description travel in a process::Message.
#pragma once

#include "generators/shader/dispatch.h"
#include "harness/process/message.h"
#include "harness/vulkan/device_info.h"

namespace litmus::process {

template <>
struct Members<generators::Memory> {
  static auto of(auto& memory) {
    auto& [words, image, dimensions, is_arrayed, format, pointers, host_visible] = memory;
    return std::tie(words, image, dimensions, is_arrayed, format, pointers, host_visible);
  }
};

template <>
struct Members<generators::Dispatch> {
  static auto of(auto& dispatch) {
    auto& [stage, memory_model, spirv, entry_point, workgroups, workgroup_size,
           workgroup_memory_bytes, subgroup_size, quad_coverage, sample_shading, memories, bindings,
           push_constants, probes] = dispatch;
    return std::tie(stage, memory_model, spirv, entry_point, workgroups, workgroup_size,
                    workgroup_memory_bytes, subgroup_size, quad_coverage, sample_shading, memories,
                    bindings, push_constants, probes);
  }
};

template <>
struct Members<vulkan::Features> {
  static auto of(auto& features) {
    auto& [names, graphics, host_visible_images, subgroup_stages, subgroup_operations,
           image_formats, buffer_formats] = features;
    return std::tie(names, graphics, host_visible_images, subgroup_stages, subgroup_operations,
                    image_formats, buffer_formats);
  }
};

template <>
struct Members<vulkan::DeviceInfo> {
  static auto of(auto& info) {
    auto& [name, driver, driver_version, api_minor, subgroup_size, software, features, limits,
           version] = info;
    return std::tie(name, driver, driver_version, api_minor, subgroup_size, software, features,
                    limits, version);
  }
};

}  // namespace litmus::process
