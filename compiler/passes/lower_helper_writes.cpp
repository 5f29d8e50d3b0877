// A helper invocation's writes must have no effect. The hardware drops a helper's stores but not
// its atomics, and under sample shading not its stores either. So each of those runs only if the
// invocation is not a helper at that moment, which also holds after a demote. The result of a
// helper's atomic is undefined, and here it is 0.
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {

bool lower_helper_writes(Shader& shader) {
  switch (shader.stage) {
    case ShaderStage::compute: return false;
    case ShaderStage::fragment: break;
  }
  if (shader.helpers_lowered) return false;
  rewrite(shader, [&](Builder& builder, const Instruction& in) -> Replacement {
    if (!writes_memory(in) || !(in.is_atomic() || shader.sample_shading)) return std::nullopt;
    return builder.choose(
        builder.emit(Op::is_helper), [&] { return Operands(in.results.size()); },
        [&] { return builder.append(in, in.results.size()); });
  });
  shader.helpers_lowered = true;
  return true;
}

}  // namespace litmus::compiler
