#include "generators/suite/test_builder.h"

#include <algorithm>
#include <cassert>

#include "generators/suite/forms.h"
#include "litmus/variables.h"

namespace litmus::generators::suite {
namespace {

constexpr std::uint32_t first_scratch_register = 10;

Placement placement_of(Place place, std::uint32_t thread, std::size_t count) {
  switch (place) {
    case Place::alone:
    case Place::same_subgroup: return {};
    case Place::same_workgroup: return {.subgroup = thread};
    case Place::cross_workgroup: return {.workgroup = thread};
    case Place::first_apart:
      return thread == 0 ? Placement{} : Placement{.subgroup = thread - 1, .workgroup = 1};
    case Place::last_apart:
      return thread + 1 == count ? Placement{.workgroup = 1} : Placement{.subgroup = thread};
  }
  return {};
}

Instruction access_of(Opcode opcode, MemoryRef ref, const Access& access) {
  return {.opcode = opcode,
          .reference = ref.reference,
          .storage = ref.storage,
          .sharing = access.sharing,
          .scope = access.sharing >= Sharing::coherent ? access.scope : Scope::device,
          .semantics = access.semantics};
}

}  // namespace

TestBuilder::TestBuilder(const Choice& choice) {
  test_.stage = choice.stage;
  test_.memory_model = choice.memory_model;
  test_.spelling = form_of(choice).spelling;
  test_.spelling.opaque_addresses = choice.addressing == Addressing::opaque;
  test_.spelling.sample_shading = choice.shading == Shading::sample;
  using enum Declaration;
  test_.spelling.volatile_memory =
      is_one_of(choice.declaration, volatile_member, volatile_variable);
  test_.spelling.decorated_variables =
      is_one_of(choice.declaration, coherent_variable, volatile_variable);
}

ThreadId TestBuilder::add_thread(Placement placement) {
  const auto number = static_cast<std::uint32_t>(test_.threads.size());
  test_.threads.push_back({.number = number, .placement = placement});
  counters_.emplace_back();
  return static_cast<ThreadId>(number);
}

void TestBuilder::add_threads(Place place, std::size_t count) {
  for (std::uint32_t each = 0; each < count; ++each) add_thread(placement_of(place, each, count));
}

MemoryRef TestBuilder::add_location(std::string name, MemoryKind memory, Location location) {
  const std::size_t number = test_.locations.size();
  test_.locations.push_back(location);
  test_.references.push_back({.name = std::move(name),
                              .location = static_cast<LocationId>(number),
                              .physical = memory == MemoryKind::physical});
  return {static_cast<ReferenceId>(number), class_of(memory)};
}

ThreadRegister TestBuilder::new_result(ThreadId id) {
  assert(counters_[index(id)].results < first_scratch_register);
  return {id, RegisterId{counters_[index(id)].results++}};
}

ThreadRegister TestBuilder::new_scratch(ThreadId id) {
  return {id, RegisterId{first_scratch_register + counters_[index(id)].scratch++}};
}

void TestBuilder::load(ThreadRegister into, MemoryRef ref, const Access& access) {
  Instruction instruction = access_of(Opcode::load, ref, access);
  instruction.result = into.id;
  append(into.thread, instruction);
}

void TestBuilder::store(ThreadId id, MemoryRef ref, Operand value, const Access& access) {
  Instruction instruction = access_of(Opcode::store, ref, access);
  instruction.value = value;
  append(id, instruction);
}

void TestBuilder::update(ThreadRegister into, MemoryRef ref, const Update& update,
                         const Access& access) {
  Instruction instruction = access_of(Opcode::read_modify_write, ref, access);
  instruction.result = into.id;
  instruction.op = update.op;
  instruction.value = update.operand;
  if (update.op == Operator::compare_exchange) instruction.second = update.expected;
  append(into.thread, instruction);
}

void TestBuilder::compute(ThreadRegister into, Operator op, Operand left, Operand right) {
  append(into.thread,
         {.opcode = Opcode::compute, .result = into.id, .op = op, .value = left, .second = right});
}

void TestBuilder::fence(ThreadId id, Scope scope, Semantics semantics) {
  append(id, {.opcode = Opcode::memory_barrier, .scope = scope, .semantics = semantics});
}

void TestBuilder::control_barrier(ThreadId id, Scope execution, Scope memory, Semantics semantics) {
  append(id, {.opcode = Opcode::control_barrier,
              .scope = memory,
              .semantics = semantics,
              .execution_scope = execution,
              .barrier = BarrierId{counters_[index(id)].barriers++}});
}

void TestBuilder::append(ThreadId id, const Instruction& instruction) {
  thread(id).instructions.push_back(instruction);
}

void TestBuilder::move_last_to_front(ThreadId id) {
  std::vector<Instruction>& instructions = thread(id).instructions;
  std::rotate(instructions.begin(), instructions.end() - 1, instructions.end());
}

LabelId TestBuilder::new_label(ThreadId id) { return LabelId{counters_[index(id)].labels++}; }

void TestBuilder::place_label(ThreadId id, LabelId label) {
  append(id, {.opcode = Opcode::label, .label = label});
}

LabelId TestBuilder::begin_loop(ThreadId id) {
  const LabelId again = new_label(id);
  place_label(id, again);
  return again;
}

void TestBuilder::branch(ThreadRegister tested, Comparison comparison, Operand other,
                         LabelId target) {
  append(tested.thread, {.opcode = Opcode::branch,
                         .comparison = comparison,
                         .value = tested.id,
                         .second = other,
                         .label = target});
}

void TestBuilder::guard(ThreadRegister tested, Value value) {
  const LabelId end = new_label(tested.thread);
  branch(tested, Comparison::not_equal, value, end);
  counters_[index(tested.thread)].open_guards.push_back(end);
}

void TestBuilder::expect(Variable variable, Value value) {
  terms_.push_back(equals(variable, value));
}

void TestBuilder::expect_not(Variable variable, Value value) {
  expect(variable, value);
  terms_.back().comparison = Comparison::not_equal;
}

void TestBuilder::observe(Variable variable) {
  if (std::ranges::find(test_.listed, variable) == test_.listed.end()) {
    test_.listed.push_back(variable);
  }
}

Test TestBuilder::finish(std::string name) && {
  for (std::size_t number = 0; number < counters_.size(); ++number) {
    const std::vector<LabelId>& guards = counters_[number].open_guards;
    std::for_each(guards.rbegin(), guards.rend(),
                  [&](LabelId end) { place_label(static_cast<ThreadId>(number), end); });
  }
  test_.name = std::move(name);
  test_.condition = {Quantifier::exists, (any_term_suffices_ ? any_of : all_of)(std::move(terms_))};
  return std::move(test_);
}

}  // namespace litmus::generators::suite
