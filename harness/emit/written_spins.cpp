#include "harness/emit/written_spins.h"

#include <fmt/format.h>

#include <algorithm>

#include "generators/shader/stress/written_spins.h"
#include "harness/attempt.h"

namespace litmus::harness {
namespace {

std::string unchecked_spin(const Test& test, std::span<const ThreadId> threads,
                           std::string_view why) {
  std::vector<std::uint32_t> numbers;
  for (const ThreadId id : threads) numbers.push_back(test.threads[index(id)].number);
  return fmt::format("A compiler could delete the spin of P{} unseen, since {}.",
                     fmt::join(numbers, " or P"), why);
}

std::string bounded_spin(const Test& test, std::span<const ThreadId> threads,
                         const std::string& why) {
  return unchecked_spin(test, threads, "it ran only with a bound: " + why);
}

// A workgroup that does not spin starts late, and then nearly every instance that ends shows a
// deleted spin. If they all spin, as on a lock, they must happen to overlap.
bool every_workgroup_spins(const Test& test, std::span<const ThreadId> spinners) {
  return std::ranges::all_of(test.threads, [&](const Thread& thread) {
    return std::ranges::any_of(spinners, [&](ThreadId id) {
      return share_instance(thread.placement, test.threads[index(id)].placement, Scope::workgroup);
    });
  });
}

// Dispatches that are called off do not count: on lavapipe 22.3 that is most of them.
GoesOn until_ended(std::uint32_t instances) {
  return [instances, ended = 0U](std::uint32_t, const Histogram& latest) mutable {
    ended += latest.size();
    return ended < instances;
  };
}

}  // namespace

WrittenSpins emit_written_spins(const Test& runnable, std::span<const Variable> observed,
                                generators::Route route, const Frame& frame) {
  const generators::Spinners spinners = generators::find_spinners(runnable, frame.stress);
  WrittenSpins spins;
  if (!spinners.bounded.empty()) {
    spins.unchecked.push_back(bounded_spin(runnable, spinners.bounded, spinners.why_bounded));
  }
  if (spinners.as_written.empty()) return spins;
  spins.if_none_ends = bounded_spin(runnable, spinners.as_written,
                                    "without one, no instance ran whole in the time allowed");
  const bool must_overlap = every_workgroup_spins(runnable, spinners.as_written);
  if (must_overlap) {
    spins.if_some_end =
        unchecked_spin(runnable, spinners.as_written,
                       "every workgroup spins, so it would show only if two happened to overlap");
  }
  spins.module = attempt<Module>(Finding::Stage::emit, [&] {
    return generators::emit_written_spins(runnable, observed, spinners, frame.stress,
                                          frame.capacity, route)
        .map([&](generators::StressDispatch shader) {
          return Module{.dispatch = std::move(shader.dispatch),
                        .stress = std::move(shader.plan),
                        .opencl_c = std::move(shader.opencl_c),
                        .goes_on = until_ended(must_overlap ? 64 : 3)};
        });
  });
  return spins;
}

}  // namespace litmus::harness
