// Where a test runs. A target reports what it saw and never learns what is allowed.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generators/shader/emit.h"
#include "harness/agx_compiler.h"
#include "harness/target_info.h"
#include "litmus/variables.h"

namespace litmus::harness {

struct Job {
  const Test& runnable;
  std::span<const Variable> observed;
  generators::Route route = generators::Route::spirv;
  // A target must apply it to each module before a compiler sees that.
  std::function<void(generators::Dispatch&)> rewrite = [](generators::Dispatch&) {};
  // If given, called in place of the target's own compiler, to watch that compiler at work.
  std::function<Compiled(const generators::Dispatch&)> compile;
};

struct Trace {
  std::uint32_t role_order = 1;  // a position in generators::role_orders, from 1
  std::vector<std::string> steps;
};

struct BrokenCode {
  std::string what;
  bool never_ends = false;
  Trace trace;
};

struct MachineCode {
  std::string hash;
  std::uint32_t barriers = 0;
  std::uint32_t waits = 0;
};

struct Observation {
  Histogram histogram;
  bool exhaustive = false;      // every execution was seen, not a sample
  std::uint64_t discarded = 0;  // executions that the histogram leaves out, since they did not end
  std::optional<BrokenCode> broken;
  std::optional<MachineCode> code;
  // How a state of the histogram was reached; empty where the target cannot say.
  std::function<Trace(const State&)> trace_to;
};

// Called from every job's thread at once.
class Target {
 public:
  virtual ~Target() = default;

  virtual const TargetInfo& info() const = 0;
  // Null for a device.
  virtual const AgxCompiler* compiler() const { return nullptr; }

  // Adds to `observation` as it goes, since a failure once seen stands even if this then throws.
  // Short of one, generators::Unsupported is a skip and any other exception is this test's error.
  virtual void run(const Job& job, Observation& observation) = 0;
};

}  // namespace litmus::harness
