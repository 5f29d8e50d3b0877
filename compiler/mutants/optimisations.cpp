// Optimisations that are right for one thread and wrong for several.
#include <algorithm>

#include "compiler/ir/aliasing.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/mutants/seeding.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler::seeding {
namespace {

constexpr Word vector_bytes = 16;

bool in_one_vector(const Instruction& a, const Instruction& b) {
  return a.base().is_variable() && a.base() == b.base() && a.offset().is_constant() &&
         b.offset().is_constant() && a.offset() != b.offset() &&
         a.offset().bits / vector_bytes == b.offset().bits / vector_bytes;
}

// A load joins a neighbour's that dominates it, whatever lies between.
void merge_neighbouring_loads(Shader& shader) {
  const ControlFlow flow(shader.entry());
  std::vector<Block>& blocks = shader.entry().blocks;
  for (std::size_t late = 0; late < blocks.size(); ++late) {
    for (std::size_t index = 0; index < blocks[late].instructions.size(); ++index) {
      const Instruction load = blocks[late].instructions[index];
      for (std::size_t early = 0; early <= late && is_plain(load, Op::load); ++early) {
        std::vector<Instruction>& code = blocks[early].instructions;
        const auto end = early == late ? code.begin() + index : code.end();
        const auto partner = std::find_if(code.begin(), end, [&](const Instruction& in) {
          return is_plain(in, Op::load) && in_one_vector(in, load);
        });
        if (partner == end || !flow.dominates(early, late)) continue;
        blocks[late].instructions.erase(blocks[late].instructions.begin() + index);
        code.insert(partner + 1, load);
        break;
      }
    }
  }
}

void sink_loads(Shader& shader) {
  for (Block& block : shader.entry().blocks) {
    std::vector<Instruction>& code = block.instructions;
    for (std::size_t at = code.size(); at-- > 1;) {
      if (is_plain(code[at - 1], Op::load) && code[at].op == Op::barrier) {
        std::swap(code[at - 1], code[at]);
      }
    }
  }
}

void reload_for_each_use(Shader& shader) {
  for (Block& block : shader.entry().blocks) {
    std::vector<Instruction>& code = block.instructions;
    for (std::size_t index = 0; index < code.size(); ++index) {
      const Instruction load = code[index];
      if (load.op != Op::load) continue;
      const auto uses = [&](const Instruction& in) { return feeds(load, in); };
      auto user = std::find_if(code.begin() + index, code.end(), uses);
      if (user != code.end()) user = std::find_if(user + 1, code.end(), uses);
      if (user == code.end()) continue;
      Instruction again = load;
      again.results = {shader.new_value()};
      std::replace(user->operands.begin(), user->operands.end(), Operand(load.results[0]),
                   Operand(again.results[0]));
      code.insert(user, std::move(again));
    }
  }
}

void remove_stores_past_atomics(Shader& shader) {
  const Aliasing aliasing(shader);
  for (Block& block : shader.entry().blocks) {
    std::vector<Instruction>& code = block.instructions;
    for (auto store = code.begin(); store != code.end();) {
      const auto next = std::find_if(store + 1, code.end(), [&](const Instruction& in) {
        return !in.is_atomic() && !aliasing.independent(*store, in);
      });
      const bool dead = is_plain(*store, Op::store) && next != code.end() &&
                        is_plain(*next, Op::store) && aliasing.same_word(*store, *next);
      store = dead ? code.erase(store) : store + 1;
    }
  }
}

// The other component is one that the shader is known to use.
void store_whole_vectors(Shader& shader) {
  std::vector<Instruction> stores;
  for_each_instruction(shader.entry(), [&](const Instruction& in) {
    if (is_plain(in, Op::store) && modes_of(shader, in) != Modes::image) stores.push_back(in);
  });
  rewrite(shader, [&](Builder& builder, const Instruction& in) -> Replacement {
    const auto other = std::find_if(stores.begin(), stores.end(), [&](const Instruction& each) {
      return is_plain(in, Op::store) && in_one_vector(in, each);
    });
    if (other == stores.end()) return std::nullopt;
    Instruction copy = in;
    copy.op = Op::load;
    copy.operands = {in.base(), other->offset()};
    copy.operands.push_back(builder.append(copy, 1)[0]);
    copy.op = Op::store;
    builder.keep(in);
    return builder.append(copy, 0);
  });
}

void inline_without_last_shared_store(Shader& shader) {
  for (std::size_t callee = 1; callee < shader.functions.size(); ++callee) {
    std::vector<Instruction>& code = shader.functions[callee].blocks.back().instructions;
    if (!code.empty() && code.back().op == Op::store &&
        modes_of(shader, code.back()) == Modes::shared) {
      code.pop_back();
    }
  }
  inline_calls(shader);
}

IrFault dropping_unused_atomic(Op op) {
  return [op](Shader& shader) {
    remove_dead_code(shader);
    const std::vector<Word> uses = count_uses(shader);
    erasing([&](const Shader&, const Instruction& in) {
      return in.op == op && in.is_atomic() && uses[slot(in.results[0])] == 0;
    })(shader);
  };
}

}  // namespace

Mutants optimisation_mutants() {
  return {
      after("lower_availability",
            {"loads_merged_across_barrier", "Loads of neighbouring words merge across a barrier"},
            merge_neighbouring_loads),
      after("schedule_loads",
            {"load_sinks_below_barrier", "A load sinks below the barrier after it"}, sink_loads),
      after("schedule_loads", {"load_duplicated", "A load is repeated for its second use"},
            reload_for_each_use),
      instead_of("remove_dead_stores",
                 {"store_dead_past_atomic", "A store that only an atomic reads counts as dead"},
                 remove_stores_past_atomics),
      after("remove_dead_stores",
            {"component_store_rewrites_vector", "A store to one component rewrites its neighbour"},
            store_whole_vectors),
      instead_of("inline_calls",
                 {"callee_last_store_dropped", "A workgroup store that ends a function is dropped"},
                 inline_without_last_shared_store),
      instead_of("remove_dead_code",
                 {"unused_atomic_lost", "A read-modify-write whose result is unused is deleted"},
                 dropping_unused_atomic(Op::atomic)),
      instead_of("remove_dead_code",
                 {"unused_atomic_load_lost", "An atomic load whose value is unused is deleted"},
                 dropping_unused_atomic(Op::load)),
  };
}

}  // namespace litmus::compiler::seeding
