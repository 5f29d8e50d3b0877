// Cycles on one location. They are forbidden with no ordering at all, so they have no twins.
#include "generators/suite/cycles.h"
#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

// A cycle of two locations with all its accesses on one. The second's writes count on from the
// first's.
Cycle on_one_location(Cycle cycle) {
  const Value first_writes = cycle.final_values[0].value_or(1);
  for (std::vector<CycleAccess>& thread : cycle.threads) {
    for (CycleAccess& access : thread) {
      if (access.location == 1 && access.value != 0) access.value += first_writes;
    }
  }
  // Only one write can be last, and naming either closes a cycle.
  std::optional<Value> last = cycle.final_values[0];
  if (!last && cycle.final_values[1]) last = *cycle.final_values[1] + first_writes;
  cycle.final_values = {last};
  cycle.name += "_one_loc";
  return cycle;
}

const std::vector<Cycle>& coherence_cycles() {
  static const std::vector<Cycle> all = [] {
    // CoWR's second write is no part of its cycle, so it is not among the critical ones.
    std::vector<Cycle> cycles{make_cycle("w_wr")};
    cycles.front().name = "cowr";
    for (const Cycle& cycle : critical_cycles()) {
      if (cycle.locations() == 1) cycles.push_back(cycle);
      if (cycle.locations() == 2) cycles.push_back(on_one_location(cycle));
    }
    return cycles;
  }();
  return all;
}

std::size_t coherence_threads(const Choice& choice) {
  return coherence_cycles()[choice.shape].threads.size();
}

void build_coherence(const Choice& choice, TestBuilder& program) {
  const Cycle& cycle = coherence_cycles()[choice.shape];
  Protocol protocol(program, choice);
  program.add_threads(choice.place, cycle.threads.size());
  const Payload x = protocol.add_payload("x", choice.payload);

  const auto use = choice.sync == Sync::relaxed ? Protocol::Use::payload : Protocol::Use::flag;
  for (std::size_t thread = 0; thread < cycle.threads.size(); ++thread) {
    for (const CycleAccess& access : cycle.threads[thread]) {
      protocol.perform(static_cast<ThreadId>(thread), access, x, use);
    }
  }
  if (const std::optional<Value> value = cycle.final_values.front()) {
    program.expect(x.ref.reference, *value);
  } else {
    program.observe(x.ref.reference);
  }
}

// With ordering, the location is accessed as a flag is.
bool coherence_form_fits(const Choice& choice) {
  return form_fits(choice) && (choice.sync == Sync::relaxed || choice.form != Form::call_payload);
}

double coherence_share(const Choice& choice) {
  const std::size_t threads = coherence_threads(choice);
  const double for_size = threads == 2 ? 1 : threads == 3 ? 0.15 : 0.03;
  return 0.15 * for_size * share_for_place(choice.place, threads);
}

}  // namespace

Family coherence_family() {
  return {.name = "coherence",
          .axes = {shape_axis_of(coherence_cycles(), "",
                                 [](const Cycle& cycle) { return cycle.threads.size() > 1; }),
                   place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup,
                               Place::first_apart},
                              place_fits<coherence_threads>),
                   any_scope(), sync_axis({Sync::relaxed, Sync::atomic, Sync::fence}),
                   any_payload(), any_mask(mask_is_payload_alone),
                   form_axis({Form::plain, Form::call_payload, Form::mixed_scopes},
                             coherence_form_fits),
                   addressing_axis()},
          .build = build_coherence,
          .gate_share = coherence_share,
          .smoke = R"(
            corr|corw2|cowr|mp_one_loc .place_same_wg|cross_wg .scope_dv .sync_relaxed
                .payload_buffer|workgroup
          )"};
}

// A thread needs no sharing to see its own accesses in order.
Family one_thread_family() {
  return {.name = "one_thread",
          .axes = {shape_axis_of(coherence_cycles(), "",
                                 [](const Cycle& cycle) { return cycle.threads.size() == 1; }),
                   any_payload(), any_sharing(),
                   form_axis({Form::plain, Form::neighbours, Form::vector, Form::call_payload},
                             form_fits),
                   addressing_axis()},
          .build = build_coherence,
          .smoke = "* .payload_buffer|image .avail_plain"};
}

}  // namespace litmus::generators::suite
