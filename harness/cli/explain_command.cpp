#include <fmt/format.h>

#include "generators/suite/shaders.h"
#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/explanation.h"
#include "harness/cli/progress.h"
#include "harness/pipeline.h"
#include "harness/script/answer/answer.h"
#include "harness/script/answer/faults.h"
#include "harness/script_case.h"
#include "litmus/format/format.h"
#include "litmus/variables.h"
#include "results/claims.h"
#include "results/graph_dot.h"
#include "results/output_file.h"
#include "results/test_text.h"
#include "results/text.h"

namespace litmus::cli {
namespace {

struct Explained {
  results::TestResult result;
  Account account;
};

std::optional<TitledGraph> race_of_shader(const script::Script& script, bool chains) {
  const Result<script::Answer> answer = script::answer(script, {.chains = chains});
  if (!answer || !answer->outcomes.race) return std::nullopt;
  results::Graph graph = script::race_graph({script, answer->lowered}, *answer->outcomes.race);
  return TitledGraph{graph.reasons.front(), std::move(graph)};
}

Explained explain_script(const harness::Case& given, const ExplainOptions& options) {
  // An unreadable file outranks a target that cannot be loaded.
  const script::Script script = given.read_script();
  if (!options.outcome.empty()) {
    throw harness::UsageError(
        "--outcome is for a litmus test; in a shader, ask with a comment such as "
        "`// @Output: exists (...)`, or with an EXPECT in Amber");
  }
  const harness::Target target = harness::open_target(options.target);
  Progress progress(0);
  auto [result, answer] = run_script_case(
      target, given, {.progress = progress.of_search(given.handle), .detail = script::Detail::full},
      harness::Evidence::with_mesa_blame);
  progress.clear();
  Account account;
  if (given.is_generated_shader())
    account.text = generators::generate_shader(given.handle).value().amber + '\n';
  const std::string evidence = describe_evidence(result);
  account.text += answer + results::printable(fmt::format(
                               "With {}:\n{}\n{}{}", describe_target(target.environment),
                               describe_verdict(result), evidence.empty() ? "" : "\n", evidence));
  if (!options.dot.empty() && result.status == results::Status::racy)
    account.drawing = race_of_shader(script, target.environment.chains);
  return {std::move(result), std::move(account)};
}

Predicate read_outcome(const Test& test, const std::string& text) try {
  return parse_outcome(test, text, "--outcome");
} catch (const ParseError& error) {
  Test unasked = test;
  unasked.condition.reset();
  std::vector<std::string> names;
  for (const Variable& variable : observed_variables(unasked))
    names.push_back(name_of(test, variable));
  throw ParseError(
      fmt::format("{}\nAn outcome gives final values, as in 'P1:r0=1 x=0'. This test has {}.",
                  error.what(), fmt::join(names, ", ")));
}

Explained explain_test(const harness::Case& given, const ExplainOptions& options) {
  const Test test = given.load().test;
  std::optional<Predicate> outcome;
  if (!options.outcome.empty()) outcome = read_outcome(test, options.outcome);
  const harness::Target target = harness::open_target(options.target);
  results::TestResult result = run_case(target, given, harness::Evidence::with_mesa_blame);
  Account account = account_of(test, result, target.environment, outcome);
  account.text.insert(0, results::printable(write_litmus(test)) + '\n');
  if (options.asserts) {
    results::assert_claims(result);
    account.text += results::printable("\nWith --assert:\n" + describe_verdict(result) + '\n');
  }
  return {std::move(result), std::move(account)};
}

}  // namespace

results::ExitStatus explain_command(const ExplainOptions& options) {
  const harness::Case given = harness::Case::named(options.test, options.launch);
  harness::require_use_for(options.launch, {&given, 1});
  std::optional<results::OutputFile> dot;
  if (!options.dot.empty()) dot.emplace(options.dot);

  const auto [result, account] =
      given.read_script ? explain_script(given, options) : explain_test(given, options);
  say(results::is_standard_output(options.dot) ? stderr : stdout, account.text);
  results::Summary summary;
  summary.add(result);
  const results::ExitStatus status = summary.exit_status_of_check();
  if (!dot) return status;
  if (account.drawing) {
    auto [title, graph] = *account.drawing;
    // There is no execution to draw, and the picture must say why.
    if (graph.events.empty()) title += fmt::format(":\n{}", fmt::join(graph.reasons, "\n"));
    dot->commit(results::to_dot(graph, title));
    return status;
  }
  const char* const hint = given.read_script ? " A shader has one only for a race."
                           : result.fails() && options.outcome.empty()
                               ? " --outcome asks for that of an outcome."
                               : "";
  complain(fmt::format("litmus: --dot wrote nothing, since this result has no graph.{}", hint));
  return status == results::ExitStatus::success ? results::ExitStatus::no_answer : status;
}

}  // namespace litmus::cli
