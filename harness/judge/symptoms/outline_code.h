// The outlines of what comes out of a tool or a compiler. Each has one for every source.
#pragma once

#include <span>

#include "harness/compile/compiler.h"
#include "harness/judge/symptoms/outline.h"
#include "litmus/operational/workload.h"

namespace litmus::symptoms {

// Of SPIR-V or NIR, as the model has lowered it.
std::vector<Outline> outlines_of(const operational::Workload& code,
                                 std::span<const Source> sources);

// Of the last NIR of a driver, as its back end takes it.
std::vector<Outline> outlines_of(const harness::NirText& code, const generators::Dispatch& dispatch,
                                 std::span<const Source> sources);

// Of the bundled front end's output, which alone reads fragment shaders and kernels.
std::vector<Outline> outlines_of(const compiler::Shader& code, const generators::Dispatch& dispatch,
                                 std::span<const Source> sources);

// Of machine code.
std::vector<Outline> outlines_of(const harness::Executable& code, std::span<const Source> sources);

struct Followed {
  std::vector<std::pair<Action, std::uint64_t>> actions;  // each with its address
  bool is_cut = false;
};

// One invocation by itself, down both ways of every branch that depends on memory.
Followed follow(const operational::Workload& code, Invocation invocation);

}  // namespace litmus::symptoms
