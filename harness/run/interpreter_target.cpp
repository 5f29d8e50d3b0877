#include "harness/run/interpreter_target.h"

#include <fmt/core.h>

#include "compiler/agx/encoding.h"
#include "harness/interpreter/explore.h"
#include "litmus/limits.h"
#include "results/digest.h"
#include "results/traits.h"

namespace litmus::harness {
namespace {

void add_code(const agx::Launch& launch, results::Digest& digest, MachineCode& code) {
  for (const std::vector<std::uint8_t>* program : {&launch.main, &launch.preamble}) {
    digest.add({reinterpret_cast<const char*>(program->data()), program->size()});
  }
  const agx::OrderingCounts counts = agx::count_ordering(launch.main);
  code = {digest.hex(), code.barriers + counts.barriers, code.waits + counts.waits};
}

// A spin that never ends may be the test's own doing, so any other fault says more.
void add_fault(interpreter::Fault fault, std::uint32_t role_order,
               std::optional<BrokenCode>& broken) {
  if (broken && (!broken->never_ends || fault.never_ends)) return;
  broken =
      BrokenCode{std::move(fault.what), fault.never_ends, {role_order, std::move(fault.trace)}};
}

// Each order is compiled and searched on its own.
void refuse_too_many(std::size_t orders, const Test& test) {
  constexpr std::size_t most = 100'000;
  const std::size_t instructions = results::instruction_count(test);
  if (orders * instructions <= most) return;
  throw LimitExceeded(
      fmt::format("{} orders of the roles times {} instructions is more than {}; put fewer threads "
                  "in one subgroup",
                  orders, instructions, most));
}

struct OrderedCode {
  std::uint32_t role_order = 1;
  Compiled compiled;
};

}  // namespace

void InterpreterTarget::run(const Job& job, Observation& observation) {
  const std::vector<generators::RoleOrder> orders = generators::role_orders(job.runnable);
  refuse_too_many(orders.size(), job.runnable);
  const auto reached_by = std::make_shared<std::map<State, std::shared_ptr<const OrderedCode>>>();
  observation.exhaustive = true;
  observation.trace_to = [reached_by](const State& state) {
    const auto& [role_order, compiled] = *reached_by->at(state);
    return Trace{role_order, interpreter::trace_to(compiled.launch, compiled.probes,
                                                   {state.begin(), state.end()})};
  };
  results::Digest digest;
  MachineCode totals;
  std::uint32_t role_order = 0;
  for (const generators::RoleOrder& order : orders) {
    generators::Dispatch dispatch = emit_dispatch(job.runnable, job.observed, order, job.route);
    job.rewrite(dispatch);
    const auto code = std::make_shared<const OrderedCode>(OrderedCode{
        ++role_order, job.compile ? job.compile(dispatch) : compiler_->compile(dispatch)});
    const auto& [launch, probes] = code->compiled;
    add_code(launch, digest, totals);

    interpreter::Exploration exploration = interpreter::explore(launch, probes);
    for (const interpreter::Outcome& outcome : exploration.outcomes) {
      const State state(outcome.begin(), outcome.end());
      ++observation.histogram[state];
      reached_by->try_emplace(state, code);
    }
    if (exploration.fault) add_fault(*std::move(exploration.fault), role_order, observation.broken);
  }
  observation.code = std::move(totals);
}

}  // namespace litmus::harness
