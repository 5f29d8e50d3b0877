// Instruction selection knows only relaxed atomics, so fences supply the order: a release precedes
// its access and an acquire follows it. A fence synchronises through an atomic only if it names
// that atomic's storage class, so both gain it. A sequentially consistent atomic is led by a
// sequentially consistent fence, which puts one between any two of them. A compare-exchange runs
// the same fences whether or not it fails.
#include "compiler/passes/split_atomics.h"

#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {

Operands emit_between_fences(Builder& builder, Instruction atomic, const Semantics& wanted) {
  const Scope scope = atomic.scope;
  const bool reads = reads_memory(atomic);
  if (wanted.sequential) {
    builder.keep(fence(scope, wanted));
  } else if (wanted.release && writes_memory(atomic)) {
    builder.keep(fence(scope, wanted.release_half()));
  }
  atomic.semantics = atomic.unequal = {};
  Operands results = builder.append(std::move(atomic), reads ? 1 : 0);
  if (wanted.acquire && reads) builder.keep(fence(scope, wanted.acquire_half()));
  return results;
}

bool split_atomics(Shader& shader) {
  return rewrite(shader, [&](Builder& builder, const Instruction& in) -> Replacement {
    Semantics wanted = in.semantics | in.unequal;
    if (!in.is_atomic() || !wanted.orders()) return std::nullopt;
    if (in.scope == Scope::invocation) wanted = {};
    wanted.modes = wanted.modes | modes_of(shader, in);
    return emit_between_fences(builder, in, wanted);
  });
}

}  // namespace litmus::compiler
