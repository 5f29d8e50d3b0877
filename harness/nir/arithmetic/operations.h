// The ALU operations that make each component of the result from that component of each source.
#pragma once

#include <unordered_map>

#include "harness/nir/arithmetic/arithmetic.h"
#include "harness/script/arithmetic/functions.h"

namespace litmus::nir::arithmetic {

using operational::any_value;
using operational::Function;
using operational::Register;
using operational::Scalar;
using script::arithmetic::error_from;
using script::arithmetic::low_bits;
using script::arithmetic::sign_extended;
using Registers = std::vector<Register>;

struct Widths {
  unsigned source;  // the first one
  unsigned result;

  std::uint32_t code() const { return source | result << 8; }
  static Widths of(std::uint32_t code) { return {code & 0xff, code >> 8}; }
};

struct Operation {
  std::size_t sources;
  std::optional<Function> (*function)(Widths widths);  // nothing for widths that it cannot have
};

// A conversion is listed with no width in its name, as "f2i_sat".
using Operations = std::unordered_map<std::string_view, Operation>;
const Operations& integer_operations();
const Operations& float_operations();

// A listed operation on scalars. Throws if there is no such one.
Register apply(script::Emitter& emitter, std::string_view name, Widths widths, Register a,
               Register b = operational::zero, Register c = operational::zero);

// The same bits in pieces of another width, with the lowest first.
Registers regroup(script::Emitter& emitter, const Registers& pieces, unsigned from, unsigned to);

// The operations that cross components, or take more than three sources.
script::Computed lower_compound(script::Emitter& emitter, std::string_view name,
                                const Definition& result, std::span<const Vector> sources);

}  // namespace litmus::nir::arithmetic
