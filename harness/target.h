// Where a test runs. A target reports what it saw and never learns what is allowed.
#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generators/shader/emit.h"
#include "harness/agx_compiler.h"
#include "harness/target_info.h"
#include "litmus/test.h"

namespace litmus::harness {

struct Job {
  const Test& runnable;
  std::span<const Variable> observed;
  generators::Route route = generators::Route::spirv;
  // Applied to each module before a compiler sees it; empty without --through.
  std::function<void(generators::Dispatch&)> rewrite;
  // If given, called in place of the target's own compiler, to watch that compiler at work.
  std::function<Compiled(const generators::Dispatch&)> compile;
};

struct BrokenCode {
  std::string what;
  bool never_ends = false;
  std::vector<std::string> trace;
};

struct MachineCode {
  std::uint64_t hash = 0;
  std::uint32_t barriers = 0;
  std::uint32_t waits = 0;
};

struct Observation {
  std::map<State, std::uint64_t> histogram;
  bool exhaustive = false;  // every execution was seen, not a sample
  std::optional<BrokenCode> broken;
  std::optional<MachineCode> code;
  // How a state of the histogram was reached; empty where the target cannot say.
  std::function<std::vector<std::string>(const State&)> trace_to;
};

// Called from every job's thread at once.
class Target {
 public:
  virtual ~Target() = default;

  virtual const TargetInfo& info() const = 0;
  // Null for a device.
  virtual const AgxCompiler* compiler() const { return nullptr; }

  // generators::Unsupported is a skip; any other exception is this test's error.
  virtual Observation run(const Job& job) = 0;
};

}  // namespace litmus::harness
