#include <fmt/core.h>

#include "harness/amber/export.h"
#include "harness/execute/device/device_executor.h"

namespace litmus::amber {

Destination destination_of(const harness::Target& target, const harness::TargetOptions& options) {
  Destination where{.frame = target.executor->frame()};
  if (!where.frame) return where;
  const results::Environment& environment = target.environment;
  where.device = fmt::format("{}, with {}", environment.device, environment.driver_version);
  if (target.compiler) return where;  // no Vulkan driver is in use
  const device::ListedDevice listed = device::find_device(options.device);
  const auto* vulkan = std::get_if<vulkan::ListedDevice>(&listed);
  if (vulkan == nullptr) throw Inexpressible("Amber runs on Vulkan, and the device is OpenCL's");
  where.can_require_subgroup_size = vulkan->info.can_require(vulkan->info.subgroup_size);
  return where;
}

Destination some_gpu(std::uint32_t subgroup_size, std::uint64_t seed) {
  // What desktop and mobile GPUs commonly have, which is a little more than Vulkan promises.
  const generators::Capacity capacity{.subgroup_size = subgroup_size,
                                      .workgroup_size = 512,
                                      .workgroup_words = 4096,
                                      .quads = 2048,
                                      .loop_iterations = 65'000};
  return {.device = "a GPU",
          .frame = harness::Frame{device::default_stress(false), capacity, seed}};
}

}  // namespace litmus::amber
