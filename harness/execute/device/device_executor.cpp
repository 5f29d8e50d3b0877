#include "harness/execute/device/device_executor.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

namespace litmus::device {
namespace {

std::string describe(const DeviceOptions& options) {
  std::string text = fmt::format("{} ms", options.time.count());
  for (const auto& [name, value] : options.profile.values)
    text += fmt::format(", {} {}", name, value);
  return text;
}

generators::Capacity capacity_of(const vulkan::DeviceInfo& device) {
  return {.subgroup_size = device.subgroup_size,
          .workgroup_size = std::min(device.limits.workgroup_size.x, device.limits.invocations),
          .workgroup_words = device.limits.workgroup_memory_bytes / 4,
          .quads = device.limits.quads,
          // lavapipe ends a loop early once a shader's loops have run 65,535 iterations.
          .loop_iterations = device.software ? 65'000U : 1U << 20};
}

}  // namespace

generators::Stress default_stress(const vulkan::DeviceInfo& device) {
  // A processor runs one workgroup a core, so a single team stays resident and meets before each
  // round. A GPU runs many at once, and disturbs its caches with as many more.
  if (device.software) {
    return {.teams = 1,
            .rounds = 1024,
            .stride = 16,
            .patience = 32768,
            .quorum = std::clamp(std::thread::hardware_concurrency(), 1U, 64U)};
  }
  return {.teams = 64,
          .rounds = 8,
          .subgroup_copies = 2,
          .stride = 8,
          .patience = 1024,
          .spin_limit = 2048,
          .shuffle_workgroups = 1,
          .scratch_lines = 16,
          .scratch_before = 8,
          .scratch_workgroups = 32,
          .scratch_during = 256};
}

DeviceExecutor::DeviceExecutor(const vulkan::ListedDevice& device, const DeviceOptions& options)
    : device_(device.info),
      info_{.device = device_.name,
            .compiler = "driver",
            .driver_version = device_.driver_version,
            .stress = describe(options),
            .chains = device_.features.has_chains()},
      options_(options),
      frame_{options.profile.applied_to(default_stress(device_)), capacity_of(device_),
             options.seed},
      workers_(sampling_role, {std::to_string(device.index)}, device.runtime) {
  try {
    device_ = open_device_in(workers_);
  } catch (const std::runtime_error& error) {
    throw harness::Unavailable(fmt::format("cannot use {}: {}", device_.name, error.what()));
  }
}

Result<harness::Observation> DeviceExecutor::execute(const harness::Module& module,
                                                     const harness::Compiled& /*compiled*/) {
  if (module.share_of_time) {
    if (const auto missing = vulkan::missing_support(device_, module.dispatch)) {
      return unsupported(Finding::Stage::execute, *missing);
    }
    const auto time = std::chrono::duration_cast<std::chrono::milliseconds>(options_.time *
                                                                            *module.share_of_time);
    const std::lock_guard lock(device_in_use_);
    return harness::Observation{repeat_in(workers_, module.dispatch, time)};
  }
  return sample({&module, 1}, options_.time).map([](Sample seen) {
    return harness::Observation{std::move(seen.histogram), seen.gave_up + seen.unfinished};
  });
}

Result<Sample> DeviceExecutor::sample(std::span<const harness::Module> modules,
                                      std::chrono::milliseconds time) {
  Sample total;
  for (const harness::Module& module : modules) {
    if (!module.stress) continue;  // it is there for the model
    if (const auto missing = vulkan::missing_support(device_, module.dispatch)) {
      return unsupported(Finding::Stage::execute, *missing);
    }
    const std::lock_guard lock(device_in_use_);
    total += sample_in(workers_, {module.dispatch, *module.stress}, time / module.role_orders,
                       options_.seed);
  }
  return total;
}

}  // namespace litmus::device
