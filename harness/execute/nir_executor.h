// The memory model in place of a machine, for a driver of which there is only NIR.
#pragma once

#include <string_view>

#include "harness/execute/executor.h"
#include "harness/nir/lower/lower_shader.h"

namespace litmus::harness {

class NirExecutor final : public Executor {
 public:
  Result<Observation> execute(const Module& module, const Compiled& compiled) override;
};

// Every final state that the model allows the text, once each, and its first fault. A text that
// cannot be read or judged is a finding of the stage `compile`, and never `unsupported`.
Result<Observation> observe_nir(std::string_view text, nir::Form form, const nir::Machine& machine,
                                const Module& module);

}  // namespace litmus::harness
