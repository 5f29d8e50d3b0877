#pragma once

#include <stdexcept>

#include "litmus/limits.h"

namespace litmus::script::lowering {

// what() names a feature that the model cannot follow. Whoever catches it adds the line.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// A limit on the shader itself, which no smaller launch would meet.
struct TooLarge : LimitExceeded {
  using LimitExceeded::LimitExceeded;
};

}  // namespace litmus::script::lowering
