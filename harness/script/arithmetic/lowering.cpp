#include "harness/script/arithmetic/lowering.h"

#include <algorithm>

namespace litmus::script::arithmetic {

Registers Instance::each(Function function, const Registers& a, const Registers& b,
                         const Registers& c) const {
  Registers results(std::max({a.size(), b.size(), c.size()}));
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = emitter.compute(function, a[i % a.size()], b[i % b.size()], c[i % c.size()]);
  }
  return results;
}

Registers Instance::each_of_operands(Function function) const {
  switch (computation.operands.size()) {
    case 1: return each(function, operand(0));
    case 2: return each(function, operand(0), operand(1));
    default: return each(function, operand(0), operand(1), operand(2));
  }
}

Register Instance::fold(Function function, const Registers& terms) const {
  Register total = terms.front();
  for (const Register term : std::span(terms).subspan(1)) {
    total = emitter.compute(function, total, term);
  }
  return total;
}

Registers concatenated(Registers first, const Registers& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Registers regrouped(const Instance& instance, const Registers& pieces, unsigned from, unsigned to) {
  if (from == to) return pieces;
  Registers results;
  for (unsigned bit = 0; bit < pieces.size() * from; bit += std::min(from, to)) {
    const Register piece = pieces[bit / from];
    if (to < from) {
      results.push_back(instance.emitter.compute(slice(bit % from, to), piece));
    } else if (bit % to == 0) {
      results.push_back(piece);
    } else {
      results.back() = instance.emitter.compute(join_at(bit % to), results.back(), piece);
    }
  }
  return results;
}

Registers bitcast(const Instance& instance) {
  const ScalarType from = instance.operand_type();
  const ScalarType to = instance.result().type;
  const Registers bits = is_float(from) && from != to
                             ? instance.each(bits_of_float(from.bits), instance.operand(0))
                             : instance.operand(0);
  return regrouped(instance, bits, from.bits, to.bits);
}

Computed with_precision(Emitter& emitter, const Computation& computation, Relaxing relaxing,
                        const std::function<Computed(const Instance&)>& lower) {
  if (!computation.precision.is_relaxed) return lower({emitter, computation});
  const auto relax_all = [&](ScalarType type, std::span<Register> registers) {
    if (type.bits != 32 || type.kind == ScalarType::Kind::boolean) return;
    if (is_float(type) && relaxing == Relaxing::integers) return;
    for (Register& scalar : registers) scalar = emitter.compute(relax(type), scalar);
  };
  Computation narrowed = computation;
  for (Numbers& operand : narrowed.operands) relax_all(operand.type, operand.registers);
  Computed results = lower({emitter, narrowed});
  if (!results) return results;
  std::span<Register> rest = *results;
  for (const Shape& shape : computation.results) {
    relax_all(shape.type, rest.first(shape.count));
    rest = rest.subspan(shape.count);
  }
  return results;
}

}  // namespace litmus::script::arithmetic
