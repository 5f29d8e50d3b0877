#include <algorithm>

#include "compiler/ir/evaluate.h"
#include "harness/judge/ir_model/specialiser.h"
#include "litmus/limits.h"

namespace litmus::ir_model {
namespace {

using compiler::Op;
using model::Function;
using model::Step;

Value evaluate_ir(std::uint8_t op, Value a, Value b, Value c) {
  return static_cast<Value>(compiler::evaluate(Op{op}, a, b, c));
}

// The model reasons about its own comparisons, and only evaluates the rest.
Function function_of(Op op) {
  if (op == Op::equal) return Function::of(Comparison::equal);
  if (op == Op::not_equal) return Function::of(Comparison::not_equal);
  return {evaluate_ir, static_cast<std::uint8_t>(op)};
}

Operator operator_of(compiler::AtomicOp op) {
  using compiler::AtomicOp;
  switch (op) {
    case AtomicOp::add: return Operator::add;
    case AtomicOp::sub: return Operator::sub;
    case AtomicOp::bit_and: return Operator::bit_and;
    case AtomicOp::bit_or: return Operator::bit_or;
    case AtomicOp::bit_xor: return Operator::bit_xor;
    case AtomicOp::umin: return Operator::unsigned_min;
    case AtomicOp::umax: return Operator::unsigned_max;
    case AtomicOp::smin: return Operator::min;
    case AtomicOp::smax: return Operator::max;
    case AtomicOp::exchange: return Operator::exchange;
    case AtomicOp::compare_exchange: break;
  }
  return Operator::compare_exchange;
}

// Invocation scope has no counterpart, since it promises nothing to others.
Scope scope_of(compiler::Scope scope) {
  return scope == compiler::Scope::invocation ? Scope::subgroup
                                              : static_cast<Scope>(compiler::slot(scope) - 1);
}

Sharing sharing_of(const compiler::Instruction& access) {
  const auto sharing = static_cast<Sharing>(access.sharing);
  return access.scope == compiler::Scope::invocation ? std::min(sharing, Sharing::non_private)
                                                     : sharing;
}

Semantics semantics_of(const compiler::Instruction& instruction, const compiler::Semantics& given) {
  if (instruction.scope == compiler::Scope::invocation || !given.orders()) return {};
  const Order order = given.sequential ? Order::sequential
                      : !given.release ? Order::acquire
                      : !given.acquire ? Order::release
                                       : Order::acquire_release;
  return {order, StorageClasses::from_bits(static_cast<unsigned>(given.modes)),
          given.make_available, given.make_visible};
}

static_assert(static_cast<Sharing>(compiler::Sharing::coherent) == Sharing::coherent);
static_assert(static_cast<unsigned>(compiler::Modes::image) ==
              StorageClasses{StorageClass::image}.bits());
static_assert(compiler::slot(compiler::Scope::device) - 1 == index(Scope::device));

bool is_load(Op op) { return op == Op::load || op == Op::load_pair; }

}  // namespace

// The same in every invocation, so that those which do the same compare equal.
std::uint32_t Specialiser::origin_of(const compiler::Instruction& instruction) {
  const auto [known, is_new] = origin_numbers_.try_emplace(&instruction, origins_.size());
  if (is_new) origins_.push_back(&instruction);
  return known->second;
}

RegisterId Specialiser::new_register() {
  agent_.registers.push_back(0);
  return static_cast<RegisterId>(agent_.registers.size() - 1);
}

RegisterId Specialiser::register_of(Slot slot) {
  if (!registers_[slot]) registers_[slot] = new_register();
  return *registers_[slot];
}

Operand Specialiser::read(Slot slot) {
  const Knowledge& knowledge = path_.slots[slot];
  if (knowledge.kind == Knowledge::Kind::in_register) return register_of(slot);
  return static_cast<Value>(knowledge.word);
}

Operand Specialiser::read(const compiler::Operand& operand) {
  return operand.is_value() ? read(Slot{operand.bits}) : static_cast<Value>(operand.bits);
}

RegisterId Specialiser::claim(Slot slot) {
  path_.slots[slot] = {Knowledge::Kind::in_register};
  return register_of(slot);
}

void Specialiser::write(Slot slot, const Operand& value) {
  if (const auto* known = std::get_if<Value>(&value)) {
    path_.slots[slot] = {Knowledge::Kind::constant, static_cast<Word>(*known)};
  } else {
    agent_.steps.push_back(
        {.kind = Step::Kind::compute, .operands = {value}, .result = claim(slot)});
  }
}

// All at once: a target may also be a source.
void Specialiser::write_all(const std::vector<compiler::ValueId>& targets,
                            const compiler::Operands& sources) {
  moved_.clear();
  for (std::size_t i = 0; i < targets.size(); ++i) {
    Operand& value = moved_.emplace_back(read(sources[i]));
    if (i == 0 || std::holds_alternative<Value>(value)) continue;
    const RegisterId copy = new_register();
    agent_.steps.push_back({.kind = Step::Kind::compute, .operands = {value}, .result = copy});
    value = copy;
  }
  for (std::size_t i = 0; i < targets.size(); ++i) write(compiler::slot(targets[i]), moved_[i]);
}

void Specialiser::move_to_register(Slot slot) {
  if (path_.slots[slot].kind != Knowledge::Kind::constant) return;
  const Operand value = read(slot);
  agent_.steps.push_back({.kind = Step::Kind::compute, .operands = {value}, .result = claim(slot)});
}

Word Specialiser::constant(const compiler::Operand& operand) {
  const Operand value = read(operand);
  if (const auto* known = std::get_if<Value>(&value)) return *known;
  throw LimitExceeded("an address in the shader depends on what an invocation reads");
}

void Specialiser::execute(const compiler::Instruction& instruction) {
  const auto give = [&](const Operand& value) {
    write(compiler::slot(instruction.results[0]), value);
  };
  const auto give_word = [&](Word word) { give(static_cast<Value>(word)); };
  const compiler::Operands& operands = instruction.operands;
  switch (instruction.op) {
    case Op::input: give_word((*invocation_)[instruction.input]); break;
    case Op::buffer_size: give_word(space_.bytes_of(constant(operands[0]))); break;
    case Op::pointer:
      give_word(AddressSpace::pointer(constant(operands[0]), constant(operands[1])));
      break;
    case Op::load:
    case Op::store:
    case Op::atomic: access(instruction, 0, 0); break;
    case Op::load_pair:
    case Op::store_pair:
      for (const std::size_t which : {0, 1})
        access(instruction, instruction.pair.bytes(which), which);
      break;
    case Op::barrier: barrier(instruction); break;
    case Op::demote: write(helper_slot_, Value{1}); break;
    case Op::is_helper: give(read(helper_slot_)); break;
    case Op::call: call(instruction); break;
    default: compute(instruction);
  }
}

void Specialiser::compute(const compiler::Instruction& instruction) {
  if (!compiler::is_arithmetic(instruction.op)) {
    throw LimitExceeded("the shader passes values between invocations other than through memory");
  }
  const Slot result = compiler::slot(instruction.results[0]);
  std::array<Operand, 3> operands{};
  bool is_known = true;
  for (std::size_t i = 0; i < instruction.operands.size(); ++i) {
    operands[i] = read(instruction.operands[i]);
    is_known = is_known && std::holds_alternative<Value>(operands[i]);
  }
  const auto known = [&](std::size_t i) { return std::get<Value>(operands[i]); };
  if (is_known) {
    write(result,
          evaluate_ir(static_cast<std::uint8_t>(instruction.op), known(0), known(1), known(2)));
  } else if (instruction.op == Op::select && std::holds_alternative<Value>(operands[0])) {
    write(result, operands[known(0) != 0 ? 1 : 2]);
  } else {
    agent_.steps.push_back({.kind = Step::Kind::compute,
                            .function = function_of(instruction.op),
                            .operands = operands,
                            .result = claim(result)});
  }
}

void Specialiser::access(const compiler::Instruction& instruction, Word extra_bytes,
                         std::size_t which) {
  const Word base = constant(instruction.base());
  const Word offset = constant(instruction.offset()) + extra_bytes;
  const std::optional<compiler::Storage> storage = space_.storage_of(base);
  if (storage == compiler::Storage::local) {
    access_local(instruction, base, offset, which);
  } else if (storage == compiler::Storage::push_constants) {
    const std::optional<Word> word = space_.push_constant(offset);
    if (!word || !is_load(instruction.op)) throw StrayAccess(instruction);
    write(compiler::slot(instruction.results[which]), static_cast<Value>(*word));
  } else {
    const std::optional<Place> place = space_.find(base, offset, invocation_->placement.workgroup);
    if (!place) throw StrayAccess(instruction);
    access_memory(instruction, *place, which);
  }
}

void Specialiser::access_local(const compiler::Instruction& instruction, Word base, Word offset,
                               std::size_t which) {
  if (offset % 4 != 0 || offset / 4 >= shader_.variables[base].bytes / 4) {
    throw StrayAccess(instruction);
  }
  if (instruction.op == Op::atomic) throw LimitExceeded("the shader has an atomic on a local");
  const Slot slot = first_local_slot_[base] + offset / 4;
  if (is_load(instruction.op)) {
    write(compiler::slot(instruction.results[which]), read(slot));
  } else {
    write(slot, read(instruction.operands[2 + which]));
  }
}

void Specialiser::access_memory(const compiler::Instruction& instruction, const Place& place,
                                std::size_t which) {
  const bool is_update = instruction.op == Op::atomic;
  const bool writes = !is_load(instruction.op);
  if (writes) {
    space_.note_write(place.cell);
  } else if (!instruction.is_atomic()) {
    if (const std::optional<Word> word = space_.read_if_constant(place.cell)) {
      write(compiler::slot(instruction.results[which]), static_cast<Value>(*word));
      return;
    }
  }

  Step step{.operation = {.opcode = is_update ? Opcode::read_modify_write
                                    : writes  ? Opcode::store
                                              : Opcode::load,
                          .storage = place.storage,
                          .sharing = sharing_of(instruction),
                          .scope = scope_of(instruction.scope),
                          .semantics = semantics_of(instruction, instruction.semantics),
                          .location = space_.location_of(place.cell),
                          .reference = place.reference,
                          .origin = origin_of(instruction)}};
  step.unequal = semantics_of(instruction, instruction.unequal);
  for (Semantics* semantics : {&step.operation.semantics, &step.unequal}) {
    if (shader_.is_kernel() && semantics->order != Order::relaxed) {
      semantics->classes = semantics->classes | StorageClasses{place.storage};
    }
  }
  if (writes) step.operands[0] = read(instruction.operands[2 + which]);
  if (is_update) step.function = Function::of(operator_of(instruction.atomic));
  if (is_update && instruction.atomic == compiler::AtomicOp::compare_exchange) {
    step.kind = Step::Kind::compare_exchange;
    step.operands[1] = read(instruction.operands[3]);
  }
  if (step.has_result()) {
    step.result = which < instruction.results.size()
                      ? claim(compiler::slot(instruction.results[which]))
                      : new_register();
  }

  const bool is_masked = !shader_.helpers_lowered || (!is_update && !shader_.sample_shading);
  if (writes && is_masked && read(helper_slot_) != Operand{Value{0}}) {
    move_to_register(helper_slot_);
    agent_.add_unless_helper(register_of(helper_slot_), step);
  } else {
    agent_.steps.push_back(step);
  }
}

void Specialiser::barrier(const compiler::Instruction& instruction) {
  Step step{.operation = {.opcode = Opcode::memory_barrier,
                          .scope = scope_of(instruction.scope),
                          .semantics = semantics_of(instruction, instruction.semantics)}};
  if (instruction.execution != compiler::Scope::invocation) {
    step.operation.opcode = Opcode::control_barrier;
    step.operation.execution_scope = scope_of(instruction.execution);
    step.operation.barrier =
        barriers_.try_emplace(path_.stack, static_cast<BarrierId>(barriers_.size())).first->second;
  }
  agent_.steps.push_back(step);
}

}  // namespace litmus::ir_model
