// The states seen so far, each packed into a run of bytes and kept whole: no hash is trusted.
#pragma once

#include <string>
#include <unordered_map>
#include <vector>

#include "harness/execute/interpreter/memory/state.h"

namespace litmus::interpreter {

// Numbered in the order in which they were found.
using StateId = std::uint32_t;

class StateSet {
 public:
  // Its id, and whether it is new. Throws CutOff past the limits on states and their bytes.
  std::pair<StateId, bool> insert(const State& state);
  void read(StateId id, State& state) const;
  std::size_t size() const { return packed_.size(); }

 private:
  std::string scratch_;
  std::unordered_map<std::string, StateId> ids_;
  std::vector<const char*> packed_;  // the keys of `ids_`, by id
  std::size_t bytes_ = 0;
};

}  // namespace litmus::interpreter
