// Finds, among the states seen, one that differs from a given state only in that less is known.
// Knowledge only takes choices away, so all that can follow the given state can follow that one.
// A spin that is more than a futile turn makes many such states, one for each thing it might learn.
#pragma once

#include <optional>

#include "harness/execute/interpreter/search/state_set.h"

namespace litmus::interpreter {

class WeakerStates {
 public:
  std::optional<StateId> find(const State& state);
  // The state that was last looked for, in vain.
  void add(StateId id);
  std::size_t size_in_bytes() const;

 private:
  // Each position that is not 0, below its place among all that the state holds. In order.
  using Knowledge = std::vector<std::uint32_t>;

  struct Member {
    StateId id = 0;
    Knowledge knowledge;
  };

  StateSet outlines_;                         // states with nothing known
  std::vector<std::vector<Member>> members_;  // by outline; none knows all that another does
  std::size_t member_bytes_ = 0;

  // Of the state that was last looked for.
  State outline_;
  StateId outline_id_ = 0;
  Knowledge knowledge_;
};

}  // namespace litmus::interpreter
