// What an optimiser must keep even where nothing is ordered.
#include "generators/suite/families/updates.h"
#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

enum class DataflowShape : std::uint8_t { copy_twice, components, loop_reload };

constexpr ThreadId first_thread{0};
constexpr ThreadId second_thread{1};

// The first store is read by the update alone, and is not dead.
void build_store_update_store(const Choice& choice, TestBuilder& program) {
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 1);
  const Payload x = protocol.add_payload("x", choice.payload);
  const ThreadRegister old = program.new_result(first_thread);
  protocol.write(first_thread, x, initial_value_for(choice.op));
  program.update(old, x.ref, nth_update(choice.op, 0), protocol.relaxed(first_thread));
  protocol.write(first_thread, x, 2);
  program.expect_not(old, initial_value_for(choice.op));
  program.observe(x.ref.reference);
}

// One load stays one load: both copies of its value agree.
void build_copy_twice(const Choice& choice, TestBuilder& program) {
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  const MemoryRef x = program.add_location("x", choice.payload);
  const Payload before = protocol.add_payload("y", choice.payload);
  const Payload after = protocol.add_payload("z", choice.payload);
  const ThreadRegister seen = program.new_scratch(second_thread);
  program.store(first_thread, x, 1, protocol.relaxed(first_thread));
  program.load(seen, x, protocol.relaxed(second_thread));
  protocol.write(second_thread, before, seen.id);
  protocol.write(second_thread, after, seen.id);
  program.expect(before.ref.reference, 0);
  program.expect(after.ref.reference, 1);
}

// A store writes its own word and leaves the next one to another thread.
void build_components(const Choice& choice, TestBuilder& program) {
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  for (const ThreadId thread : {first_thread, second_thread}) {
    const auto word = static_cast<std::uint32_t>(index(thread));
    const auto value = static_cast<Value>(word + 1);
    const MemoryRef own =
        program.add_location(word == 0 ? "x" : "y", choice.payload, {.word = word});
    protocol.write(thread, {own}, value);
    program.expect_not(own.reference, value);
  }
  program.expect_any();
}

// A load in a loop sees what the iteration before it stored. Each thread counts in its own word.
void build_loop_reload(const Choice& choice, TestBuilder& program) {
  constexpr Value iterations = 3;
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  for (const ThreadId thread : {first_thread, second_thread}) {
    const Payload own = protocol.add_payload(thread == first_thread ? "x" : "y", choice.payload);
    const ThreadRegister done = program.new_scratch(thread);
    const ThreadRegister next = program.new_scratch(thread);
    const LabelId again = program.begin_loop(thread);
    program.compute(next, Operator::add, protocol.read(thread, own).id, 1);
    protocol.write(thread, own, next.id);
    program.compute(done, Operator::add, done.id, 1);
    program.branch(done, Comparison::less, iterations, again);
    program.expect_not(own.ref.reference, iterations);
  }
  program.expect_any();
}

void build_dataflow(const Choice& choice, TestBuilder& program) {
  switch (DataflowShape{choice.shape}) {
    case DataflowShape::copy_twice: return build_copy_twice(choice, program);
    case DataflowShape::components: return build_components(choice, program);
    case DataflowShape::loop_reload: return build_loop_reload(choice, program);
  }
}

bool dataflow_form_fits(const Choice& choice) {
  const DataflowShape shape{choice.shape};
  if (shape == DataflowShape::loop_reload && choice.place == Place::same_subgroup) return false;
  return form_fits(choice) && (choice.form != Form::vector || shape == DataflowShape::components);
}

}  // namespace

Family dataflow_family() {
  return {
      .name = "dataflow",
      .axes = {shape_axis({"copy_twice", "components", "loop_reload"}),
               place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup}),
               any_payload(), any_sharing(),
               form_axis({Form::plain, Form::vector, Form::call_payload}, dataflow_form_fits),
               addressing_axis()},
      .build = build_dataflow,
      .smoke = "* .place_same_wg .payload_buffer|workgroup .avail_plain .form_plain|vector"};
}

Family dead_store_family() {
  return {.name = "dead_store",
          .axes = {shape_axis({"store_rmw_store"}), any_payload(), any_sharing(),
                   any_operator(operator_fits_payload),
                   form_axis({Form::plain, Form::call_payload}), addressing_axis()},
          .build = build_store_update_store,
          .gate_share = [](const Choice&) { return 0.4; },
          .smoke = "* .avail_plain .op_add"};
}

}  // namespace litmus::generators::suite
