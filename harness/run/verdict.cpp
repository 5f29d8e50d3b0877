#include "harness/run/verdict.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/text.h"

namespace litmus::harness {
namespace {

using results::Sighting;
using results::Status;
using results::TestResult;

// States that fail the filter are left out of the report, unless one is forbidden or there are no
// others.
void record_states(const Prediction& prediction, const Observation& observation,
                   TestResult& result) {
  const auto is_listed = [&](const auto& entry) { return prediction.passes_filter(entry.first); };
  const bool lists_all =
      prediction.judges_every_execution() && std::ranges::none_of(observation.histogram, is_listed);
  if (lists_all) result.allowed = prediction.allowed();
  result.observed.emplace();
  for (const auto& entry : observation.histogram) {
    const bool forbidden = prediction.forbids(entry.first);
    if (lists_all || forbidden || is_listed(entry)) {
      result.observed->push_back({entry.first, entry.second, forbidden});
    }
  }
}

const Sighting* first_forbidden(const TestResult& result) {
  const auto found = std::ranges::find(*result.observed, true, &Sighting::forbidden);
  return found == result.observed->end() ? nullptr : &*found;
}

bool is_broken(const Prediction& prediction, const Observation& observation) {
  if (!observation.broken) return false;
  return !observation.broken->never_ends || !prediction.may_hang();
}

std::optional<std::string> failure(const Prediction& prediction, const Observation& observation,
                                   const Audit& audit, const TestResult& result) {
  if (const Sighting* seen = first_forbidden(result)) {
    const auto others = std::ranges::count(*result.observed, true, &Sighting::forbidden) - 1;
    return "forbidden outcome " + results::describe_state(result.variables, seen->state) +
           (others == 0 ? "" : fmt::format(", and {} more", others));
  }
  if (is_broken(prediction, observation)) return "broken code: " + observation.broken->what;
  if (const auto& finding = audit.finding()) {
    const auto& state = finding->violation.state;
    return fmt::format("the model finds in {} {}{}", finding->where, finding->violation.what,
                       state ? ", " + results::describe_state(result.variables, *state) : "");
  }
  return std::nullopt;
}

std::optional<std::string> nothing_learned(const Test& test, const Prediction& prediction,
                                           const Observation& observation, bool filter_can_pass) {
  if (observation.histogram.empty()) return "no execution ran to its end";
  // A Khronos test may assume the very outcome that is forbidden; not seeing it is the point.
  if (!filter_can_pass && test.expectations.empty()) {
    return "no execution that the model allows passes the filter";
  }
  const bool filter_passed = std::ranges::any_of(observation.histogram, [&](const auto& entry) {
    return prediction.passes_filter(entry.first);
  });
  if (prediction.is_guarded() && filter_can_pass && !filter_passed) {
    return "no execution passed the filter, so the guarded path never ran";
  }
  return std::nullopt;
}

}  // namespace

bool shows_failure(const Prediction& prediction, const Observation& observation,
                   const Audit& audit) {
  const auto is_forbidden = [&](const auto& entry) { return prediction.forbids(entry.first); };
  return audit.finding() || std::ranges::any_of(observation.histogram, is_forbidden) ||
         is_broken(prediction, observation);
}

void record_verdict(const Test& test, const Prediction& prediction, const Observation& observation,
                    const Audit& audit, TestResult& result) {
  const bool filter_can_pass = !result.allowed.empty();
  record_states(prediction, observation, result);
  result.discarded = observation.discarded;
  if (const auto& code = observation.code) result.code = {code->hash, code->barriers, code->waits};
  if (const auto why = failure(prediction, observation, audit, result)) {
    result.status = Status::fail;
    result.reason = *why;
  } else if (audit.gap()) {
    result.status = Status::error;
    result.reason = *audit.gap();
  } else if (const auto gap = nothing_learned(test, prediction, observation, filter_can_pass)) {
    result.status = Status::inconclusive;
    result.reason = *gap;
  } else {
    // make_runnable notes there what it changed, such as a storage class.
    const std::vector<std::string>& comments = prediction.runnable().comments;
    result.status = Status::pass;
    result.reason =
        fmt::to_string(fmt::join(comments.begin() + test.comments.size(), comments.end(), "; "));
  }
}

results::Graph graph_of(const Explanation& explanation) {
  results::Graph graph{.reasons = explanation.reasons};
  for (const auto& [label, thread, instruction, effect] : explanation.events) {
    graph.events.push_back({thread, fmt::format("{}: {}", label, instruction), effect});
  }
  for (const auto& [from, to, relation, is_marked] : explanation.edges) {
    graph.edges.push_back({from, to, std::string(name_of(relation)), is_marked});
  }
  return graph;
}

void record_evidence(const Prediction& prediction, const Observation& observation,
                     const Audit& audit, TestResult& result) {
  // The verdict and the other parts stand even if the search for one part is cut off.
  const auto gather = [&](const char* part, const auto& search) {
    try {
      search();
    } catch (const std::exception& error) {
      result.trace.push_back(fmt::format("(no {}: {})", part, error.what()));
    }
  };
  const auto record_trace = [&](Trace trace) {
    result.role_order = trace.role_order;
    result.trace = std::move(trace.steps);
  };
  std::optional<State> forbidden;
  if (const auto& finding = audit.finding()) {
    forbidden = finding->violation.state;
    result.role_order = finding->role_order;
  }
  if (const Sighting* seen = first_forbidden(result)) {
    forbidden = seen->state;
    if (observation.trace_to)
      gather("trace", [&] { record_trace(observation.trace_to(seen->state)); });
  } else if (is_broken(prediction, observation)) {
    record_trace(observation.broken->trace);
  }
  gather("blame", [&] { result.blame = audit.blame(); });
  if (!forbidden) return;
  gather("cycle", [&] {
    const auto why = explain_state(prediction.runnable(), prediction.observed(), *forbidden,
                                   prediction.options());
    if (why) result.graph = graph_of(*why);
  });
}

}  // namespace litmus::harness
