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

harness::TargetInfo target_info(const AppleGpuInfo& gpu) {
  return {.device = gpu.name(), .caveat = gpu.caveat()};
}

generators::Stress stress_of(const auto& device) { return default_stress(device.software); }

generators::Stress stress_of(const AppleGpuInfo& gpu) {
  return gpu.software ? simulated_stress() : default_stress(false);
}

// Far more outcomes than any test allows, so a histogram that is this large has already failed.
bool is_full(const Histogram& seen) {
  constexpr std::size_t most_outcomes = 100'000;
  constexpr std::size_t most_words = 8 << 20;
  return !seen.empty() &&
         (seen.size() >= most_outcomes || seen.size() * seen.begin()->first.size() >= most_words);
}

// Whether a software device runs threads of one instance on different cores.
bool spans_cores(const harness::Module& module) {
  if (!module.stress) return module.dispatch.workgroups.count() > 1;
  return module.stress->arrangement.workgroups > 1 || module.stress->arrangement.is_drawn;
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
            .quorum = std::clamp(std::thread::hardware_concurrency(), 1U, 64U),
            .writer_patience = 1U << 22};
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
        is_software_ = listed.info.software;
        frame_ = {options.profile.applied_to(stress_of(listed.info)), capacity_of(listed.info),
                  options.seed};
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

Result<Code> DeviceExecutor::code_for(const harness::Module& module,
                                      const harness::Compiled& compiled) const {
  if (std::holds_alternative<AppleGpuInfo>(device_)) return Code{.agx = compiled.code.value()};
  const auto* platform = std::get_if<opencl::DeviceInfo>(&device_);
  if (const auto missing =
          platform != nullptr
              ? missing_support(*platform, module.dispatch)
              : missing_support(std::get<vulkan::DeviceInfo>(device_), module.dispatch)) {
    return unsupported(Finding::Stage::execute, *missing);
  }
  if (platform == nullptr || platform->takes_spirv()) return Code{};
  if (!module.is_transformed) return Code{module.opencl_c};
  return opencl::to_opencl_c(module.dispatch.spirv).map([](std::string source) {
    return Code{std::move(source)};
  });
}

Result<harness::Observation> DeviceExecutor::execute(const harness::Module& module,
                                                     const harness::Compiled& compiled) {
  const Result<Sample> seen = module.share_of_time
                                  ? run(module, compiled, options_.time * *module.share_of_time)
                                  : sample_one(module, compiled, options_.time);
  return seen.map([](const Sample& each) {
    return harness::Observation{each.histogram, each.gave_up + each.unfinished};
  });
}

Result<Sample> DeviceExecutor::sample(std::span<const harness::Module> modules,
                                      std::chrono::milliseconds time, harness::Compiler* compiler) {
  Sample total;
  for (const harness::Module& module : modules) {
    const Result<harness::Compiled> compiled =
        compiler != nullptr ? compiler->compile(module.dispatch, harness::Stages::checkpoints)
                            : harness::Compiled{};
    const Result<Sample> seen =
        compiled.and_then([&](const auto& code) { return sample_one(module, code, time); });
    if (!seen) return seen;
    total += *seen;
  }
  return total;
}

Result<Sample> DeviceExecutor::sample_one(const harness::Module& module,
                                          const harness::Compiled& compiled,
                                          std::chrono::milliseconds time) {
  if (!module.stress) return Sample{};  // it is there for the model
  Result<Sample> seen = run(module, compiled, time / static_cast<double>(module.role_orders));
  // Spins as written have one instance, and follow shaders that have shown the places to be right.
  if (module.stress->arrangement.has_written_spins) return seen;
  if (seen && seen->histogram.empty() && seen->gave_up == 0) {
    throw std::runtime_error(
        "no instance ran with all its threads in their stated places: the driver's subgroups are "
        "not of the size that it reports, or only a part of each dispatch ran");
  }
  return seen;
}

Result<Sample> DeviceExecutor::run(const harness::Module& module, const harness::Compiled& compiled,
                                   std::chrono::duration<double> time) {
  const Result<Code> code = code_for(module, compiled);
  if (!code) return tl::make_unexpected(code.error());

  // A GPU goes on with another test meanwhile.
  auto shared = is_software_ ? turns_.beside_others() : std::shared_lock<std::shared_mutex>();
  LoadedModule loaded(workers_, module, *code, options_.seed);
  if (!loaded.lack().empty()) return unsupported(Finding::Stage::execute, loaded.lack());
  Sample total;
  std::unique_lock<std::shared_mutex> sole;
  if (!is_software_ || spans_cores(module)) {
    // A software driver compiles during the first dispatch.
    if (is_software_) total = loaded.dispatch();
    shared = {};
    sole = turns_.alone();
  }

  // The clock starts after the first dispatch, which is taken to have lasted as long as the others.
  std::optional<process::Clock::time_point> start;
  for (std::uint32_t dispatches = 1;; ++dispatches) {
    const Sample latest = loaded.dispatch();
    total += latest;
    if (!start) start = process::Clock::now();
    const std::chrono::duration<double> elapsed = process::Clock::now() - *start;
    total.seconds = elapsed.count() * dispatches / std::max(dispatches - 1, 1U);
    if (module.goes_on && !module.goes_on(dispatches, latest.histogram)) return total;
    if ((dispatches > 1 && elapsed >= time) || is_full(total.histogram)) return total;
  }
}

}  // namespace litmus::device
