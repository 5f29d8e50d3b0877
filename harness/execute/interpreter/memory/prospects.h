// What the groups may still do to a shared word, going by the uses that the word table knows.
#pragma once

#include "harness/execute/interpreter/memory/state.h"

namespace litmus::interpreter {

class Prospects {
 public:
  Prospects(const Grid& grid, const Paths& paths, const WordTable& words)
      : grid_(grid), paths_(paths), words_(words) {}

  // Its group may yet issue such an access.
  bool is_to_come(const State& state, const Use& use) const {
    const GroupState& user = state.groups[use.group];
    if (user.stopped()) return false;
    const GroupEvent& event = paths_[user.at];
    return event.offset <= use.until && words_.merged(use.group, event.phase) <= use.phase;
  }

  // Another group may issue it while `group`, which has not stopped, stays where it is. So their
  // threadgroup, if they share one, passes no execution barrier.
  bool can_overtake(const State& state, const Use& use, unsigned group) const {
    if (use.group == group || !is_to_come(state, use)) return false;
    if (!grid_.are_siblings(use.group, group)) return true;
    const GroupEvent& event = paths_[state.groups[use.group].at];
    return event.kind != GroupEvent::Kind::execution_barrier &&
           words_.merged(group, use.phase) == words_.merged(group, event.phase);
  }

 private:
  const Grid& grid_;
  const Paths& paths_;
  const WordTable& words_;
};

}  // namespace litmus::interpreter
