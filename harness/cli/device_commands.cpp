// The commands about Vulkan devices: devices and tune.
#include <fmt/format.h>

#include "harness/cli/commands.h"
#include "harness/cli/common.h"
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

// The weakened twins of the six classic two-thread shapes, across workgroups.
std::vector<Test> tuning_tests() {
  std::vector<Test> tests;
  for (const char* shape : {"mp", "sb", "lb", "s", "r", "2_2w"}) {
    const std::string name = fmt::format(
        "{}.place_cross_wg.scope_dv.sync_relaxed.payload_buffer.flag_buffer.avail_atomic", shape);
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
  const vulkan::DeviceList list = vulkan::list_devices();
  for (std::size_t i = 0; i < list.devices.size(); ++i) {
    const vulkan::DeviceInfo& device = list.devices[i].info;
    say(stdout,
        results::printable(fmt::format(
            "{:<8}{}{}\n        driver {} {}, Vulkan 1.{}, subgroup size {}\n        {}\n", i,
            device.name, device.software ? " (software)" : "", device.driver, device.driver_version,
            device.api_minor, device.subgroup_size, describe_features(device.features))));
  }
  for (const std::string& problem : list.problems) complain("litmus: " + problem);
  return results::ExitStatus::success;
}

results::ExitStatus tune_command(const TuneOptions& options) {
  if (options.target.on_interpreter()) {
    throw harness::UsageError(
        "tune needs a Vulkan device: give --device; `litmus devices` lists them");
  }
  const std::string path = options.out.empty() ? "litmus-profile.json" : options.out;
  results::OutputFile file(path);
  const auto target = harness::open_device(options.target);
  const std::vector<Test> twins = tuning_tests();

  std::FILE* const stream = results::is_standard_output(path) ? stderr : stdout;
  say(stream, results::printable(
                  fmt::format("Tuning {} for {} s.\n", target->info().device, options.seconds)));
  std::fflush(stream);
  const std::chrono::milliseconds budget(std::llround(1000 * options.seconds));
  const device::Tuning tuning = device::tune(*target, twins, budget, options.target.seed);
  file.commit(device::write_profile(device::Profile::of(tuning.best, target->info().device)));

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
