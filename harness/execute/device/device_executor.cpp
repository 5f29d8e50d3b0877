#include "harness/execute/device/device_executor.h"

#include <fmt/core.h>

#include <algorithm>
#include <thread>

#include "harness/opencl/to_c/to_c.h"

namespace litmus::device {
namespace {

std::string describe(const DeviceOptions& options) {
  std::string text = fmt::format("{} ms", options.time.count());
  for (const auto& [name, value] : options.profile.values)
    text += fmt::format(", {} {}", name, value);
  return text;
}

// llvmpipe ends a loop early once a shader's loops have run 65,535 iterations.
std::uint32_t loop_iterations(bool software) { return software ? 65'000U : 1U << 20; }

generators::Capacity capacity_of(const vulkan::DeviceInfo& device) {
  return {.subgroup_size = device.subgroup_size,
          .workgroup_size = std::min(device.limits.workgroup_size.x, device.limits.invocations),
          .workgroup_words = device.limits.workgroup_memory_bytes / 4,
          .quads = device.limits.quads,
          .loop_iterations = loop_iterations(device.software)};
}

generators::Capacity capacity_of(const opencl::DeviceInfo& device) {
  // A driver may take some local memory for itself.
  constexpr std::uint32_t spare_words = 64;
  return {
      .memory_model = MemoryModel::opencl,
      .subgroup_size = device.subgroup_size,
      .workgroup_size = std::min(device.limits.workgroup_size.x, device.limits.work_items),
      .workgroup_words = std::max(device.limits.local_memory_bytes / 4, spare_words) - spare_words,
      .loop_iterations = loop_iterations(device.software)};
}

harness::TargetInfo target_info(const vulkan::DeviceInfo& device) {
  return {.device = device.name,
          .driver_version = device.driver_version,
          .chains = device.features.has_chains()};
}

harness::TargetInfo target_info(const opencl::DeviceInfo& device) {
  return {.device = device.name, .driver_version = device.platform + ' ' + device.driver_version};
}

}  // namespace

generators::Stress default_stress(bool software) {
  // A processor runs one workgroup a core, so a single team stays resident and meets before each
  // round. A GPU runs many at once, and disturbs its caches with as many more.
  if (software) {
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

DeviceExecutor::DeviceExecutor(const ListedDevice& device, const DeviceOptions& options)
    : options_(options), workers_(workers_for(device)) {
  std::visit(
      [&](const auto& listed) {
        info_ = target_info(listed.info);
        frame_ = {options.profile.applied_to(default_stress(listed.info.software)),
                  capacity_of(listed.info), options.seed};
      },
      device);
  info_.compiler = "driver";
  info_.stress = describe(options);
  try {
    device_ = open_device_in(workers_, device);
  } catch (const std::runtime_error& error) {
    throw harness::Unavailable(fmt::format("cannot use {}: {}", info_.device, error.what()));
  }
}

std::optional<std::string> DeviceExecutor::lacked_by_device(
    const generators::Dispatch& dispatch) const {
  return std::visit([&](const auto& device) { return missing_support(device, dispatch); }, device_);
}

// Empty if the device is given the SPIR-V.
Result<std::string> DeviceExecutor::source_for(const harness::Module& module) const {
  const auto* device = std::get_if<opencl::DeviceInfo>(&device_);
  if (device == nullptr || device->takes_spirv()) return "";
  return module.is_transformed ? opencl::to_opencl_c(module.dispatch.spirv) : module.opencl_c;
}

Result<harness::Observation> DeviceExecutor::execute(const harness::Module& module,
                                                     const harness::Compiled& /*compiled*/) {
  if (module.share_of_time) {
    if (const auto missing = lacked_by_device(module.dispatch)) {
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
    if (const auto missing = lacked_by_device(module.dispatch)) {
      return unsupported(Finding::Stage::execute, *missing);
    }
    const Result<Sample> seen = source_for(module).and_then([&](const std::string& source) {
      const std::lock_guard lock(device_in_use_);
      return sample_in(workers_, {module.dispatch, *module.stress, source},
                       time / module.role_orders, options_.seed);
    });
    if (!seen) return seen;
    total += *seen;
  }
  return total;
}

}  // namespace litmus::device
