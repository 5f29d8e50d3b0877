// Fragment shaders in which one lane of a quad is a helper, whose writes have no effect.
#include "generators/suite/families/updates.h"
#include "generators/suite/family.h"
#include "generators/suite/protocol.h"

namespace litmus::generators::suite {
namespace {

enum class HelperShape : std::uint8_t {
  store,     // the helper and a live lane each store to their own word
  update,    // the same with a read-modify-write
  counter,   // the helper and a live lane add 1 to one word
  quad_sum,  // the helper and three live lanes do
};

constexpr ThreadId helper_lane{0};

// Every lane gets the conditional demote, so that lanes which do the same after it share code.
void become_helper(const Choice& choice, TestBuilder& program, ThreadId lane) {
  const bool is_helper = lane == helper_lane;
  if (choice.helper == Helper::demoted_if_set) {
    const ThreadRegister condition = program.new_scratch(lane);
    if (is_helper) program.thread(lane).initial_registers.emplace_back(condition.id, 1);
    const LabelId stay = program.new_label(lane);
    program.branch(condition, Comparison::equal, 0, stay);
    program.append(lane, {.opcode = Opcode::demote});
    program.place_label(lane, stay);
  } else if (is_helper && choice.helper == Helper::from_start) {
    program.thread(lane).starts_as_helper = true;
  } else if (is_helper) {
    program.append(lane, {.opcode = Opcode::demote});
  }
}

void build_own_words(const Choice& choice, TestBuilder& program) {
  Protocol protocol(program, choice);
  program.add_threads(choice.place, 2);
  const Value initial = initial_value_for(choice.op);
  const auto write = [&](ThreadId lane, MemoryRef ref, std::size_t n) {
    const Update update = nth_update(choice.op, n);
    if (HelperShape{choice.shape} == HelperShape::store) {
      protocol.write(lane, {ref}, update.operand);
      return;
    }
    protocol.in_call(Called::payload_accesses, lane, [&] {
      program.update(program.new_scratch(lane), ref, update, protocol.relaxed(lane));
    });
  };

  const MemoryRef untouched = program.add_location("x", choice.payload, {.initial = initial});
  const MemoryRef live = program.add_location("y", choice.payload, {.initial = initial});
  if (choice.helper == Helper::demoted_late) {
    // The helper's second write to this word must not make the first one dead.
    const MemoryRef early = program.add_location("z", choice.payload, {.initial = initial});
    write(helper_lane, early, 2);
    become_helper(choice, program, helper_lane);
    write(helper_lane, early, 3);
    program.observe(early.reference);
  } else {
    become_helper(choice, program, helper_lane);
  }
  write(helper_lane, untouched, 0);
  become_helper(choice, program, ThreadId{1});
  write(ThreadId{1}, live, 1);
  program.expect_not(untouched.reference, initial);
  program.observe(live.reference);
}

void build_shared_counter(const Choice& choice, TestBuilder& program) {
  const Value lanes = HelperShape{choice.shape} == HelperShape::quad_sum ? 4 : 2;
  Protocol protocol(program, choice);
  program.add_threads(choice.place, static_cast<std::size_t>(lanes));
  const MemoryRef total = program.add_location("x", choice.payload);
  for (Value number = 0; number < lanes; ++number) {
    const auto lane = static_cast<ThreadId>(number);
    become_helper(choice, program, lane);
    protocol.in_call(Called::payload_accesses, lane, [&] {
      program.update(program.new_scratch(lane), total, {Operator::add, 1}, protocol.relaxed(lane));
    });
  }
  program.expect(total.reference, lanes);
}

bool shares_counter(const Choice& choice) {
  return HelperShape{choice.shape} >= HelperShape::counter;
}

void build_helper(const Choice& choice, TestBuilder& program) {
  (shares_counter(choice) ? build_shared_counter : build_own_words)(choice, program);
}

bool helper_fits(const Choice& choice) {
  return !shares_counter(choice) || choice.helper != Helper::demoted_late;
}

bool helper_availability_fits(const Choice& choice) {
  return HelperShape{choice.shape} == HelperShape::store ||
         choice.availability == Availability::atomic;
}

// A store is an exchange that reads nothing.
bool helper_operator_fits(const Choice& choice) {
  if (HelperShape{choice.shape} == HelperShape::store) return choice.op == Operator::exchange;
  return shares_counter(choice) ? choice.op == Operator::add : operator_fits_payload(choice);
}

double helper_share(const Choice& choice) {
  switch (HelperShape{choice.shape}) {
    case HelperShape::update: return 0.2;
    case HelperShape::quad_sum: return 0.02;
    default: return 0.5;
  }
}

}  // namespace

Family helper_family() {
  return {
      .name = "helper",
      .stage = ShaderStage::fragment,
      .axes = {shape_axis({"helper_store", "helper_rmw", "helper_counter", "helper_quad"}),
               place_axis({Place::same_subgroup}),
               helper_axis({Helper::from_start, Helper::demoted, Helper::demoted_late,
                            Helper::demoted_if_set},
                           helper_fits),
               payload_axis({MemoryKind::buffer, MemoryKind::physical, MemoryKind::image}),
               availability_axis({Availability::plain, Availability::access, Availability::atomic},
                                 helper_availability_fits),
               any_operator(helper_operator_fits), shading_axis({Shading::pixel, Shading::sample}),
               form_axis({Form::plain, Form::call_payload}), addressing_axis()},
      .build = build_helper,
      .gate_share = helper_share,
      .smoke = R"(
        helper_store|helper_counter .helper_from_start|demoted .payload_buffer|image .shading_*
      )",
      .gate = "helper_store|helper_rmw|helper_counter .op_add|exchange .shading_*"};
}

}  // namespace litmus::generators::suite
