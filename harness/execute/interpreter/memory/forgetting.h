// Clears from a state what can affect no access to come, so that more states are equal.
#pragma once

#include "harness/execute/interpreter/memory/prospects.h"
#include "harness/execute/interpreter/memory/views.h"

namespace litmus::interpreter {

class Forgetting {
 public:
  Forgetting(const Grid& grid, const Paths& paths, const WordTable& words, const Views& views)
      : grid_(grid), paths_(paths), words_(words), views_(views), prospects_(grid, paths, words) {}

  void apply(State& state);

 private:
  // Of one group, and the word in hand.
  struct Outlook {
    bool is_running = false;
    bool uses_word = false;
    FenceScope fence_first = FenceScope::none;  // before its next access to any shared word
  };

  Position forget_views(State& state, const Word& word);
  Position forget_views(State& state, const Word& word, unsigned first_group) const;
  void forget_accesses(State& state) const;
  void forget_writes(State& state);

  const Grid& grid_;
  const Paths& paths_;
  const WordTable& words_;
  const Views& views_;
  Prospects prospects_;
  std::vector<Outlook> outlooks_;  // by group
  std::vector<Position> oldest_;   // by column: the first write that can still be read or followed
};

}  // namespace litmus::interpreter
