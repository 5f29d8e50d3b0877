#include "harness/execute/interpreter/explore.h"

#include "harness/execute/interpreter/search/search.h"

namespace litmus::interpreter {

Exploration explore(const agx::Launch& launch, std::span<const agx::Address> watched,
                    Reductions reductions) {
  Environment environment(launch);
  if (auto fault = run_preamble(environment)) return {.fault = std::move(fault)};
  if (reductions == Reductions::on) {
    Exploration found = Search(environment, watched, reductions, Order::depth_first).run();
    if (!found.fault || found.fault->kind != Finding::Kind::hang) return found;
    reductions = Reductions::keeping_spins;
  }
  return Search(environment, watched, reductions, Order::depth_first).run();
}

Trace trace_to(const agx::Launch& launch, std::span<const agx::Address> watched,
               const Outcome& outcome) {
  Environment environment(launch);
  if (run_preamble(environment)) return {};
  // A fault ends a search, and breadth first it may come before the outcome does.
  for (const Order order : {Order::breadth_first, Order::depth_first}) {
    environment.work = {};
    Search search(environment, watched, Reductions::on, order);
    search.run();
    if (Trace trace = search.trace_to(outcome); !trace.empty()) return trace;
  }
  return {};
}

}  // namespace litmus::interpreter
