#include "harness/calibrate/mesa_faults.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <nlohmann/json.hpp>

#include "harness/process/child.h"
#include "harness/vulkan/device_list.h"

namespace litmus::calibrate {
namespace {

// Later lines quote the driver's output, which may hold the user's paths.
std::string first_line(const std::string& text) { return text.substr(0, text.find('\n')); }

void read_test(const nlohmann::json& test, FaultTrial& trial) {
  trial.reason = first_line(test.at("reason"));
  for (const nlohmann::json& sighting : test.value("observed", nlohmann::json::array())) {
    const std::uint64_t count = sighting.at("count");
    trial.instances += count;
    if (sighting.value("forbidden", false)) trial.forbidden += count;
  }
  if (test.contains("twin")) trial.twin_sightings = test.at("twin").at("sightings");
  trial.unchecked = test.value("unchecked", trial.unchecked);
  trial.status = test.at("status");
  if (trial.status == "pass" && !trial.unchecked.empty())
    trial.reason = first_line(trial.unchecked.front());
}

std::optional<VulkanDevice> find_vulkan_driver(std::string_view driver) {
  const auto find_in = [&](const vulkan::DeviceList& list) {
    return std::ranges::find(list.devices, driver,
                             [](const vulkan::ListedDevice& each) { return each.info.driver; });
  };
  const vulkan::DeviceList list = vulkan::list_devices(
      [&](const vulkan::DeviceList& so_far) { return find_in(so_far) != so_far.devices.end(); });
  const auto found = find_in(list);
  if (found == list.devices.end()) return std::nullopt;
  return VulkanDevice{static_cast<std::size_t>(found - list.devices.begin()), found->info.name,
                      found->info.driver_version};
}

}  // namespace

std::span<const MesaFault> mesa_faults() {
  static constexpr auto faults = std::to_array<MesaFault>({
      {1, "A loop that waits on an image atomic is deleted",
       "mp.place_cross_wg.scope_dv.sync_fence.payload_buffer.flag_image.mask_buffer_image.avail_"
       "sem."
       "form_spin"},
      {2, "MakeTexelAvailable and MakeTexelVisible leave the access non-coherent",
       "mp.place_cross_wg.scope_dv.sync_atomic.payload_image.flag_buffer.mask_image.avail_access"},
      {3, "A store to memory that is never read is not made available",
       "s.place_cross_wg.scope_dv.sync_atomic.payload_buffer.flag_buffer.mask_buffer.avail_sem."
       "form_writeonly"},
      {4, "An unused atomic load is deleted, and its visibility with it",
       "mp.place_cross_wg.scope_dv.sync_atomic.payload_buffer.flag_buffer.mask_buffer."
       "avail_unused_load"},
      {5, "An atomic is not ordered by the storage classes in its own semantics",
       "mp.place_same_wg.scope_wg.sync_via_semantics.payload_buffer.flag_workgroup.mask_workgroup."
       "avail_atomic"},
      {6, "A store before a demote is merged with one after it",
       "helper_store.place_same_sg.helper_demoted_late.payload_buffer.avail_plain.op_exchange"},
      {7, "Helpers' stores are not guarded when the pipeline asks for sample shading",
       "helper_store.place_same_sg.helper_demoted.payload_buffer.avail_plain.op_exchange."
       "shading_sample"},
  });
  return faults;
}

FaultTrial try_fault(const std::string& litmus, const VulkanDevice& device, const MesaFault& fault,
                     std::chrono::duration<double> time,
                     std::chrono::steady_clock::time_point deadline) {
  using Transfer = process::Child::Transfer;
  // The report comes through the channel, apart from the log.
  process::Child run(
      {{"/bin/sh", "-c", fmt::format("exec \"$@\" >&{}", process::channel_descriptor), "sh", litmus,
        "run", std::string(fault.smallest_test), "--device", fmt::to_string(device.index), "--time",
        fmt::to_string(time.count()), "--json", "-"},
       process::current_environment()});
  std::string report;
  for (char next = 0; run.receive(&next, 1, deadline) == Transfer::done;) report += next;
  const std::optional<process::Child::Ending> ending = run.wait(deadline);

  FaultTrial trial{fault};
  try {
    read_test(nlohmann::json::parse(report).at("tests").at(0), trial);
  } catch (const nlohmann::json::exception&) {
    trial.reason = ending ? "`litmus run` wrote no report, and " + ending->description
                          : "`litmus run` was stopped at its time limit";
  }
  return trial;
}

MesaTrials try_faults(const std::string& litmus, std::string_view driver,
                      std::chrono::duration<double> time_each,
                      std::chrono::steady_clock::time_point deadline,
                      const std::function<void(const FaultTrial&)>& done) {
  constexpr std::chrono::seconds limit_each{30};
  MesaTrials mesa{find_vulkan_driver(driver)};
  if (!mesa.device) return mesa;
  for (const MesaFault& fault : mesa_faults()) {
    mesa.trials.push_back(try_fault(litmus, *mesa.device, fault, time_each,
                                    std::min(process::Clock::now() + limit_each, deadline)));
    done(mesa.trials.back());
  }
  return mesa;
}

}  // namespace litmus::calibrate
