// An executor sees code and memory, and reports what it saw. It never learns what is allowed.
#pragma once

#include <optional>

#include "harness/compile/compiler.h"
#include "harness/emit/emit.h"
#include "litmus/variables.h"

namespace litmus::harness {

struct Observation {
  Histogram histogram;
  std::uint64_t discarded = 0;   // executions that the histogram leaves out, since they did not end
  std::optional<Finding> fault;  // in the code itself
  std::optional<Finding> cut;    // why a search stopped before it had seen every state
  std::vector<std::string> unchecked;  // what this way of running it cannot show, as sentences
};

// Called from every job's thread at once.
class Executor {
 public:
  virtual ~Executor() = default;

  // None if it sees every execution of one instance. With one, it samples many.
  virtual std::optional<Frame> frame() const { return std::nullopt; }
  virtual Result<Observation> execute(const Module& module, const Compiled& compiled) = 0;
  // How a state that it saw was reached; empty if it cannot say.
  virtual Trace trace_to(const Executable& /*code*/, const State& /*state*/) const { return {}; }
};

}  // namespace litmus::harness
