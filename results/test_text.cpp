#include "results/test_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "litmus/format/format.h"
#include "litmus/variables.h"
#include "results/claims.h"
#include "results/text.h"

namespace litmus::results {
namespace {

// "1:r0=1; [x]=0;"
std::string herd_state(const std::vector<std::string>& variables, const State& state) {
  fmt::memory_buffer text;
  for (std::size_t i = 0; i < variables.size(); ++i) {
    const std::string_view name = variables[i];
    if (i != 0) text.push_back(' ');
    if (name.find(':') != std::string_view::npos) {
      fmt::format_to(fmt::appender(text), "{}={};", name.substr(1), state[i]);
    } else {
      fmt::format_to(fmt::appender(text), "[{}]={};", name, state[i]);
    }
  }
  return fmt::to_string(text);
}

std::string indented(std::string_view title, const std::vector<std::string>& lines) {
  return lines.empty() ? "" : fmt::format("{}\n  {}\n", title, fmt::join(lines, "\n  "));
}

}  // namespace

std::string describe_verdict(const TestResult& result) {
  if (result.standing == Standing::unexpected_pass) {
    return "unexpected pass: it is fixed, so take it out of the baseline";
  }
  std::string text(name_of(result.status));
  if (result.standing == Standing::known_failure) text += " (known)";
  if (result.standing == Standing::known_flake) text += " (known flake)";
  if (result.standing == Standing::failure_not_judged) text += " (the baseline lists a failure)";
  if (result.standing == Standing::pass_not_judged) text += " (the baseline lists a pass)";
  if (!result.reason.empty()) text += ": " + result.reason;
  for (const std::string_view doubt : doubts_about(result)) text += fmt::format("; {}", doubt);
  if (result.twin) {
    text += fmt::format("; its twin's weak outcome appeared {}, confidence {:.1f}%",
                        counted(result.twin->sightings, "time"), 100 * result.twin->confidence());
  }
  return text;
}

std::string describe_graph(const Graph& graph) {
  std::size_t width = 0;
  for (const Graph::Node& event : graph.events) width = std::max(width, event.text.size());
  std::string text;
  for (const auto& [thread, instruction, effect] : graph.events) {
    text += fmt::format("  {:<4}{:<{}}{}\n", thread, instruction, effect.empty() ? 0 : width + 2,
                        effect);
  }
  if (!text.empty()) text += '\n';
  for (const std::string& reason : graph.reasons) text += "  " + reason + '\n';
  return text;
}

std::string describe_blame(const TestResult& result) {
  std::string text;
  if (result.blame) {
    text += fmt::format("Blamed: {}\n", result.blame->pass);
    text += indented("What it changed:", result.blame->diff);
  }
  for (const auto& [title, lines] : result.exhibits)
    text += lines.empty() ? title + '\n' : indented(title + ':', lines);
  return text;
}

std::string describe_evidence(const TestResult& result) {
  std::string text = indented("What happened to the code:", result.symptoms);
  text += result.graph ? "Why the memory model forbids it:\n" + describe_graph(*result.graph) : "";
  const std::string shader =
      result.role_order == 1
          ? ""
          : fmt::format(" (in the code of `litmus compile --order {}`)", result.role_order);
  text += indented(fmt::format("How the machine got there{}:", shader), result.trace);
  return text + describe_blame(result);
}

std::string describe_histogram(const TestResult& result, const Environment& environment) {
  if (!result.observed || result.observed->empty()) return "";
  std::string text = fmt::format(
      "{} ({} states)\n", environment.judges_nir() ? "What the model allows the NIR" : "Histogram",
      result.observed->size());
  for (const Sighting& seen : *result.observed) {
    text += fmt::format("{:<6}{}>{}\n", seen.count, seen.forbidden ? '*' : ':',
                        herd_state(result.variables, seen.state));
  }
  if (result.discarded != 0) text += fmt::format("Discarded {}\n", result.discarded);
  return text;
}

std::string describe_like_herd(const Test& test, const std::vector<Variable>& variables,
                               const TestResult& result) {
  // herd7 reads a missing condition as "forall (true)".
  const Condition condition = test.condition.value_or(Condition{Quantifier::for_all, {}});
  constexpr std::array kinds{"Allowed", "Forbidden", "Required"};
  std::string text = fmt::format("Test {} {}\nStates {}\n", result.name,
                                 kinds.at(index(condition.quantifier)), result.allowed.size());
  std::size_t satisfying = 0;
  for (const State& state : result.allowed) {
    text += herd_state(result.variables, state) + '\n';
    if (holds(condition.predicate, variables, state)) ++satisfying;
  }
  const std::size_t others = result.allowed.size() - satisfying;
  const bool negated = condition.quantifier == Quantifier::not_exists;
  text += fmt::format("{}\nWitnesses\nPositive: {} Negative: {}\n",
                      result.condition_holds ? "Ok" : "No", negated ? others : satisfying,
                      negated ? satisfying : others);
  if (result.racy) text += "Flag racy\n";
  if (result.may_hang) text += "Flag may-hang\n";
  if (result.allowed_is_cut) text += "Flag states-cut\n";
  const char* const frequency = satisfying == 0 ? "Never" : others == 0 ? "Always" : "Sometimes";
  return text + fmt::format("Condition {}\nObservation {} {} {} {}\nTime {} {:.2f}\n",
                            test.condition ? write_condition(test, condition) : "forall (true)",
                            result.name, frequency, satisfying, others, result.name,
                            result.seconds);
}

}  // namespace litmus::results
