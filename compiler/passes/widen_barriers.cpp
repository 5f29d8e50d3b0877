// A release orders the earlier operations on its storage classes, and also the earlier atomics that
// merely name one of those classes in their semantics; an acquire does the same for later ones. An
// image atomic that names buffers is thus ordered by a release over buffers alone. Splitting takes
// an atomic's semantics away, so each release that can follow such an atomic, and each acquire
// that can precede it, first gains the class that the atomic accesses. That only adds order.
//
// In OpenCL, sequentially consistent operations synchronize global and local memory together, so
// each gains both classes.
#include <array>

#include "compiler/ir/dataflow.h"
#include "compiler/ir/effects.h"
#include "compiler/passes/passes.h"

namespace litmus::compiler {
namespace {

constexpr std::array single_modes{Modes::buffer, Modes::shared, Modes::image};

// For each class, those that are accessed by the atomics which name it.
struct Named {
  std::array<Modes, single_modes.size()> by{};

  Named operator|(Named other) const {
    for (std::size_t i = 0; i < by.size(); ++i) learn(other.by[i], by[i]);
    return other;
  }
  bool operator==(const Named&) const = default;
};

}  // namespace

bool widen_barriers(Shader& shader) {
  bool changed = false;
  for_each_instruction(shader.entry(), [&](Instruction& in) {
    if (in.semantics.sequential)
      changed |= learn(in.semantics.modes, Modes::buffer | Modes::shared);
  });
  const auto widening = [&](bool Semantics::* orders) {
    return [&shader, &changed, orders](Instruction& in, Named& named) {
      const Modes asked = in.semantics.modes;
      for (std::size_t i = 0; i < single_modes.size(); ++i) {
        if (!overlap(asked, single_modes[i])) continue;
        if (in.semantics.*orders) changed |= learn(in.semantics.modes, named.by[i]);
        if (in.is_atomic()) learn(named.by[i], modes_of(shader, in));
      }
    };
  };
  walk_forward<Named>(shader.entry(), widening(&Semantics::release));
  walk_backward<Named>(shader.entry(), widening(&Semantics::acquire));
  return changed;
}

}  // namespace litmus::compiler
