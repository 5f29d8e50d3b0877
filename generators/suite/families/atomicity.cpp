// Read-modify-writes of one word: no two of them read the same write.
#include "generators/suite/families/kernels.h"
#include "generators/suite/families/updates.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

enum class AtomicityShape : std::uint8_t {
  two_threads,
  three_threads,
  twice,          // each of two threads updates twice
  against_store,  // no store comes between an update's read and its write
};

constexpr Value intruding_value = 100;

std::size_t atomicity_threads(const Choice& choice) {
  return AtomicityShape{choice.shape} == AtomicityShape::three_threads ? 3 : 2;
}

void emit_split(TestBuilder& program, ThreadRegister old, MemoryRef ref, const Update& update,
                const Access& access) {
  program.load(old, ref, access);
  Operand value = update.operand;
  if (update.op != Operator::exchange) {
    const ThreadRegister computed = program.new_scratch(old.thread);
    program.compute(computed, update.op, old.id, update.operand);
    value = computed.id;
  }
  program.store(old.thread, ref, value, access);
}

void build_atomicity(const Choice& choice, TestBuilder& program) {
  const AtomicityShape shape{choice.shape};
  const std::size_t threads = atomicity_threads(choice);
  const Value initial = initial_value_for(choice.op);
  Protocol protocol(program, choice);
  program.add_threads(choice.place, threads);
  const MemoryRef x =
      program.add_location("x", choice.payload, {.initial = initial, .type = choice.payload_type});

  const auto update = [&](ThreadId thread, std::size_t n) {
    const ThreadRegister old = program.new_result(thread);
    const Update step = nth_update(choice.op, form_of(choice).has_one_operand ? 0 : n);
    if (choice.sync == Sync::split) {
      emit_split(program, old, x, step, protocol.relaxed(thread));
    } else {
      protocol.in_call(Called::payload_accesses, thread,
                       [&] { program.update(old, x, step, protocol.acquiring(thread)); });
    }
    return old;
  };

  const bool results_are_used = form_of(choice).uses_results;
  for (std::size_t number = 0; number < threads; ++number) {
    const auto thread = static_cast<ThreadId>(number);
    if (shape == AtomicityShape::against_store && number == 1) {
      program.store(thread, x, intruding_value, protocol.relaxed(thread));
      continue;
    }
    const ThreadRegister first = update(thread, number);
    if (results_are_used) program.expect(first, initial);
    if (shape != AtomicityShape::twice) continue;
    const ThreadRegister second = update(thread, number + threads);
    if (results_are_used) program.observe(second);
  }

  if (!results_are_used) {
    program.expect(x.reference, initial);
  } else if (shape == AtomicityShape::against_store) {
    program.expect_not(x.reference, intruding_value);
  } else {
    program.observe(x.reference);
  }
}

std::optional<Choice> weaken_atomicity(const Choice& choice) {
  // Without the results there is no telling a lost update from an overwritten one.
  if (!form_of(choice).uses_results) return std::nullopt;
  Choice twin = relaxed_twin(choice);
  twin.sync = Sync::split;
  twin.payload_type = ValueType::u32;
  if (twin.op == Operator::compare_exchange) twin.op = Operator::exchange;
  return twin;
}

bool atomicity_form_fits(const Choice& choice) {
  if (choice.form != Form::uniform) return form_fits(choice);
  const AtomicityShape shape{choice.shape};
  const bool restores_initial = shape == AtomicityShape::twice && choice.op == Operator::bit_xor;
  return shape != AtomicityShape::against_store && !restores_initial;
}

bool atomicity_type_fits(const Choice& choice) {
  using enum Operator;
  const ValueType type = choice.payload_type;
  if (!type_fits_memory(type, choice.payload)) return false;
  if (type == ValueType::u64)
    return choice.payload != MemoryKind::image || !is_one_of(choice.op, min, max);
  return type == ValueType::u32 || is_one_of(choice.op, add, sub, min, max, exchange);
}

double atomicity_share(const Choice& choice) {
  if (choice.payload_type != ValueType::u32) return 0.002;
  const std::size_t threads = atomicity_threads(choice);
  // Lanes that share an instruction are the only ones whose updates a compiler can merge.
  if (choice.form == Form::uniform && choice.place == Place::same_subgroup) return 0.06;
  return (threads == 2 ? 0.03 : 0.01) * share_for_place(choice.place, threads);
}

}  // namespace

Family atomicity_family() {
  return {
      .name = "atomicity",
      .axes = {shape_axis({"rmw_2", "rmw_3", "rmw_twice", "rmw_store"}),
               place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup,
                           Place::last_apart},
                          place_fits<atomicity_threads>),
               any_scope(), sync_axis({Sync::split, Sync::relaxed, Sync::rmw}), any_payload(),
               any_mask(mask_is_payload_alone), any_operator(nullptr),
               form_axis({Form::plain, Form::unused_result, Form::uniform, Form::call_payload,
                          Form::mixed_scopes},
                         atomicity_form_fits),
               addressing_axis(),
               payload_type_axis({ValueType::u32, ValueType::u64, ValueType::f32, ValueType::f64},
                                 atomicity_type_fits)},
      .build = build_atomicity,
      .weaken = weaken_atomicity,
      .twin_sync = Sync::split,
      .gate_share = atomicity_share,
      .smoke = R"(
            rmw_2 .place_cross_wg .scope_dv .sync_relaxed .payload_buffer
            rmw_2 .place_cross_wg .scope_dv .sync_relaxed .payload_buffer .op_sub .type_u64|f32|f64
            rmw_2|rmw_store .place_same_sg .scope_sg .sync_relaxed .payload_workgroup|image .op_add
                .form_plain|uniform|unused_result
          )",
      .gate = R"(
            rmw_2|rmw_3 .place_same_sg .scope_dv .sync_relaxed .payload_buffer .form_uniform
          )"};
}

Family kernel_atomicity_family() { return in_kernels(atomicity_family(), "opencl_atomicity", ""); }

}  // namespace litmus::generators::suite
