// Every read-modify-write in one test, so that a few tests try each operation on each kind of
// memory. The signed ones are apart, since GLSL cannot apply them to an image of unsigned texels.
#include <fmt/core.h>

#include "generators/suite/families/kernels.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

constexpr ThreadId operating_thread{0};
constexpr ThreadId other_thread{1};

struct OperationStep {
  Operator op;
  Value operand;
  Value after;         // what the word then holds
  Value expected = 0;  // by a compare-exchange
};

constexpr Value before_first_step = 29;
constexpr Value intruding_word = 1000;

// Another operator, the other sign or swapped operands would each leave some step with another
// value. So a minimum, a maximum and a compare-exchange come twice: the first changes the word, and
// the second does not. An exchange goes once up and once down.
std::vector<OperationStep> steps_of(const Choice& choice) {
  using enum Operator;
  if (choice.shape == 1) return {{min, -7, -7}, {min, -3, -7}, {max, 12, 12}, {max, 5, 12}};
  return {{add, 22, 51},
          {sub, 70, -19},
          {bit_and, 124, 108},
          {bit_or, 53, 125},
          {bit_xor, -42, -85},
          {unsigned_min, 40, 40},
          {unsigned_min, 45, 40},
          {unsigned_max, -9, -9},
          {unsigned_max, -20, -9},
          {exchange, 77, 77},
          {exchange, -100, -100},
          {compare_exchange, -60, -60, -100},
          {compare_exchange, -60, -60, 5}};
}

// One thread takes a word through all the steps, while another stores to it once. If every step is
// atomic, the store leaves a mark. Each step is repeated on a word of its own, with an operand that
// the compiler cannot know and a result that nothing uses, since those take other paths through it.
void build_operations(const Choice& choice, TestBuilder& program) {
  const Access relaxed = Protocol(program, choice).relaxed(operating_thread);
  program.add_threads(choice.place, 2);
  const MemoryRef x = program.add_location("x", choice.payload, {.initial = before_first_step});
  program.store(other_thread, x, intruding_word, relaxed);

  Value before = before_first_step;
  for (std::size_t count = 0; const OperationStep& step : steps_of(choice)) {
    const ThreadRegister old = program.new_scratch(operating_thread);
    program.update(old, x, {step.op, step.operand, step.expected}, relaxed);
    program.expect(old, before);

    const MemoryRef own =
        program.add_location(fmt::format("y{}", count++), choice.payload, {.initial = before});
    const ThreadRegister operand = program.new_scratch(operating_thread);
    program.compute(operand, Operator::add, old.id, step.operand - before);
    program.update(program.new_scratch(operating_thread), own, {step.op, operand.id, step.expected},
                   relaxed);
    program.observe(own.reference);
    before = step.after;
  }
  program.expect(x.reference, before);
}

// A message for each operation, which both releases and acquires its flag. The reader goes on to
// the next only after a message has arrived, so no later one covers for an earlier one's ordering.
void build_ordered_operations(const Choice& choice, TestBuilder& program) {
  constexpr Value stale = 1;  // a read that never ran leaves 0
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  Value before = before_first_step;
  for (std::size_t count = 0; const OperationStep& step : steps_of(choice)) {
    const Value initial = std::exchange(before, step.after);
    if (initial == step.after) continue;
    const Payload x{
        program.add_location(fmt::format("x{}", count), choice.payload, {.initial = stale})};
    const MemoryRef flag =
        program.add_location(fmt::format("y{}", count++), choice.flag, {.initial = initial});
    protocol.write(operating_thread, x, 2);
    program.update(program.new_scratch(operating_thread), flag,
                   {step.op, step.operand, step.expected},
                   protocol.ordered(operating_thread, Order::release));

    // A reader that comes too early stops, so what it does to the flag does not matter.
    const ThreadRegister seen = program.new_scratch(other_thread);
    program.update(seen, flag, {step.op, step.operand, step.after},
                   protocol.acquiring(other_thread));
    program.observe(seen);
    program.guard(seen, step.after);
    program.expect(protocol.read(other_thread, x), stale);
  }
  program.expect_any();
}

}  // namespace

Family operations_family() {
  return {
      .name = "operations",
      .axes = {shape_axis({"ops_unsigned", "ops_signed"}),
               place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup}),
               any_scope(), any_payload(), addressing_axis()},
      .build = build_operations,
      .gate_share = [](const Choice&) { return 0.1; },
      .smoke = R"(
            * .place_cross_wg .scope_dv
            * .place_same_wg .scope_wg .payload_workgroup
          )"};
}

Family ordered_operations_family() {
  return {.name = "ordered_operations",
          .axes = {shape_axis({"mp_ops_unsigned", "mp_ops_signed"}),
                   place_axis({Place::same_workgroup, Place::cross_workgroup}), any_scope(),
                   sync_axis({Sync::atomic}), any_payload(), any_flag(),
                   any_mask(mask_is_payload_alone), any_availability()},
          .build = build_ordered_operations,
          .gate_share = [](const Choice&) { return 0.01; },
          .smoke = R"(
            * .place_cross_wg .scope_dv .payload_buffer .mask_* .avail_sem
            * .place_same_wg .scope_wg .payload_buffer .flag_workgroup .mask_* .avail_sem
          )"};
}

Family kernel_operations_family() {
  return in_kernels(operations_family(), "opencl_operations", R"(
    * .place_cross_wg .scope_dv
    * .place_same_wg .scope_wg .payload_workgroup
  )");
}

Family kernel_ordered_operations_family() {
  return in_kernels(ordered_operations_family(), "opencl_ordered_operations", R"(
    * .place_cross_wg .scope_dv .mask_* .avail_plain
    * .place_same_wg .scope_wg .payload_workgroup .mask_* .avail_plain
  )");
}

}  // namespace litmus::generators::suite
