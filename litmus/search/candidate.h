#pragma once

#include <optional>
#include <vector>

#include "litmus/model/execution.h"
#include "litmus/search/threads.h"

namespace litmus::model {

// An execution in the making.
struct Candidate {
  const Program* program = nullptr;
  Threads threads;
  Terms terms;
  Execution execution;
  // For each read that has no source, the first event that it has not yet turned down.
  std::vector<EventId> first_unoffered;
  bool may_synchronize_anew = false;  // by the last choice
  std::size_t pair_count = 0;  // of accesses to one location, which the cost of a check grows with

  // Every term that a probe may end as.
  void observed_terms(std::vector<Term>& observed) const;

  // Nothing until every way of finishing the execution gives the same value.
  std::optional<Value> final_value(const Probe& probe) const;

  // Of a finished execution: every value that the location may end with.
  void final_values(LocationId location, std::vector<Value>& values) const;
};

}  // namespace litmus::model
