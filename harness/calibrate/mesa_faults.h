// The known faults of Honeykrisp, tried on the real driver. The interpreter shows them all, and
// only a GPU can say which of them bite.
#pragma once

#include <chrono>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace litmus::calibrate {

// As docs/known-failures/mesa-26.1.6.md numbers them.
struct MesaFault {
  unsigned number = 0;
  std::string_view title;
  std::string_view smallest_test;
};

std::span<const MesaFault> mesa_faults();

struct FaultTrial {
  MesaFault fault;
  std::string status;  // of the test, as a report has it; empty if it gave none
  std::string reason;
  std::uint64_t instances = 0;
  std::uint64_t forbidden = 0;  // how many of those
  std::optional<std::uint64_t> twin_sightings;
  std::vector<std::string> unchecked;

  bool was_shown() const { return status == "fail"; }
  // A GPU runs a spin only with a bound, in which a deleted one cannot show.
  bool ran() const { return was_shown() || (status == "pass" && unchecked.empty()); }
};

struct VulkanDevice {
  std::size_t index = 0;  // for --device
  std::string name;
  std::string driver_version;
};

struct MesaTrials {
  std::optional<VulkanDevice> device;  // none, and then no trials, without the driver
  std::vector<FaultTrial> trials;
};

// Runs `litmus run` on the fault's test in a process of its own, which is killed at the deadline.
FaultTrial try_fault(const std::string& litmus, const VulkanDevice& device, const MesaFault& fault,
                     std::chrono::duration<double> time,
                     std::chrono::steady_clock::time_point deadline);

// Each fault on the first device of that Vulkan driver. `done` is called with each trial.
MesaTrials try_faults(const std::string& litmus, std::string_view driver,
                      std::chrono::duration<double> time_each,
                      std::chrono::steady_clock::time_point deadline,
                      const std::function<void(const FaultTrial&)>& done);

}  // namespace litmus::calibrate
