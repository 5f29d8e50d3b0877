// Holds the interpreter's rules, and the known faults of Mesa, against an Apple GPU.
#include "harness/cli/calibrate_command.h"

#include <fmt/format.h>
#include <fnmatch.h>
#include <sys/utsname.h>

#include <algorithm>
#include <filesystem>
#include <functional>

#include "harness/calibrate/calibration.h"
#include "harness/cli/common.h"
#include "harness/execute/device/apple_gpu.h"
#include "results/output_file.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

using calibrate::Clock;
using namespace std::chrono_literals;

// From the start. Between the two, one launch may time out and Vulkan's drivers are listed.
constexpr std::chrono::seconds probes_end = 330s;
constexpr std::chrono::seconds faults_end = 570s;
constexpr std::chrono::seconds time_for_a_fault = 5s;
static_assert(most_calibration_seconds < probes_end.count());

std::vector<calibrate::Probe> chosen_probes(const CalibrateOptions& options) {
  const auto matches = [](const std::string& glob, const calibrate::Probe& probe) {
    return fnmatch(glob.c_str(), probe.name.c_str(), 0) == 0;
  };
  std::vector<calibrate::Probe> probes = calibrate::all_probes();
  for (const auto* globs : {&options.globs, &options.excluded}) {
    for (const std::string& glob : *globs) {
      if (std::ranges::any_of(probes, std::bind_front(matches, glob))) continue;
      throw harness::UsageError(
          fmt::format("{} {} matches no probe; try 'rule.*', 'relaxed.*' or 'removed.*'",
                      globs == &options.globs ? "--filter" : "--exclude", glob));
    }
  }
  std::erase_if(probes, [&](const calibrate::Probe& probe) {
    const auto names_it = [&](const std::string& glob) { return matches(glob, probe); };
    return (!options.globs.empty() && std::ranges::none_of(options.globs, names_it)) ||
           std::ranges::any_of(options.excluded, names_it);
  });
  if (probes.empty()) throw harness::UsageError("--filter and --exclude leave no probe");
  return probes;
}

device::AppleGpu open_apple_gpu(const std::string& choice) try {
  if (!device::names_apple_gpu(choice))
    throw std::invalid_argument("calibrate takes --device agx or agx:simulated, not " + choice);
  return device::AppleGpu(choice);
} catch (const std::invalid_argument& error) {
  throw harness::UsageError(error.what());
}

calibrate::Effort effort_for(const CalibrateOptions& options, bool is_simulated,
                             std::size_t probes) {
  constexpr double usual_seconds = 240;
  calibrate::Effort effort =
      is_simulated ? calibrate::simulation_effort : calibrate::Effort{calibrate::hardware_crowd};
  const std::chrono::duration<double> time(
      options.seconds.value_or(is_simulated ? 0 : usual_seconds));
  effort.time_each = std::chrono::duration_cast<Clock::duration>(time / probes);
  effort.seed = options.seed;
  return effort;
}

calibrate::Calibration describe_machine(const device::AppleGpu& gpu, const std::string& choice) {
  utsname system{};
  uname(&system);
  const auto driver = gpu.kernel().ask(asahi::uapi::Version{}, "ask for the driver's version");
  return {.version = std::string(harness::version()),
          .device = choice,
          .is_simulated = gpu.info().software,
          .gpu = gpu.params(),
          .kernel_release = system.release,
          .kernel_driver = fmt::format("asahi {}.{}.{}", driver.major, driver.minor, driver.patch)};
}

}  // namespace

results::ExitStatus calibrate_command(const CalibrateOptions& options) {
  const Clock::time_point start = Clock::now();
  const std::vector<calibrate::Probe> probes = chosen_probes(options);
  const device::AppleGpu gpu = open_apple_gpu(options.device);
  results::OutputFile report(options.out);
  const bool is_piped = results::is_standard_output(options.out);
  const auto log = [stream = is_piped ? stderr : stdout](const std::string& text) {
    say(stream, results::printable(text));
    flush(stream);
  };

  calibrate::Calibration found = describe_machine(gpu, options.device);
  found.left_out = calibrate::all_probes().size() - probes.size();
  found.effort = effort_for(options, found.is_simulated, probes.size());
  found.effort.deadline = start + probes_end;
  log(fmt::format("Calibrating with {} on {}, in under 10 minutes. Note that {}.\n\n",
                  results::counted(probes.size(), "probe"), gpu.info().name(),
                  gpu.info().caveat()));

  std::size_t name_width = 0;
  for (const calibrate::Probe& probe : probes) name_width = std::max(name_width, probe.name.size());
  found.comparisons = compare(gpu, probes, found.effort, [&](const calibrate::Comparison& each) {
    log(describe(each, name_width));
  });
  found.mesa = calibrate::try_faults(
      std::filesystem::read_symlink("/proc/self/exe"), "Honeykrisp", time_for_a_fault,
      start + faults_end, [&](const calibrate::FaultTrial& each) { log(describe(each)); });
  found.seconds = std::chrono::duration<double>(Clock::now() - start).count();

  log('\n' + summary(found));
  report.commit(to_json(found));
  if (!is_piped) {
    log(fmt::format("The report is {}. {}\n", options.out,
                    found.is_simulated ? "It is of the simulation, and says nothing about hardware."
                                       : "Please send it back; it holds nothing personal."));
  }
  if (found.is_refuted()) return results::ExitStatus::failed;
  return found.is_whole() ? results::ExitStatus::success : results::ExitStatus::no_answer;
}

}  // namespace litmus::cli
