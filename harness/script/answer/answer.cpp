#include "harness/script/answer/answer.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/script/answer/claims.h"
#include "harness/script/answer/endings.h"
#include "harness/script/answer/faults.h"
#include "harness/script/answer/launch.h"
#include "harness/script/answer/quotes.h"
#include "harness/script/answer/unreached.h"
#include "harness/script/lower/unsupported.h"
#include "results/text.h"

namespace litmus::script {
namespace {

constexpr Finding::Stage modelling = Finding::Stage::plan;
constexpr std::size_t longest_claim = 100;

// Of claims that hold, of those that do not, and of the values in each buffer.
std::size_t most_lines(Detail detail) { return detail == Detail::brief ? 16 : 1000; }

tl::unexpected<Finding> past_limit(const Script& script, const LimitExceeded& limit) {
  return tl::unexpected<Finding>({Finding::Kind::limit, modelling,
                                  fmt::format("{}; {}", limit.what(), how_to_launch_less(script))});
}

tl::unexpected<Finding> nothing_checked(const std::string& cause) {
  return tl::unexpected<Finding>(
      {Finding::Kind::no_answer, modelling, cause + ", so nothing was checked"});
}

Result<Lowered> lower_within_limits(const Script& script, Laps laps) {
  try {
    return lower_script(script, laps);
  } catch (const lowering::TooLarge& limit) {
    return tl::unexpected<Finding>(
        {Finding::Kind::limit, modelling,
         fmt::format("{}; make its arrays or its code smaller, in the shader or with --spec or -D",
                     limit.what())});
  } catch (const LimitExceeded& limit) {
    return past_limit(script, limit);
  }
}

bool some_execution_ends(const Script& script, const operational::Outcomes& outcomes) {
  if (script.filter && outcomes.states.empty()) return false;
  return outcomes.endings.size() == script.runs.size() &&
         (script.buffers.empty() || !outcomes.endings.back().empty());
}

// A fault cuts the search short, so after one only what an execution has shown is known.
std::string describe_claim(const Claim& claim, const Decision& decision, bool after_fault) {
  const bool is_question = claim.quantifier == Quantifier::exists;
  std::string example = decision.example.empty() ? "" : ": " + decision.example;
  if (decision.other_examples != 0)
    example += fmt::format(" (and {})", results::counted(decision.other_examples, "more value"));
  std::string verdict;
  if (decision.truth == Truth::undefined) {
    verdict = "is undecided" + example;
  } else if (after_fault && (decision.truth == Truth::no) == is_question) {
    verdict = "is not decided, because of the fault above";
  } else if (decision.truth == Truth::within_error) {
    verdict = "holds, though not for all the error that Vulkan allows" + example;
  } else if (decision.truth == Truth::yes) {
    verdict = "holds" + example;
  } else {
    verdict = is_question ? "is met by no execution" : "is false" + example;
  }
  const bool is_long = claim.text.size() > longest_claim;
  return fmt::format("{}: `{}{}` {}", claim.where, claim.text.substr(0, longest_claim),
                     is_long ? " ..." : "", verdict);
}

void add_faults(const Script& script, Detail detail, Answer& answer) {
  for (const Fault& fault : faults_in({script, answer.lowered}, answer.outcomes)) {
    if (!answer.finding) answer.finding = fault.finding(modelling);
    answer.text += fault.what + '\n';
    if (detail == Detail::full) answer.text += quote_lines(script, fault.lines);
    if (!fault.advice.empty()) answer.text += fmt::format("  {}.\n", fault.advice);
  }
  const std::string options = options_for_zero_parameters(script);
  if (answer.finding && !options.empty()) {
    answer.text += fmt::format(
        "If the shader needs a size or a stride where it was given zeros, set that with {}.\n",
        options);
  }
}

void add_claims(const Script& script, const Claims& claims, Detail detail, Answer& answer) {
  std::optional<Finding> undecided;
  std::array<std::size_t, 2> counts{};  // of those that do not hold, and those that do
  for (const Claim& claim : script.claims) {
    const Decision decision = claims.decide(claim, answer.outcomes);
    const bool holds = decision.truth > Truth::undefined;
    const std::string line = describe_claim(claim, decision, answer.outcomes.has_fault());
    if (++counts.at(holds ? 1 : 0) <= most_lines(detail)) answer.text += line + '\n';
    answer.claims_hold = answer.claims_hold && holds;
    if (decision.truth == Truth::undefined && !undecided)
      undecided = {Finding::Kind::undecided_claim, modelling, line};
    // An `exists` is a question, and either answer is fine.
    if (decision.truth == Truth::no && claim.quantifier != Quantifier::exists && !answer.finding)
      answer.finding = {Finding::Kind::false_claim, modelling, line};
  }
  if (!answer.finding) answer.finding = undecided;
  if (std::ranges::max(counts) > most_lines(detail)) {
    answer.text += fmt::format("Not all of the {} are listed. {} were not found to fail.\n",
                               results::counted(script.claims.size(), "claim"),
                               results::with_separators(counts[1]));
  }
}

void add_endings(const Script& script, Detail detail, Answer& answer) {
  if (answer.outcomes.has_fault()) return;
  const std::vector<std::string> lines =
      describe_endings(script, answer.lowered, answer.outcomes.endings.back(), most_lines(detail));
  answer.text += lines.empty() ? "No buffer is written.\n"
                               : fmt::format("Final values:\n  {}\n", fmt::join(lines, "\n  "));
}

// Whether the pass leaves something out.
bool add_unreached(const Script& script, Detail detail, Answer& answer) {
  if (answer.outcomes.has_fault()) return false;
  const std::string unreached =
      describe_unreached(answer.lowered, answer.outcomes, most_lines(detail) / 2);
  if (unreached.empty()) return false;
  answer.text +=
      fmt::format("{}  To check that code, {}.\n", unreached, how_to_give_inputs(script));
  return true;
}

std::string conclusion(const Script& script, const Answer& answer, bool leaves_code_out) {
  const results::Status status =
      answer.finding ? results::concluded({}, *answer.finding).status : results::Status::pass;
  const bool has_claims = !script.claims.empty() && answer.claims_hold;
  const std::string_view summary =
      answer.outcomes.race               ? "there is a data race"
      : answer.outcomes.has_fault()      ? "the shader is at fault"
      : status == results::Status::fail  ? "race-free, but a claim is false"
      : status == results::Status::error ? "race-free, but a claim is undecided"
      : has_claims                       ? "race-free, and every claim holds"
                                         : "race-free";
  return fmt::format("Result {}: {}, for this launch and these inputs{}{}\n", name_of(status),
                     summary, script.filter ? ", among the executions that pass the filter" : "",
                     leaves_code_out ? ", but some code was never reached" : "");
}

}  // namespace

Result<operational::Outcomes> explore_script(const Script& script, const Lowered& lowered,
                                             const operational::Question& question) {
  try {
    return operational::explore(lowered.workload, question);
  } catch (const LimitExceeded& limit) {
    return past_limit(script, limit);
  } catch (const operational::Undecided& doubt) {
    std::string why = describe_doubt({script, lowered}, doubt);
    if (doubt.cause == operational::Undecided::Cause::inexact_value)
      why += fmt::format("; if that comes of the data, as in a division by zero, {}",
                         how_to_give_inputs(script));
    return tl::unexpected<Finding>({Finding::Kind::no_answer, modelling, why});
  }
}

Result<Answer> answer(const Script& script, const AnswerOptions& options) {
  if (script.runs.empty()) return nothing_checked("no shader is run");
  Result<Lowered> lowered = lower_within_limits(script, Laps::capped);
  if (!lowered) return tl::make_unexpected(lowered.error());
  Answer found{*std::move(lowered)};
  found.lowered.workload.chains = options.chains;

  const Claims claims(script, found.lowered.workload);
  operational::Question question = claims.question();
  question.progress = options.progress;
  Result<operational::Outcomes> outcomes = explore_script(script, found.lowered, question);
  if (!outcomes && outcomes.error().kind == Finding::Kind::no_answer &&
      std::ranges::any_of(found.lowered.names, &Names::has_barrier_in_loop)) {
    lowered = lower_within_limits(script, Laps::counted);
    if (!lowered) return tl::make_unexpected(lowered.error());
    found.lowered.workload.dispatches = std::move(lowered->workload.dispatches);
    found.lowered.names = std::move(lowered->names);
    outcomes = explore_script(script, found.lowered, question);
  }
  if (!outcomes) return tl::make_unexpected(outcomes.error());
  found.outcomes = *std::move(outcomes);
  found.watched = claims.watched();
  if (!found.outcomes.has_fault() && !some_execution_ends(script, found.outcomes)) {
    return nothing_checked(script.filter ? script.filter->where + ": no execution passes the filter"
                                         : "no execution ends");
  }

  found.text =
      fmt::format("Shader {}\nLaunch: {}\n{}", script.files.empty() ? script.name : script.files[0],
                  describe_launch(script, found.lowered), describe_inputs(script));
  add_faults(script, options.detail, found);
  add_claims(script, claims, options.detail, found);
  add_endings(script, options.detail, found);
  const bool leaves_code_out = add_unreached(script, options.detail, found);
  found.text = results::printable(found.text + conclusion(script, found, leaves_code_out));
  return found;
}

}  // namespace litmus::script
