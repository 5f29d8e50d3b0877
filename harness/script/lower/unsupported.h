#pragma once

#include <stdexcept>

namespace litmus::script::lowering {

// what() names a feature that the model cannot follow. Whoever catches it adds the line.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace litmus::script::lowering
