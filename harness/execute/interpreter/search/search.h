// Visits every state that the scheduler can reach.
#pragma once

#include <map>
#include <random>

#include "harness/execute/interpreter/search/scheduler.h"
#include "harness/execute/interpreter/search/spins.h"
#include "harness/execute/interpreter/search/weaker_states.h"

namespace litmus::interpreter {

// Depth first learns sooner which words are shared. Breadth first finds the shortest traces.
enum class Order : std::uint8_t { depth_first, breadth_first };

class Search {
 public:
  Search(Environment& environment, std::span<const agx::Address> watched, Reductions reductions,
         Order order);

  Exploration run();

  // After `run`.
  Trace trace_to(const Outcome& outcome);

 private:
  // How a state was first reached. The initial state has no parent.
  struct Link {
    std::optional<StateId> parent;
    Step step;
  };

  void attempt();
  void scout(std::size_t steps);
  void spend_on_steps(std::size_t steps) const;
  void expand(StateId id);
  std::optional<StateId> visit(const State& state, const Link& link);
  void check_size() const;
  Trace replay(Link link);
  Finding describe(const Spin& spin);

  Machine machine_;
  Scheduler scheduler_;
  Order order_;
  bool looks_for_weaker_states_;
  std::vector<WordId> watched_;
  std::minstd_rand random_;

  StateSet states_;
  WeakerStates weaker_states_;
  std::vector<Link> links_;  // by state
  std::vector<StateId> stack_;
  SpinFinder spins_;
  std::map<Outcome, Link> outcomes_;
  std::optional<Finding> fault_;
  Link fault_link_;

  // Reused, so that a step allocates nothing.
  State current_;
  State next_;
  Choices choices_;
  Outcome outcome_;
};

}  // namespace litmus::interpreter
