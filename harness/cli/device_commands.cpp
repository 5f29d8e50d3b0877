// The commands about devices: devices and tune.
#include <fmt/format.h>

#include "harness/apple_gpu_compiler.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/execute/device/device_executor.h"
#include "harness/execute/device/tune.h"
#include "results/output_file.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

std::string describe_features(const vulkan::Features& features) {
  if (!features.has("vulkanMemoryModel")) return "no Vulkan memory model, so every test is skipped";
  const auto with = [](bool has) { return has ? "" : "no "; };
  return fmt::format("Vulkan memory model, {}device scope, {}availability/visibility chains",
                     with(features.has("vulkanMemoryModelDeviceScope")),
                     with(features.has_chains()));
}

std::string entry_for(const vulkan::DeviceInfo& device) {
  return fmt::format("{}{}\n        driver {} {}, Vulkan 1.{}, subgroup size {}\n        {}\n",
                     device.name, device.software ? " (software)" : "", device.driver,
                     device.driver_version, device.api_minor, device.subgroup_size,
                     describe_features(device.features));
}

std::string describe_features(const opencl::DeviceInfo& device) {
  if (device.api_major < 2) return "no memory model before OpenCL 2.0, so every test is skipped";
  return fmt::format("atomics {}\n        fences {}",
                     opencl::describe_capabilities(device.atomic_capabilities),
                     opencl::describe_capabilities(device.fence_capabilities));
}

std::string entry_for(const opencl::DeviceInfo& device) {
  return fmt::format(
      "{}{}\n        driver {} {}, {}\n        kernels only, as {}, {}subgroups\n        {}\n",
      device.name, device.software ? " (software)" : "", device.platform, device.driver_version,
      device.version, device.takes_spirv() ? "SPIR-V" : "OpenCL C",
      device.limits.subgroups == 0 ? "no " : "with ", describe_features(device));
}

std::string entry_for(const device::AppleGpuInfo& gpu) {
  return fmt::format(
      "{}\n        the code of --compiler, submitted to the kernel; compute only\n        {}\n",
      gpu.name(), gpu.caveat());
}

// The weakened twins of the six classic two-thread shapes, across workgroups.
std::vector<Test> tuning_tests(MemoryModel model) {
  std::vector<Test> tests;
  for (const char* shape : {"mp", "sb", "lb", "s", "r", "2_2w"}) {
    const std::string name = fmt::format(
        "{}{}.place_cross_wg.scope_dv.sync_relaxed.payload_buffer.flag_buffer.avail_atomic",
        model == MemoryModel::opencl ? "cl_" : "", shape);
    tests.push_back(generators::generate(name).value().test);
  }
  return tests;
}

}  // namespace

results::ExitStatus devices_command() {
  say(stdout,
      fmt::format("interp  the reference interpreter (software)\n"
                  "        Apple G13 machine code, subgroup size 32\n        {}\n",
                  describe_features({.names = {"vulkanMemoryModel", "vulkanMemoryModelDeviceScope",
                                               "vulkanMemoryModelAvailabilityVisibilityChains"}})));
  const device::DeviceList list = device::list_devices();
  for (std::size_t i = 0; const device::ListedDevice& device : list.devices) {
    const std::string entry =
        std::visit([](const auto& listed) { return entry_for(listed.info); }, device);
    const auto* gpu = std::get_if<device::ListedAppleGpu>(&device);
    const std::string choice = gpu != nullptr ? gpu->choice : std::to_string(i++);
    say(stdout, results::printable(fmt::format("{:<8}{}", choice, entry)));
  }
  for (const std::string& problem : list.problems) complain("litmus: " + problem);
  return results::ExitStatus::success;
}

results::ExitStatus tune_command(const TuneOptions& options) {
  if (options.target.on_interpreter()) {
    throw harness::UsageError(
        "tune needs a Vulkan or OpenCL device: give --device; `litmus devices` lists them");
  }
  const std::string path = options.out.empty() ? "litmus-profile.json" : options.out;
  results::OutputFile file(path);
  const auto target = harness::open_device(options.target);
  const std::unique_ptr<harness::Compiler> compiler =
      options.target.on_apple_gpu() ? std::make_unique<harness::AppleGpuCompiler>(
                                          std::make_unique<harness::BundledCompiler>())
                                    : nullptr;
  const std::vector<Test> twins = tuning_tests(target->frame()->capacity.memory_model);

  std::FILE* const stream = results::is_standard_output(path) ? stderr : stdout;
  const std::string& caveat = target->info().caveat;
  say(stream, results::printable(fmt::format("Tuning {} for {} s{}{}.\n", target->info().device,
                                             options.seconds, caveat.empty() ? "" : "; ", caveat)));
  std::fflush(stream);
  const std::chrono::milliseconds budget(std::llround(1000 * options.seconds));
  const device::Tuning tuning =
      device::tune(*target, twins, budget, options.target.seed, compiler.get());
  device::Profile profile = device::Profile::of(tuning.best, target->info().device);
  profile.values.erase("writer_patience");  // it could hang a GPU that is later given this profile
  file.commit(device::write_profile(profile));

  say(stream, fmt::format("Weak outcomes a second, after {}:\n{:>10} {:>10}\n",
                          results::counted(tuning.trials, "trial"), "default", "tuned"));
  for (std::size_t i = 0; i < twins.size(); ++i) {
    say(stream, fmt::format("{:>10.0f} {:>10.0f}  {}\n", tuning.rates_before.at(i),
                            tuning.rates.at(i), twins[i].name));
  }
  say(stream, fmt::format("To use it: litmus run --device {} --profile {}\n",
                          results::shell_word(options.target.device), results::shell_word(path)));
  return results::ExitStatus::success;
}

}  // namespace litmus::cli
