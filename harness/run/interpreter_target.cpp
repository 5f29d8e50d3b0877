#include "harness/run/interpreter_target.h"

#include "compiler/agx/encoding.h"
#include "harness/interpreter/explore.h"
#include "results/text.h"

namespace litmus::harness {
namespace {

void add_code(const agx::Launch& launch, results::Digest& digest, MachineCode& code) {
  for (const std::vector<std::uint8_t>* program : {&launch.main, &launch.preamble}) {
    digest.add({reinterpret_cast<const char*>(program->data()), program->size()});
  }
  const agx::OrderingCounts counts = agx::count_ordering(launch.main);
  code = {digest.value(), code.barriers + counts.barriers, code.waits + counts.waits};
}

// A spin that never ends may be the test's own doing, so any other fault says more.
void add_fault(interpreter::Fault fault, std::optional<BrokenCode>& broken) {
  if (broken && (!broken->never_ends || fault.never_ends)) return;
  broken = BrokenCode{std::move(fault.what), fault.never_ends, std::move(fault.trace)};
}

}  // namespace

Observation InterpreterTarget::run(const Job& job) {
  Observation observation{.exhaustive = true, .code = MachineCode{}};
  results::Digest digest;
  std::map<State, std::shared_ptr<const Compiled>> reached_by;
  for (const generators::RoleOrder& order : generators::role_orders(job.runnable)) {
    generators::Dispatch dispatch = emit_dispatch(job.runnable, job.observed, order, job.route);
    if (job.rewrite) job.rewrite(dispatch);
    const auto compiled = std::make_shared<const Compiled>(
        job.compile ? job.compile(dispatch) : compiler_->compile(dispatch));
    add_code(compiled->launch, digest, *observation.code);

    interpreter::Exploration exploration = interpreter::explore(compiled->launch, compiled->probes);
    for (const interpreter::Outcome& outcome : exploration.outcomes) {
      const State state(outcome.begin(), outcome.end());
      ++observation.histogram[state];
      reached_by.try_emplace(state, compiled);
    }
    if (exploration.fault) add_fault(*std::move(exploration.fault), observation.broken);
  }
  observation.trace_to = [reached_by = std::move(reached_by)](const State& state) {
    const Compiled& compiled = *reached_by.at(state);
    return interpreter::trace_to(compiled.launch, compiled.probes, {state.begin(), state.end()});
  };
  return observation;
}

}  // namespace litmus::harness
