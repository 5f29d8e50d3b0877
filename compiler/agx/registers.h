// Which registers an instruction names. A vector operand gives only its first.
#pragma once

#include <bit>
#include <cstddef>

#include "compiler/agx/instruction.h"

namespace litmus::agx {

// How many neighbouring registers a source names.
constexpr unsigned source_length(const Instruction& in, std::size_t source) {
  if (in.op == Op::uniform_store) return std::popcount(in.mask);
  if (in.op == Op::image_write && source == 4) return 4;
  if (source != 2) return 1;
  if (in.op == Op::image_write || in.op == Op::image_load) {
    return in.dimension == Dimension::d1 ? 1 : in.dimension == Dimension::d2_array ? 3 : 2;
  }
  if (in.op == Op::store || in.op == Op::local_store) return std::popcount(in.mask);
  return in.atomic == AtomicOp::compare_exchange ? 2 : 1;
}

// Visits the sources and then the destination, each with the number of halves that it covers.
void for_each_register(auto& in, const auto& visit) {
  for (std::size_t i = 0; i < in.src.size(); ++i) {
    if (in.src[i].is_register()) visit(in.src[i], source_length(in, i) * halves(in.src[i].width));
  }
  if (in.dest.is_register()) visit(in.dest, std::popcount(in.mask) * halves(in.dest.width));
}

}  // namespace litmus::agx
