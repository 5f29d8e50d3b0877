#include "harness/reduce/failure.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <sstream>

#include "harness/pipeline.h"
#include "harness/reduce/modules.h"
#include "litmus/format/format.h"
#include "litmus/shrink.h"
#include "litmus/variables.h"
#include "results/digest.h"
#include "results/line_diff.h"

namespace litmus::harness {
namespace {

using results::Status;
using results::TestResult;

constexpr unsigned runs_to_find_a_failure = 10;
// A run with this many forbidden outcomes is no fluke.
constexpr std::uint64_t sure_sightings = 20;

std::optional<Failure::OfTool> tool_failure_in(const Target& target, const Test& test) {
  const ModelOptions options = target.model_options();
  const Result<Plan> plan = predict(test, options).and_then([&](Prediction prediction) {
    return make_plan(test, std::move(prediction), options);
  });
  if (!plan || !emit_one(plan->runnable, plan->observed, target.route, 1)) return std::nullopt;
  std::vector<Module> modules;
  try {
    // One instance makes the better report, so it goes first.
    modules = modules_in(std::nullopt, *plan, target);
    if (const std::optional<Frame> frame = target.executor->frame())
      std::ranges::move(modules_in(frame, *plan, target), std::back_inserter(modules));
  } catch (const std::runtime_error&) {
    if (modules.empty()) return std::nullopt;
  }
  for (Module& module : modules) {
    try {
      (*target.tool)(module.dispatch.spirv);
    } catch (const process::ToolError& error) {
      return Failure::OfTool{error, std::move(module)};
    }
  }
  return std::nullopt;
}

// Ids, line numbers, addresses and temporary paths change with the module.
std::string without_particulars(std::string_view line) {
  std::istringstream words{std::string(line)};
  std::string kept;
  for (std::string word; words >> word;) {
    if (word.find_first_of("0123456789%/") == std::string::npos) kept += word + ' ';
  }
  return kept;
}

bool tells_of_an_error(std::string_view line) {
  std::string lower(line);
  std::ranges::transform(lower, lower.begin(), [](unsigned char c) { return std::tolower(c); });
  return std::ranges::any_of(
      std::array{"error", "assert", "panic", "fatal", "exception", "threw"},
      [&](const char* word) { return lower.find(word) != std::string::npos; });
}

std::string signature_of(const process::ToolError& error) {
  if (!error.complaint.empty())
    return without_particulars(results::split_lines(error.complaint)[0]);
  return error.fault + ' ' + without_particulars(telling_line(error.printed));
}

Failure reduce_for_tool(const Target& target, Failure failure) {
  const std::string signature = signature_of(failure.of_tool->error);
  shrink(failure.test, [&](const Test& candidate) {
    std::optional<Failure::OfTool> found = tool_failure_in(target, candidate);
    if (!found || signature_of(found->error) != signature) return false;
    failure.test = candidate;
    failure.of_tool = std::move(found);
    return true;
  });
  failure.result.reason = failure.of_tool->error.what();
  return failure;
}

// Whether another run would be all but sure to fail too.
bool is_no_fluke(const Target& target, const TestResult& failed) {
  std::uint64_t sightings = 0;
  for (const results::Sighting& seen : *failed.observed)
    sightings += seen.forbidden ? seen.count : 0;
  // With no sighting, it was the model that found the fault.
  return !target.executor->frame() || sightings == 0 || sightings >= sure_sightings;
}

// A cut that leaves the failure too rare to see twice would make a useless report.
std::optional<TestResult> repeatable_failure(const Target& target, const Test& test,
                                             unsigned runs) {
  unsigned failed = 0;
  for (unsigned run = 0; run < runs + failed; ++run) {
    TestResult result = run_test(
        target, {test},
        target.compiler && !target.executor->frame() ? Evidence::leave_out : Evidence::gather);
    if (result.status == Status::fail) {
      if (++failed == 2 || is_no_fluke(target, result)) return result;
    } else if (result.status != Status::pass && result.status != Status::inconclusive) {
      break;
    }
  }
  return std::nullopt;
}

}  // namespace

std::string_view telling_line(std::string_view printed) {
  const std::vector<std::string_view> lines = results::split_lines(printed);
  const auto telling = std::ranges::find_if(lines, tells_of_an_error);
  if (telling != lines.end()) return *telling;
  return lines.empty() ? "" : lines.back();
}

Failure look_for_failure(const Target& target, const Test& test) {
  Failure failure{test};
  const unsigned runs = target.executor->frame() ? runs_to_find_a_failure : 1;
  for (unsigned run = 0; run < runs; ++run) {
    failure.result = run_test(target, {test});
    const Status status = failure.result.status;
    if (status != Status::pass && status != Status::inconclusive) break;
  }
  if (!target.tool || failure.result.status != Status::error) return failure;
  failure.of_tool = tool_failure_in(target, test);
  // The shell's own, for a command that it cannot find or start.
  for (const char* fault : {"exited with status 126", "exited with status 127"}) {
    if (failure.of_tool && failure.of_tool->error.fault == fault) failure.of_tool.reset();
  }
  return failure;
}

Failure reduce(const Target& target, Failure failure) {
  if (failure.of_tool) return reduce_for_tool(target, std::move(failure));
  const bool is_sampled = target.executor->frame().has_value();
  shrink(failure.test, [&](const Test& candidate) {
    const unsigned runs = !is_sampled ? 1 : is_no_fluke(target, failure.result) ? 2 : 5;
    std::optional<TestResult> result = repeatable_failure(target, candidate, runs);
    if (!result) return false;
    failure = {candidate, *std::move(result)};
    return true;
  });
  // A device may not fail again, so its evidence is that of the very run that was accepted.
  if (target.compiler && !is_sampled)
    failure.result = run_test(target, {failure.test}, Evidence::with_mesa_blame);
  return failure;
}

Failure as_reported(Failure reduced) {
  constexpr std::string_view prefix = "shrunk-";
  constexpr std::size_t longest_family = 32;
  Test& test = reduced.test;
  const auto& sightings = *reduced.result.observed;
  const auto seen = std::ranges::find(sightings, true, &results::Sighting::forbidden);
  if (seen != sightings.end() && !seen->state.empty()) {
    std::vector<Predicate> values;
    for (const Variable& variable : observed_variables(test))
      values.push_back(equals(variable, seen->state[values.size()]));
    test.listed.clear();
    test.condition = Condition{Quantifier::exists, all_of(std::move(values))};
  }

  const std::string original = std::exchange(test.name, "test");
  std::string_view family = original;
  if (family.starts_with(prefix)) family.remove_prefix(prefix.size());
  const auto end = std::ranges::find_if(
      family, [](unsigned char c) { return std::isalnum(c) == 0 && c != '_'; });
  family = family.substr(0, std::min<std::size_t>(end - family.begin(), longest_family));
  test.comments.clear();  // they describe a program that is gone
  test.name =
      fmt::format("{}{}-{:.6}", prefix, family, results::Digest().add(write_litmus(test)).hex());
  test.comments = {"Cut down from " + original};
  reduced.result.name = test.name;
  return reduced;
}

}  // namespace litmus::harness
