#pragma once

#include <stdexcept>

namespace litmus::compiler {

// The module breaks a rule of SPIR-V. what() begins with the position.
struct InvalidSpirv : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// The module may be valid, but needs something that this compiler lacks, which what() names.
struct UnsupportedSpirv : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// IR that cannot be parsed or breaks an invariant. After a pass, that is a fault in the pass.
struct InvalidIr : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace litmus::compiler
