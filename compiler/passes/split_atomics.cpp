// Instruction selection knows only relaxed atomics, so fences supply the order: a release precedes
// its access and an acquire follows it. A fence synchronises through an atomic only if it names
// that atomic's storage class, so both gain it. A sequentially consistent atomic is led by a
// sequentially consistent fence, which puts one between any two of them.
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {

bool split_atomics(Shader& shader) {
  return rewrite(shader, [&](Builder& builder, const Instruction& in) -> Replacement {
    if (!in.is_atomic() || !in.semantics.orders()) return std::nullopt;
    Semantics wanted = in.scope == Scope::invocation ? Semantics{} : in.semantics;
    wanted.modes = wanted.modes | modes_of(shader, in);

    if (wanted.sequential) {
      builder.keep(fence(in.scope, wanted));
    } else if (wanted.release && writes_memory(in)) {
      builder.keep(fence(in.scope, wanted.release_half()));
    }
    Instruction relaxed = in;
    relaxed.semantics = {};
    Operands results = builder.append(std::move(relaxed), in.results.size());
    if (wanted.acquire && reads_memory(in)) builder.keep(fence(in.scope, wanted.acquire_half()));
    return results;
  });
}

}  // namespace litmus::compiler
