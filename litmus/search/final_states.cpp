#include "litmus/search/final_states.h"

#include <fmt/core.h>

namespace litmus::model {
namespace {

std::size_t size_of(const Predicate& predicate) {
  std::size_t size = 1;
  for (const Predicate& operand : predicate.operands) size += size_of(operand);
  return size;
}

}  // namespace

void FinalStates::look_at(const Candidate& candidate) {
  const std::vector<Probe>& probes = candidate.program->probes;
  values_.resize(probes.size());
  for (std::size_t i = 0; i < probes.size(); ++i) values_[i] = candidate.final_value(probes[i]);
  count_steps(probes.size() / 4);
}

std::optional<bool> FinalStates::decide(const Predicate& predicate) {
  count_steps(size_of(predicate) * (1 + variables_.size() / 64));
  return litmus::decide(predicate, variables_, values_);
}

bool FinalStates::can_pass(const Candidate& finished, const Predicate* filter) {
  bool passes = false;
  for_each(finished, [&] { return !passes && may_hold(filter); }, [&] { passes = true; });
  return passes;
}

void FinalStates::count_steps(std::size_t steps) {
  steps_ += steps;
  if (steps_ > limits::search_steps) {
    throw LimitExceeded(
        fmt::format("the final states take more than {} steps to judge", limits::search_steps));
  }
}

}  // namespace litmus::model
