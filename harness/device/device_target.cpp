#include "harness/device/device_target.h"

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
            .chains = device_.features.chains},
      options_(options),
      stress_(options.profile.applied_to(default_stress(device_))),
      workers_(sampling_role, {std::to_string(device.index)}, device.runtime) {}

harness::Observation DeviceTarget::run(const harness::Job& job) {
  Sample seen = sample(job, stress_, options_.time);
  if (seen.histogram.empty() && seen.gave_up == 0) {
    throw std::runtime_error(
        "no instance ran with all its threads in their stated places: the driver's subgroups are "
        "not of the size that it reports, or the shader did not run to its end");
  }
  return {.histogram = std::move(seen.histogram)};
}

Sample DeviceTarget::sample(const harness::Job& job, const generators::Stress& stress,
                            std::chrono::milliseconds time) {
  const std::vector<generators::RoleOrder> orders = chosen_orders(job.runnable, options_.seed);
  Sample total;
  for (const generators::RoleOrder& order : orders) {
    generators::StressDispatch shader = generators::emit_stress(
        job.runnable, job.observed, order, stress, capacity_of(device_), job.route);
    if (job.rewrite) job.rewrite(shader.dispatch);
    vulkan::require_support(device_, shader.dispatch);

    const std::lock_guard lock(device_in_use_);
    total += sample_in(workers_, shader, time / std::ssize(orders), options_.seed);
  }
  return total;
}

}  // namespace litmus::device
