// Atomics and barriers as lines of OpenCL C. Where SPIR-V can say what C cannot, the lines order
// more than was asked and never less, so that a correct device is never accused.
#pragma once

#include <string>
#include <vector>

#include "generators/shader/ast/ast.h"

namespace litmus::generators::ast {

// Each is an expression in C. Those that the access does not have are ignored.
struct AtomicOperands {
  StorageClass memory = StorageClass::buffer;
  std::string pointer;  // to a uint
  std::string result;
  std::string value;
  std::string expected;
};

// It reads the access's opcode, operator, scope and semantics, and not its place or operands.
std::vector<std::string> atomic_in_c(const Access& access, const AtomicOperands& operands);

std::vector<std::string> barrier_in_c(const Barrier& barrier);

}  // namespace litmus::generators::ast
