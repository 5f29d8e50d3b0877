#include "results/test_text.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/claims.h"
#include "results/herd_log.h"
#include "results/text.h"

namespace litmus::results {
namespace {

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

}  // namespace litmus::results
