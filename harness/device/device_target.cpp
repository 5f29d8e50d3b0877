#include "harness/device/device_target.h"

#include <fmt/core.h>

#include <algorithm>
#include <random>
#include <thread>

namespace litmus::device {
namespace {

// Each order is a shader to compile.
constexpr std::size_t most_orders = 6;

// Some drivers step a whole workgroup through the shader together (lavapipe 22.3 does, from one
// memory barrier to the next), so the order of the branches matters between subgroups too.
std::vector<generators::RoleOrder> chosen_orders(const Test& test, std::uint64_t seed) {
  Test in_lock_step = test;
  for (Thread& thread : in_lock_step.threads) thread.placement.subgroup = 0;
  std::vector<generators::RoleOrder> orders = generators::role_orders(in_lock_step);
  const auto shares_a_branch = [&](const auto& order) {
    return order.size() < test.threads.size();
  };
  std::erase_if(orders, shares_a_branch);
  if (orders.size() > most_orders) {
    // The last is the reverse of the first, and both are kept.
    std::swap(orders[1], orders.back());
    std::shuffle(orders.begin() + 2, orders.end(), std::mt19937_64(seed));
    orders.resize(most_orders);
  }
  if (generators::RoleOrder last = generators::role_orders(test).back(); shares_a_branch(last)) {
    orders.push_back(std::move(last));
  }
  return orders;
}

std::string describe(const DeviceOptions& options) {
  std::string text = fmt::format("{} ms", options.time.count());
  for (const auto& [name, value] : options.profile.values)
    text += fmt::format(", {} {}", name, value);
  return text;
}

generators::Capacity capacity_of(const vulkan::DeviceInfo& device) {
  return {.subgroup_size = device.subgroup_size,
          .workgroup_size = device.limits.workgroup_size,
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

DeviceTarget::DeviceTarget(const vulkan::ListedDevice& device, const DeviceOptions& options)
    : device_(device.info),
      info_{.device = device_.name,
            .compiler = "driver",
            .driver_version = device_.driver_version,
            .stress = describe(options),
            .chains = device_.features.chains},
      options_(options),
      stress_(options.profile.applied_to(default_stress(device_))),
      workers_(sampling_role, {std::to_string(device.index)}, device.runtime) {
  try {
    open_device_in(workers_);
  } catch (const std::runtime_error& error) {
    throw harness::Unavailable(fmt::format("cannot use {}: {}", device_.name, error.what()));
  }
}

void DeviceTarget::run(const harness::Job& job, harness::Observation& observation) {
  const std::vector<generators::RoleOrder> orders = chosen_orders(job.runnable, options_.seed);
  for (const generators::RoleOrder& order : orders) {
    const Sample seen = sample_order(job, order, stress_, options_.time / std::ssize(orders));
    for (const auto& [state, count] : seen.histogram) observation.histogram[state] += count;
    observation.discarded += seen.gave_up + seen.unfinished;
  }
}

Sample DeviceTarget::sample(const harness::Job& job, const generators::Stress& stress,
                            std::chrono::milliseconds time) {
  const std::vector<generators::RoleOrder> orders = chosen_orders(job.runnable, options_.seed);
  Sample total;
  for (const generators::RoleOrder& order : orders) {
    total += sample_order(job, order, stress, time / std::ssize(orders));
  }
  return total;
}

Sample DeviceTarget::sample_order(const harness::Job& job, const generators::RoleOrder& order,
                                  const generators::Stress& stress,
                                  std::chrono::milliseconds time) {
  generators::StressDispatch shader = generators::emit_stress(
      job.runnable, job.observed, order, stress, capacity_of(device_), job.route);
  job.rewrite(shader.dispatch);
  vulkan::require_support(device_, shader.dispatch);

  const std::lock_guard lock(device_in_use_);
  return sample_in(workers_, shader, time, options_.seed);
}

}  // namespace litmus::device
