// Two barriers with nothing but arithmetic between them become one that does all that either did:
// the wider execution scope, the wider memory scope, and both sets of semantics.
//
// One barrier makes available before it acquires, and releases before it makes visible. So two
// stay apart where the second passes on what the first took in, as a link of a chain does. They
// also stay apart where one barrier would order a storage class more widely than either asked.
#include <algorithm>

#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

bool subsumes(const Instruction& a, const Instruction& b) {
  return a.scope >= b.scope && without(b.semantics.modes, a.semantics.modes) == Modes::none;
}

bool can_combine(const Instruction& first, const Instruction& second) {
  const bool passes_on = (first.semantics.acquire && second.semantics.make_available) ||
                         (first.semantics.make_visible && second.semantics.release);
  return !passes_on &&
         (first.scope == second.scope || subsumes(first, second) || subsumes(second, first));
}

}  // namespace

bool combine_barriers(Shader& shader) {
  bool changed = false;
  for (Block& block : shader.entry().blocks) {
    std::vector<Instruction>& code = block.instructions;
    Instruction* first = nullptr;
    for (auto in = code.begin(); in != code.end();) {
      if (in->op == Op::barrier && first != nullptr && can_combine(*first, *in)) {
        first->execution = std::max(first->execution, in->execution);
        first->scope = std::max(first->scope, in->scope);
        first->semantics = first->semantics | in->semantics;
        in = code.erase(in);
        changed = true;
        continue;
      }
      if (!is_pure(*in)) first = in->op == Op::barrier ? &*in : nullptr;
      ++in;
    }
  }
  return changed;
}

}  // namespace litmus::compiler
