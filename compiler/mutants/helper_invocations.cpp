// Writes of helper invocations that get through.
#include "compiler/ir/effects.h"
#include "compiler/mutants/seeding.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler::seeding {
namespace {

// Lowers as usual, then edits each new test, given the write that it guards.
Mutant with_guards(Label label,
                   void (*edit)(const Shader&, Instruction& test, const Instruction& write)) {
  return instead_of("lower_helper_writes", label, [edit](Shader& shader) {
    const Word old_values = shader.value_count;
    lower_helper_writes(shader);
    for (Block& block : shader.entry().blocks) {
      if (block.instructions.empty()) continue;
      Instruction& test = block.instructions.back();
      if (test.op != Op::is_helper || slot(test.results[0]) < old_values) continue;
      edit(shader, test, shader.entry()[block.exit.edges[1].target].instructions.front());
    }
  });
}

void never_a_helper(Instruction& test) { test = {Op::bit_and, {0, 0}, test.results}; }

}  // namespace

Mutants helper_mutants() {
  return {
      with_guards(
          {"helper_test_ignores_demote", "Writes test \"began as a helper\", not \"is one now\""},
          [](const Shader&, Instruction& test, const Instruction&) {
            test.op = Op::input;
            test.input = Input::began_as_helper;
          }),
      with_guards({"helper_buffer_atomics_unguarded", "A helper's buffer atomics take effect"},
                  [](const Shader& shader, Instruction& test, const Instruction& write) {
                    if (write.op == Op::atomic && modes_of(shader, write) == Modes::buffer) {
                      never_a_helper(test);
                    }
                  }),
      with_guards({"helper_images_unguarded", "The guard on a helper's writes misses images"},
                  [](const Shader& shader, Instruction& test, const Instruction& write) {
                    if (modes_of(shader, write) == Modes::image) never_a_helper(test);
                  }),
      with_guards(
          {"helper_stores_unguarded", "A helper's plain stores take effect under sample shading"},
          [](const Shader&, Instruction& test, const Instruction& write) {
            if (!write.is_atomic()) never_a_helper(test);
          }),
  };
}

}  // namespace litmus::compiler::seeding
