#include "harness/execute/interpreter/explore.h"

#include "harness/execute/interpreter/search/search.h"

namespace litmus::interpreter {

Exploration explore(const agx::Launch& launch, std::span<const agx::Address> watched,
                    Reductions reductions) {
  Environment environment(launch);
  if (auto fault = run_preamble(environment)) return {.fault = std::move(fault)};
  return Search(environment, watched, reductions, Order::depth_first).run();
}

Trace trace_to(const agx::Launch& launch, std::span<const agx::Address> watched,
               const Outcome& outcome) {
  Environment environment(launch);
  if (run_preamble(environment)) return {};
  Search search(environment, watched, Reductions::on, Order::breadth_first);
  search.run();
  Trace trace = search.trace_to(outcome);
  if (!trace.empty()) return trace;
  // A fault ends a search, and in this order it may have come before the outcome did.
  Search deep(environment, watched, Reductions::on, Order::depth_first);
  deep.run();
  return deep.trace_to(outcome);
}

}  // namespace litmus::interpreter
