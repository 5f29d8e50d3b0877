#include "harness/judge/ir_model/operations.h"

#include <algorithm>

#include "compiler/ir/evaluate.h"

namespace litmus::ir_model {
namespace {

using compiler::Op;
using model::Function;
using model::Step;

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

}  // namespace

// The model reasons about its own comparisons, and only evaluates the rest.
Function function_of(Op op) {
  if (op == Op::equal) return Function::of(Comparison::equal);
  if (op == Op::not_equal) return Function::of(Comparison::not_equal);
  return {[](std::uint8_t code, Value a, Value b, Value c) {
            return static_cast<Value>(compiler::evaluate(Op{code}, a, b, c));
          },
          static_cast<std::uint8_t>(op)};
}

Step step_of(const compiler::Shader& shader, const compiler::Instruction& instruction,
             StorageClass storage) {
  Step step{.operation = {.storage = storage,
                          .scope = scope_of(instruction.scope),
                          .domain = scope_of(instruction.scope),
                          .semantics = semantics_of(instruction, instruction.semantics)},
            .unequal = semantics_of(instruction, instruction.unequal)};
  model::Operation& operation = step.operation;
  if (instruction.op == Op::barrier) {
    const bool gathers = instruction.execution != compiler::Scope::invocation;
    operation.opcode = gathers ? Opcode::control_barrier : Opcode::memory_barrier;
    if (gathers) operation.execution_scope = scope_of(instruction.execution);
  } else if (instruction.op == Op::atomic) {
    operation.opcode = Opcode::read_modify_write;
    step.function = Function::of(operator_of(instruction.atomic));
    if (instruction.atomic == compiler::AtomicOp::compare_exchange) {
      step.kind = Step::Kind::compare_exchange;
    }
  } else if (instruction.op == Op::store || instruction.op == Op::store_pair) {
    operation.opcode = Opcode::store;
  }
  if (operation.accesses_memory()) operation.sharing = sharing_of(instruction);

  for (Semantics* semantics : {&operation.semantics, &step.unequal}) {
    if (shader.is_kernel() && operation.accesses_memory() && semantics->order != Order::relaxed) {
      semantics->classes = semantics->classes | StorageClasses{storage};
    }
  }
  return step;
}

}  // namespace litmus::ir_model
