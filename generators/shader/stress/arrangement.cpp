#include "generators/shader/stress/arrangement.h"

#include <fmt/format.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

#include "generators/shader/lowering/instructions.h"
#include "generators/shader/runnable/steering.h"
#include "litmus/control_flow.h"
#include "litmus/shader_stage.h"

namespace litmus::generators {
namespace {

constexpr std::uint32_t most_words = 4 << 20;
constexpr std::uint32_t most_quads = 2048;
constexpr std::uint32_t most_workgroups = 60'000;  // every device has 65,535

// Leaves `count` times `unit` within `room`, but at least one. Returns the room for what remains.
std::uint32_t fit(std::uint32_t& count, std::uint32_t room, std::uint32_t unit = 1) {
  count = std::clamp(room / std::max(unit, 1U), 1U, count);
  return room / count;
}

// How many times over a subgroup may run the spin limit in one round. Its lanes can be in
// different iterations of an outer loop, so where loops may nest each lane counts by itself.
std::uint32_t spins_per_round(const Test& test, const Stress& stress) {
  std::uint32_t spins = 0;
  for (const Thread& thread : test.threads) {
    const Code code = thread.instructions;
    std::uint32_t loops =
        std::ranges::count_if(code, needs_retry_loop) + ControlFlow(code).back_edges();
    // Jumps that do not nest become a loop even if they all go forwards.
    if (loops == 0 && std::ranges::count_if(code, &Instruction::jumps) > 1) loops = 1;
    spins += loops > 1 ? loops * std::max(stress.lane_copies, quad_lanes) : loops;
  }
  return spins;
}

// A driver that cuts a spin short lets its thread read too early, and that would look like a fault.
void fit_loops(const Test& test, const Capacity& capacity, Stress& stress) {
  constexpr std::uint32_t frame_loops = 4;
  const std::uint32_t room = capacity.loop_iterations - stress.patience;
  const std::uint32_t frame = frame_loops + stress.scratch_before;
  const std::uint32_t spins = spins_per_round(test, stress);
  fit(stress.spin_limit, (room - frame) / 2, spins);
  fit(stress.rounds, room, frame + spins * (stress.spin_limit + 1));
}

SkipReason fit_to_workgroups(const Test& test, const Capacity& capacity,
                             std::uint32_t workgroup_words, Arrangement& arrangement) {
  Stress& stress = arrangement.stress;
  const std::uint32_t invocations = arrangement.subgroups * capacity.subgroup_size;
  const bool is_kernel = test.memory_model == MemoryModel::opencl;
  if (invocations > capacity.workgroup_size) {
    return fmt::format(
        "{} is {}, and the test needs {}",
        is_kernel ? "CL_DEVICE_MAX_WORK_GROUP_SIZE" : "maxComputeWorkGroupInvocations",
        capacity.workgroup_size, invocations);
  }
  if (workgroup_words > capacity.workgroup_words) {
    return fmt::format("{} is {}, and the test needs {}",
                       is_kernel ? "CL_DEVICE_LOCAL_MEM_SIZE" : "maxComputeSharedMemorySize",
                       4 * capacity.workgroup_words, 4 * workgroup_words);
  }
  // Instances that shared a workgroup could go different ways round a control barrier.
  if (has_steering(test)) stress.lane_copies = stress.subgroup_copies = 1;
  fit(stress.lane_copies, capacity.subgroup_size, arrangement.lanes);
  fit(stress.subgroup_copies, capacity.workgroup_size, invocations);
  if (arrangement.workgroups == 1) stress.patience = 0;

  fit_loops(test, capacity, stress);
  const std::uint32_t wished_rounds = stress.rounds;
  if (workgroup_words != 0) {
    // Each round has fresh workgroup memory, so that no barrier is needed between rounds.
    std::uint32_t room = capacity.workgroup_words;
    for (std::uint32_t* count : {&stress.lane_copies, &stress.subgroup_copies, &stress.rounds}) {
      room = fit(*count, room, workgroup_words);
    }
  }
  // With nobody to meet, more teams make up for the rounds that workgroup memory has cost.
  if (arrangement.workgroups == 1) stress.teams *= wished_rounds / stress.rounds;
  fit(stress.teams, most_workgroups, arrangement.workgroups);
  // Each spin barrier has a line of its own.
  if (stress.patience != 0) fit(stress.teams, most_words / line_words, stress.rounds);
  return std::nullopt;
}

void permute(std::span<std::uint32_t> words, bool shuffle, std::mt19937_64& random) {
  std::iota(words.begin(), words.end(), 0);
  if (shuffle) std::ranges::shuffle(words, random);
}

// Partners that are close in the frame run together, and distant ones on different cores.
void shuffle_quads(const Arrangement& arrangement, std::mt19937_64& random,
                   std::span<std::uint32_t> schedule) {
  const std::size_t count = arrangement.instances();
  const std::size_t window = std::size_t{2} << (random() % std::bit_width(count));
  std::vector<std::uint32_t> instances(count);
  for (std::uint32_t role = 0; role < arrangement.subgroups; ++role) {
    std::iota(instances.begin(), instances.end(), 0);
    for (std::size_t at = 0; at < count; at += window) {
      std::ranges::shuffle(std::span(instances).subspan(at, std::min(window, count - at)), random);
    }
    for (std::size_t i = 0; i < count; ++i) {
      schedule[i * arrangement.subgroups + role] = instances[i];
    }
  }
}

void shuffle_members(const Arrangement& arrangement, std::mt19937_64& random,
                     std::span<std::uint32_t> members) {
  const Stress& stress = arrangement.stress;
  permute(members, stress.shuffle_workgroups, random);
  if (!stress.spread_workgroups) return;
  for (std::uint32_t& membership : members) {
    if (membership >= stress.teams * arrangement.workgroups) continue;
    membership = membership % stress.teams * arrangement.workgroups + membership / stress.teams;
  }
}

}  // namespace

Result<Arrangement> arrange(const Test& test, const ThreadMap& threads, std::uint32_t results,
                            const Stress& wish, const Capacity& capacity) {
  Arrangement arrangement{wish, !properties_of(test.stage).has_workgroups, threads.workgroups,
                          threads.subgroups, threads.lanes};
  Stress& stress = arrangement.stress;
  const Footprint footprint = Layout::footprint(test, stress.stride);
  if (arrangement.is_drawn) {
    // A demote is for good, so there are no rounds.
    stress.rounds = stress.subgroup_copies = stress.lane_copies = 1;
    stress.teams = most_quads;
    stress.patience = stress.scratch_before = 0;
    fit_loops(test, capacity, stress);
    fit(stress.teams, std::min(capacity.quads, most_quads), threads.subgroups);
  } else if (const SkipReason reason =
                 fit_to_workgroups(test, capacity, footprint.workgroup_words, arrangement)) {
    return unsupported(Finding::Stage::emit, *reason);
  }
  const std::uint32_t marks = threads.workgroups * threads.subgroups * threads.lanes;
  std::uint32_t room = most_words;
  for (std::uint32_t* count :
       {&stress.lane_copies, &stress.subgroup_copies, &stress.rounds, &stress.teams}) {
    room = fit(*count, room, footprint.other_words + marks + results);
  }
  return arrangement;
}

ScheduleTables::ScheduleTables(const Arrangement& arrangement) {
  if (arrangement.is_drawn) {
    words = arrangement.instances() * arrangement.subgroups;
    return;
  }
  permutation_words = arrangement.workgroups + arrangement.subgroups + 1;
  permutations =
      arrangement.stress.teams * arrangement.workgroups + arrangement.stress.scratch_workgroups;
  partners = permutations + permutation_count * permutation_words;
  words = partners + arrangement.workgroups * arrangement.subgroups * arrangement.side_by_side();
}

void write_schedule(const Arrangement& arrangement, std::uint64_t seed,
                    std::span<std::uint32_t> schedule) {
  std::mt19937_64 random(seed);
  if (arrangement.is_drawn) {
    shuffle_quads(arrangement, random, schedule);
    return;
  }
  const ScheduleTables tables(arrangement);
  shuffle_members(arrangement, random, schedule.first(tables.permutations));
  for (std::uint32_t at = tables.permutations; at < tables.partners;
       at += tables.permutation_words) {
    const std::span<std::uint32_t> permutation = schedule.subspan(at, tables.permutation_words);
    permute(permutation.first(arrangement.workgroups), true, random);
    permute(permutation.subspan(arrangement.workgroups, arrangement.subgroups), true, random);
    permutation.back() = random() % arrangement.lanes;
  }
  for (std::uint32_t at = tables.partners; at < tables.words; at += arrangement.side_by_side()) {
    permute(schedule.subspan(at, arrangement.side_by_side()), arrangement.stress.shuffle_partners,
            random);
  }
}

}  // namespace litmus::generators
