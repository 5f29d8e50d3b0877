// A pure instruction gives what an equal one that dominates it gave. So does a plain load of a
// storage class that the shader never writes. Any other plain load repeats an earlier one only if
// it could move up to it, past no barrier, atomic or write to its word: then another invocation's
// write between the two would be a race.
#include <map>
#include <tuple>

#include "compiler/ir/aliasing.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

constexpr std::size_t remembered_loads = 32;

class Merging {
 public:
  explicit Merging(Shader& shader)
      : shader_(shader),
        flow_(shader.entry()),
        aliasing_(shader),
        written_(written_modes(shader)) {}

  bool run() {
    std::vector<Block>& blocks = shader_.entry().blocks;
    std::vector<Loads> loads(blocks.size());
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      if (flow_.predecessors(block).size() == 1) loads[block] = loads[flow_.dominator(block)];
      for (Instruction& in : blocks[block].instructions) {
        substitution_.apply(in.operands);
        const Instruction* earlier =
            is_invariant(in) ? find_dominating(in, block) : find_loaded(in, loads[block]);
        for (std::size_t i = 0; earlier != nullptr && i < in.results.size(); ++i) {
          substitution_.replace(in.results[i], earlier->results[i]);
        }
      }
    }
    if (substitution_.empty()) return false;
    for (Block& block : blocks) {
      std::erase_if(block.instructions, [&](const Instruction& in) {
        return !in.results.empty() && substitution_(in.results[0]) != in.results[0];
      });
    }
    substitution_.apply(shader_.entry());
    return true;
  }

 private:
  using Loads = std::vector<const Instruction*>;

  struct ByComputation {
    bool operator()(const Instruction* a, const Instruction* b) const {
      return std::tie(a->op, a->input, a->operands) < std::tie(b->op, b->input, b->operands);
    }
  };

  bool is_invariant(const Instruction& in) const {
    return is_pure(in) || (is_plain(in, Op::load) && !overlap(written_, modes_of(shader_, in)));
  }

  const Instruction* find_dominating(const Instruction& in, std::size_t block) {
    const auto [first, end] = computed_.equal_range(&in);
    for (auto each = first; each != end; ++each) {
      if (flow_.dominates(each->second, block)) return each->first;
    }
    computed_.emplace_hint(end, &in, block);
    return nullptr;
  }

  const Instruction* find_loaded(const Instruction& in, Loads& loads) const {
    if (!is_plain(in, Op::load)) {
      std::erase_if(loads,
                    [&](const Instruction* load) { return !aliasing_.independent(*load, in); });
      return nullptr;
    }
    for (const Instruction* load : loads) {
      if (aliasing_.same_word(*load, in) && load->sharing >= in.sharing &&
          load->scope >= in.scope) {
        return load;
      }
    }
    if (loads.size() < remembered_loads) loads.push_back(&in);
    return nullptr;
  }

  Shader& shader_;
  const ControlFlow flow_;
  const Aliasing aliasing_;
  const Modes written_;
  Substitution substitution_;
  std::multimap<const Instruction*, std::size_t, ByComputation> computed_;  // to its block
};

}  // namespace

bool merge_common_expressions(Shader& shader) { return Merging(shader).run(); }

}  // namespace litmus::compiler
