#include "generators/shader/lowering/instructions.h"

#include <fmt/format.h>

#include <algorithm>

namespace litmus::generators {
namespace {

using ast::Expression;
using ast::Operation;

// SPIR-V leaves x / 0 and INT_MIN / -1 undefined, and a test does not: they are 0 and INT_MIN.
Expression total_division(const Expression& left, const Expression& right) {
  if (right.is_constant() && !right.is(0) && !right.is(~0U)) {
    return {Operation::signed_divide, left, right};
  }
  const Expression is_special = less(right + 1U, 2U);
  return select(is_special, left * right,
                {Operation::signed_divide, left, select(is_special, 1U, right)});
}

Expression arithmetic(Operator op, const Expression& left, const Expression& right) {
  switch (op) {
    case Operator::add: return left + right;
    case Operator::sub: return left - right;
    case Operator::mul: return left * right;
    case Operator::div: return total_division(left, right);
    case Operator::bit_and: return {Operation::bit_and, left, right};
    case Operator::bit_or: return {Operation::bit_or, left, right};
    case Operator::bit_xor: return {Operation::bit_xor, left, right};
    case Operator::min: return select({Operation::signed_less, left, right}, left, right);
    case Operator::max: return select({Operation::signed_less, left, right}, right, left);
    case Operator::unsigned_min: return select(less(left, right), left, right);
    case Operator::unsigned_max: return select(less(left, right), right, left);
    case Operator::exchange:
    case Operator::compare_exchange: break;
  }
  return right;
}

ast::Barrier lower_barrier(const Instruction& barrier) {
  return {.is_control = barrier.opcode == Opcode::control_barrier,
          .execution_scope = barrier.execution_scope,
          .scope = barrier.scope,
          .semantics = barrier.semantics};
}

}  // namespace

void ThreadLowering::lower(const Instruction& instruction, ast::Block& block) {
  if (needs_retry_loop(instruction)) {
    lower_as_retry_loop(instruction, block);
  } else if (instruction.accesses_memory()) {
    block.push_back(access(instruction));
  } else if (instruction.opcode == Opcode::compute) {
    block.push_back(ast::Assign{
        local(instruction.result),
        arithmetic(instruction.op, operand(instruction.value), operand(instruction.second))});
  } else if (instruction.opcode == Opcode::demote) {
    ast::append(block, before_demote_(*this));
    block.push_back(ast::Demote{});
  } else {
    block.push_back(lower_barrier(instruction));
  }
}

ast::Access ThreadLowering::access(const Instruction& instruction) {
  // Another thread initialises shared workgroup memory, and a private access would race with that.
  // In a race-free test these can only be loads of a location that nothing writes.
  const Usage& usage = context_.layout.usage(context_.test.location_of(instruction));
  const bool is_initialised_by_another =
      usage.storage == StorageClass::workgroup && usage.threads.size() > 1;
  return {
      .opcode = instruction.opcode,
      .place = context_.layout.place(instruction.reference),
      .sharing = is_initialised_by_another ? std::max(instruction.sharing, Sharing::non_private)
                                           : instruction.sharing,
      .scope = instruction.scope,
      .semantics = instruction.semantics,
      .on_failure = instruction.failure_semantics(),
      .op = instruction.op,
      .result = instruction.reads() ? local(instruction.result) : ast::LocalId{},
      .value = operand(instruction.value),
      .expected = operand(instruction.second),
  };
}

// The attempts that fail are relaxed loads.
void ThreadLowering::lower_as_retry_loop(const Instruction& instruction, ast::Block& block) {
  const ast::LocalId guess = temporary("guess");
  const ast::LocalId found = temporary("found");
  ast::Access attempt = access(instruction);
  attempt.op = Operator::compare_exchange;
  attempt.on_failure = {};
  attempt.result = found;
  attempt.value = arithmetic(instruction.op, guess, operand(instruction.value));
  attempt.expected = guess;
  block.push_back(ast::Assign{guess, 0U});
  block.push_back(loop({attempt, ast::when(ast::equal(found, guess), {ast::Jump::leave_loop}),
                        ast::Assign{guess, found}}));
  block.push_back(ast::Assign{local(instruction.result), guess});
}

Expression ThreadLowering::condition(Comparison comparison, const Instruction& branch) {
  const Expression left = operand(branch.value);
  const Expression right = operand(branch.second);
  switch (comparison) {
    case Comparison::equal: return equal(left, right);
    case Comparison::not_equal: return {Operation::not_equal, left, right};
    case Comparison::less: return {Operation::signed_less, left, right};
    case Comparison::less_equal: return {Operation::signed_less_equal, left, right};
    case Comparison::greater: return {Operation::signed_less, right, left};
    case Comparison::greater_equal: break;
  }
  return {Operation::signed_less_equal, right, left};
}

ast::Loop ThreadLowering::loop(ast::Block body) {
  if (!context_.bound) return {std::move(body)};
  if (const auto& only = context_.bound->only;
      only && std::ranges::count(*only, thread_.number) == 0) {
    return {std::move(body)};
  }
  if (!spins_) spins_ = temporary("spins");
  ast::Loop bounded{{ast::when(ast::at_least(*spins_, context_.bound->iterations),
                               {ast::relaxed_atomic(ast::store(context_.bound->gave_up, 1U)),
                                ast::Jump::leave_loop}),
                     ast::Assign{*spins_, Expression(*spins_) + 1U}}};
  ast::append(bounded.body, std::move(body));
  return bounded;
}

ast::LocalId ThreadLowering::local(RegisterId id) {
  const auto [known, is_new] = registers_.try_emplace(id);
  if (is_new)
    known->second = context_.shader.add_local(fmt::format("p{}_r{}", thread_.number, index(id)));
  return known->second;
}

ast::LocalId ThreadLowering::temporary(std::string_view purpose) {
  return context_.shader.add_local(
      fmt::format("p{}_{}{}", thread_.number, purpose, context_.shader.locals.size()));
}

Expression ThreadLowering::operand(const Operand& operand) {
  if (const auto* value = std::get_if<Value>(&operand)) return static_cast<std::uint32_t>(*value);
  return local(std::get<RegisterId>(operand));
}

ast::Block ThreadLowering::initialise() const {
  ast::Block block;
  for (const auto& [id, local] : registers_) {
    std::uint32_t initial = 0;
    for (const auto& [named, value] : thread_.initial_registers) {
      if (named == id) initial = value;
    }
    block.push_back(ast::Assign{local, initial});
  }
  if (spins_) block.push_back(ast::Assign{*spins_, 0U});
  return block;
}

bool needs_retry_loop(const Instruction& instruction) {
  return instruction.opcode == Opcode::read_modify_write &&
         (instruction.op == Operator::mul || instruction.op == Operator::div);
}

}  // namespace litmus::generators
