// A call is program-ordered before the callee's body, and the body before what follows the call,
// so a copy of the body in its place orders the same. Calls cannot recurse, so no two that are
// running share a local variable.
#include "compiler/errors.h"
#include "compiler/ir/rewrite.h"
#include "compiler/limits.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

void give_new_values(Builder& builder, Block& block, Substitution& renamed) {
  const auto rename = [&](std::vector<ValueId>& values) {
    for (ValueId& value : values) {
      const ValueId fresh = builder.new_value();
      renamed.replace(value, fresh);
      value = fresh;
    }
  };
  rename(block.parameters);
  for (Instruction& instruction : block.instructions) rename(instruction.results);
  for_each_operand(block, [&](Operand& operand) { operand = renamed(operand); });
}

Operands copy_body(Builder& builder, const Instruction& call, Substitution& renamed) {
  const BlockId after = builder.new_block(call.results.size());
  const auto copy_of = [&](BlockId block) { return BlockId(slot(after) + 1 + slot(block)); };
  builder.block().exit = Exit::jump({copy_of(BlockId{0}), call.operands});

  for (Block block : builder.shader().functions[slot(call.callee)].blocks) {
    give_new_values(builder, block, renamed);
    for (Edge& edge : block.exit.edges) edge.target = copy_of(edge.target);
    if (block.exit.kind == Exit::Kind::ret) block.exit = Exit::jump({after, block.exit.operands});
    builder.block(builder.new_block()) = std::move(block);
  }
  builder.move_to(after);
  return builder.parameters(after);
}

std::size_t size_of(const Function& function) {
  std::size_t size = 0;
  for (const Block& block : function.blocks) {
    size += block.instructions.size();
    for_each_operand(block, [&](Operand) { ++size; });
  }
  return size;
}

}  // namespace

bool inline_calls(Shader& shader) {
  Substitution renamed;
  std::size_t depth = 0;
  std::size_t copied = 0;
  const Rule inline_one = [&](Builder& builder, const Instruction& in) -> Replacement {
    if (in.op != Op::call) return std::nullopt;
    if (in.callee == FunctionId{0} || depth >= shader.functions.size()) {
      throw InvalidSpirv("expected no recursion");
    }
    max_inlined_size.check(copied += size_of(shader.functions[slot(in.callee)]));
    return copy_body(builder, in, renamed);
  };
  while (rewrite(shader, inline_one)) ++depth;

  const bool had_callees = shader.functions.size() > 1;
  shader.functions.resize(1);
  return had_callees;
}

}  // namespace litmus::compiler
