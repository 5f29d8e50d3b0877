#pragma once

#include <optional>

#include "litmus/operational/explore.h"

namespace litmus::operational {

// A program of the axiomatic search, as one dispatch.
struct ProgramWorkload {
  Workload workload;
  std::vector<Watch> probes;
  std::vector<ThreadId> threads;  // by invocation
};

// Nothing for what a compute shader under Vulkan's model cannot be: OpenCL, several queue families,
// the host's operations, or a control barrier that is not one of a whole workgroup.
std::optional<ProgramWorkload> to_workload(const model::Program& program);

}  // namespace litmus::operational
