// The memory model's verdict on a shader in the bundled compiler's IR. It sees faults that the
// machine code would happen to hide, and says which pass made them.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "compiler/pipeline.h"
#include "generators/shader/dispatch.h"
#include "litmus/model/analysis.h"

namespace litmus::ir_model {

// What the test that a dispatch was made from allows. The test is free of races.
struct Promise {
  std::span<const Variable> observed;  // one for each of the dispatch's probes
  std::span<const State> allowed;      // sorted
  const Predicate* filter = nullptr;   // if given, executions that fail it promise nothing
  ModelOptions options;
  bool may_hang = false;
};

struct Violation {
  enum class Kind : std::uint8_t {
    new_outcome,
    new_race,
    never_ends,
    stray_access,
    divergent_barrier
  };

  Kind kind = Kind::new_outcome;
  // "a new outcome", "a new race between `...` and `...`", and so on.
  std::string what;
  std::optional<State> state;  // of a new outcome
};

enum class Form : std::uint8_t {
  module,    // straight from the front end: judged by exactly the rules that judge a test
  compiled,  // after any pass: fences may stand for the semantics of the atomic beside them
};

// Each function throws LimitExceeded if the shader cannot be judged: it is past a limit, or one of
// its addresses depends on a value that another invocation can change.
std::optional<Violation> check(const compiler::Shader& shader, Form form,
                               const generators::Dispatch& dispatch, const Promise& promise);

// The gate's check, once atomics are split and again before instruction selection. It keeps the
// first violation in `found`. The arguments must outlive the observer, which serves one
// compilation.
compiler::Observer checkpoints(const compiler::Pipeline& pipeline,
                               const generators::Dispatch& dispatch, const Promise& promise,
                               std::optional<Violation>& found);

struct Blame {
  std::string pass;  // the front end's name if the module itself is at fault
  Violation violation;
  std::string ir_before;  // empty for the front end
  std::string ir_after;
};

// The first IR pass that breaks the promise. `shader` is the front end's output.
std::optional<Blame> blame(compiler::Shader shader, const compiler::Pipeline& pipeline,
                           const generators::Dispatch& dispatch, const Promise& promise);

}  // namespace litmus::ir_model
