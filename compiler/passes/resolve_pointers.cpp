// Later passes need to know each access's variable, for that gives its storage class. A base that
// is chosen at run time can only be a variable whose address is used as a value, so the access
// becomes a chain of branches with one copy for each of those. Exactly one copy runs.
#include <algorithm>
#include <span>

#include "compiler/errors.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

bool has_base(const Instruction& in) { return is_access(in) || in.op == Op::buffer_size; }

Operands escaping_variables(const Function& function) {
  Operands variables;
  const auto note = [&](Operand operand) {
    if (operand.is_variable()) variables.push_back(operand);
  };
  for (const Block& block : function.blocks) {
    for (const Instruction& in : block.instructions) {
      std::for_each(in.operands.begin() + (has_base(in) ? 1 : 0), in.operands.end(), note);
    }
    for_each_exit_operand(block.exit, note);
  }
  std::sort(variables.begin(), variables.end());
  variables.erase(std::unique(variables.begin(), variables.end()), variables.end());
  return variables;
}

Operands access_each(Builder& builder, const Instruction& in, std::span<const Operand> candidates) {
  const auto first = [&] {
    if (builder.shader()[candidates[0].variable()].storage == Storage::local) {
      throw UnsupportedSpirv("a pointer to a local variable that is chosen at run time");
    }
    Instruction copy = in;
    copy.operands[0] = candidates[0];
    return builder.append(std::move(copy), in.results.size());
  };
  if (candidates.size() == 1) return first();
  return builder.choose(builder.emit(Op::equal, in.base(), candidates[0]), first,
                        [&] { return access_each(builder, in, candidates.subspan(1)); });
}

}  // namespace

bool resolve_pointers(Shader& shader) {
  std::vector<bool> is_address(shader.value_count);
  const auto is_resolved = [&](const Instruction& in) {
    return !has_base(in) || in.base().is_variable() ||
           (is_access(in) && in.base().is_value() && in.base().bits < is_address.size() &&
            is_address[in.base().bits]);
  };
  bool all_resolved = true;
  for_each_instruction(shader.entry(), [&](const Instruction& in) {
    if (in.op == Op::pointer) is_address[slot(in.results[0])] = true;
    all_resolved = all_resolved && is_resolved(in);
  });
  if (all_resolved) return false;

  const Operands candidates = escaping_variables(shader.entry());
  return rewrite(shader, [&](Builder& builder, const Instruction& in) -> Replacement {
    if (is_resolved(in)) return std::nullopt;
    if (candidates.empty() || in.base().is_constant()) {
      throw UnsupportedSpirv("an access through a pointer that comes from no variable");
    }
    return access_each(builder, in, candidates);
  });
}

}  // namespace litmus::compiler
