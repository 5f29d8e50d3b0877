// The memory model's verdict on a shader in the bundled compiler's IR. It sees faults that the
// machine code would happen to hide, and says which pass made them.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <span>

#include "compiler/ir/ir.h"
#include "generators/shader/dispatch.h"
#include "litmus/finding.h"
#include "litmus/model/analysis.h"
#include "litmus/program/program.h"

namespace litmus::ir_model {

// What the test that a dispatch was made from allows. The test is free of races.
struct Promise {
  std::span<const Variable> observed;  // those of the dispatch's first probes
  std::span<const State> allowed;      // sorted
  const Predicate* filter = nullptr;   // if given, executions that fail it promise nothing
  ModelOptions options;
  bool may_hang = false;
};

enum class Form : std::uint8_t {
  module,    // straight from the front end: judged by exactly the rules that judge a test
  compiled,  // after any pass: fences may stand for the semantics of the atomic beside them
};

// Judges the shaders of one test.
class Checker {
 public:
  explicit Checker(const Promise& promise) : promise_(promise) {}

  // How the shader breaks the promise, if it does. Throws LimitExceeded if it cannot be judged.
  std::optional<Finding> check(const compiler::Shader& shader, Form form,
                               const generators::Dispatch& dispatch);

 private:
  Promise promise_;
  std::array<model::Program, 2> last_passed_;  // the orders of a test mostly repeat its two stages
};

}  // namespace litmus::ir_model
