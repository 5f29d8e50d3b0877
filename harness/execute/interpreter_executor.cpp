#include "harness/execute/interpreter_executor.h"

#include "generators/shader/values.h"
#include "harness/execute/interpreter/explore.h"

namespace litmus::harness {

Result<Observation> InterpreterExecutor::execute(const Module& module,
                                                 const Compiled& compiled) try {
  const Executable& code = compiled.code.value();
  auto [outcomes, fault, states] = interpreter::explore(code.launch, code.probes);
  Observation observation{.fault = std::move(fault)};
  for (const interpreter::Outcome& each : outcomes)
    observation
        .histogram[generators::values_in({each.begin(), each.end()}, module.dispatch.probes)] = 1;
  return observation;
} catch (const interpreter::CutOff& limit) {
  return tl::unexpected<Finding>({Finding::Kind::limit, Finding::Stage::execute, limit.what()});
}

Trace InterpreterExecutor::trace_to(const Executable& code, const State& state) const {
  return interpreter::trace_to(code.launch, code.probes, {state.begin(), state.end()});
}

}  // namespace litmus::harness
