// A counter that atomics add to on one side of a control barrier, with another access to it on the
// other side.
#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

enum class CounterShape : std::uint8_t { add_then_read, clear_then_add };

// Both threads have the same code, so lanes of one subgroup also run it with no branch in it.
void build_add_then_read(const Choice& choice, TestBuilder& program) {
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  const MemoryRef counter = program.add_location("x", choice.payload);
  for (const ThreadId thread : {ThreadId{0}, ThreadId{1}}) {
    program.update(program.new_scratch(thread), counter, {Operator::add, 1},
                   protocol.relaxed(thread));
    protocol.separate(thread);
    program.expect_not(protocol.read(thread, {counter}), 2);
  }
}

// Each subgroup has a counter of its own, which its first thread clears.
void build_clear_then_add(const Choice& choice, TestBuilder& program) {
  constexpr Value uncleared = 9;
  Protocol protocol(program, choice);
  for (std::uint32_t subgroup = 0; subgroup < 2; ++subgroup) {
    const MemoryRef counter =
        program.add_location(subgroup == 0 ? "x" : "y", choice.payload, {.initial = uncleared});
    for (const bool clears : {true, false}) {
      const ThreadId thread = program.add_thread({.subgroup = subgroup});
      if (clears) protocol.write(thread, {counter}, 0);
      protocol.separate(thread);
      program.update(program.new_scratch(thread), counter, {Operator::add, 1},
                     protocol.relaxed(thread));
    }
    program.expect_not(counter.reference, 2);
  }
}

void build_counter(const Choice& choice, TestBuilder& program) {
  const bool clears = CounterShape{choice.shape} == CounterShape::clear_then_add;
  (clears ? build_clear_then_add : build_add_then_read)(choice, program);
  program.expect_any();
}

// The threads that share a counter are what `place` places.
bool counter_place_fits(const Choice& choice) {
  return CounterShape{choice.shape} == CounterShape::add_then_read ||
         choice.place == Place::same_subgroup;
}

}  // namespace

Family counter_family() {
  return {.name = "counter",
          .axes = {shape_axis({"add_then_read", "clear_then_add"}),
                   place_axis({Place::same_subgroup, Place::same_workgroup}, counter_place_fits),
                   any_scope(),
                   sync_axis({Sync::barrier, Sync::subgroup_barrier, Sync::fence_barrier},
                             sync_fits_place),
                   any_payload(), any_mask(mask_is_payload_alone),
                   availability_axis(
                       {Availability::atomic, Availability::access, Availability::semantics})},
          .build = build_counter,
          .gate_share = [](const Choice&) { return 0.05; },
          .smoke = R"(
            add_then_read .place_same_sg .scope_wg .sync_barrier .payload_buffer .mask_* .avail_atomic
            clear_then_add .scope_sg .sync_sg_barrier .payload_workgroup .mask_* .avail_access
          )"};
}

}  // namespace litmus::generators::suite
