#pragma once

#include <cstddef>
#include <optional>
#include <stdexcept>
#include <string>

namespace litmus::compiler {

// what() is the position, where there is one, and then the problem.
class SpirvError : public std::runtime_error {
 public:
  explicit SpirvError(const std::string& problem) : std::runtime_error(problem) {}
  SpirvError(std::size_t word, const std::string& problem)
      : std::runtime_error("word " + std::to_string(word) + ": " + problem), word_(word) {}

  // Where the instruction at fault begins in the module.
  std::optional<std::size_t> word() const { return word_; }
  std::string problem() const {
    const std::string all = what();
    return word_ ? all.substr(all.find(": ") + 2) : all;
  }

 private:
  std::optional<std::size_t> word_;
};

// The module breaks a rule of SPIR-V.
struct InvalidSpirv : SpirvError {
  using SpirvError::SpirvError;
};

// The module may be valid, but needs something that this compiler lacks.
struct UnsupportedSpirv : SpirvError {
  using SpirvError::SpirvError;
};

// IR that cannot be parsed or breaks an invariant. After a pass, that is a fault in the pass.
struct InvalidIr : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace litmus::compiler
