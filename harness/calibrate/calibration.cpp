#include "harness/calibrate/calibration.h"

#include <fmt/format.h>

#include <algorithm>

#include "results/text.h"

namespace litmus::calibrate {
namespace {

using results::counted;
using results::with_separators;

std::string describe_outcome(const Probe& probe, const Outcome& outcome) {
  return results::describe_state(variables_of(probe), {outcome.begin(), outcome.end()});
}

std::string describe_refutation(const Calibration& calibration, const interpreter::RuleText& rule) {
  constexpr unsigned most_examples = 3;
  std::string text = fmt::format("Refuted: {}. {}.\n", rule.name, rule.promise);
  unsigned examples = 0;
  for (const Comparison& each : calibration.comparisons) {
    for (const auto& [outcome, count] : each.seen) {
      if (each.refuted_by(outcome) != rule.rule || ++examples > most_examples) continue;
      text += fmt::format("  {} showed {} in {} of {}\n", each.probe.name,
                          describe_outcome(each.probe, outcome), with_separators(count),
                          counted(each.instances(), "instance"));
    }
  }
  if (examples > most_examples)
    text += fmt::format("  and {} more in the report\n", examples - most_examples);
  return text;
}

std::string describe_rules(const Calibration& calibration, Standing standing,
                           std::string_view heading) {
  std::vector<std::string_view> names;
  for (const interpreter::RuleText& each : interpreter::rules()) {
    if (calibration.standing_of(each.rule) == standing) names.push_back(each.name);
  }
  return names.empty() ? "" : fmt::format("{}: {}.\n", heading, fmt::join(names, ", "));
}

std::string describe_freedoms(const Calibration& calibration) {
  std::size_t freedoms = 0;
  std::size_t unused = 0;
  for (const Comparison& each : calibration.comparisons) {
    if (each.decides_its_rule() || !each.trouble.empty()) continue;
    ++freedoms;
    unused += each.weak_sightings() == 0;
  }
  if (freedoms == 0) return "";
  const std::string shown = unused == 0 ? "each"
                                        : fmt::format("{}; it may be stronger in the other {}",
                                                      freedoms - unused, unused);
  return fmt::format(
      "The interpreter reaches the weak outcome in {}, and the GPU showed it in {}.\n",
      counted(freedoms, "probe"), shown);
}

std::string describe_mesa(const MesaTrials& mesa) {
  if (!mesa.device) {
    return "No known Mesa fault was tried: Vulkan lists no Honeykrisp device on this machine.\n";
  }
  const auto shown = std::ranges::count_if(mesa.trials, &FaultTrial::was_shown);
  const auto ran = std::ranges::count_if(mesa.trials, &FaultTrial::ran);
  return fmt::format("Known Mesa faults on {}: {} shown, {} not shown, {} not judged.\n",
                     mesa.device->driver_version, shown, ran - shown,
                     std::ssize(mesa.trials) - ran);
}

std::string describe_verdict(const Calibration& calibration) {
  const std::string_view gpu = calibration.is_simulated ? "the simulated GPU" : "the GPU";
  const auto troubled = std::ranges::count_if(
      calibration.comparisons, [](const Comparison& each) { return !each.trouble.empty(); });
  const std::string probes = counted(calibration.comparisons.size(), "probe");
  const std::string missing = fmt::format("{} of {} did not run to the end.\n", troubled, probes);
  if (calibration.is_refuted()) {
    return fmt::format("{}FAILED: {} showed what the interpreter cannot reach.\n",
                       troubled != 0 ? missing : "", gpu);
  }
  if (troubled != 0) return "INCOMPLETE: " + missing;
  return fmt::format("PASSED: in {}{}, {} showed nothing that the interpreter cannot reach.\n",
                     probes, calibration.left_out != 0 ? " that --filter kept" : "", gpu);
}

}  // namespace

Standing Calibration::standing_of(Rule rule) const {
  const auto refutes = [&](const Comparison& each) { return each.refuted().contains(rule); };
  if (std::ranges::any_of(comparisons, refutes)) return Standing::refuted;
  Standing standing = Standing::not_run;
  for (const Comparison& each : comparisons) {
    if (each.probe.rule != rule || !each.decides_its_rule()) continue;
    if (!each.trouble.empty()) return Standing::not_run;
    const bool twin_showed = std::ranges::any_of(comparisons, [&](const Comparison& twin) {
      return twin.probe.name == each.probe.twin && twin.weak_sightings() != 0;
    });
    standing = std::max(standing, twin_showed ? Standing::held : Standing::unshaken);
  }
  return standing;
}

bool Calibration::is_refuted() const {
  return std::ranges::any_of(comparisons,
                             [](const Comparison& each) { return !each.refuted().empty(); });
}

bool Calibration::is_whole() const {
  return std::ranges::all_of(comparisons, &std::string::empty, &Comparison::trouble);
}

std::string describe(const Comparison& comparison, std::size_t name_width) {
  const std::string instances = with_separators(comparison.instances());
  std::string result;
  if (const std::set<Rule> refuted = comparison.refuted(); !refuted.empty()) {
    result = fmt::format("REFUTES {}", text_of(*refuted.begin()).name);
  } else if (!comparison.trouble.empty()) {
    result = "no answer: " + comparison.trouble;
  } else if (comparison.decides_its_rule()) {
    result = fmt::format("forbidden, and not seen in {}", instances);
  } else {
    result = fmt::format("allowed, and seen in {} of {}",
                         with_separators(comparison.weak_sightings()), instances);
  }
  return fmt::format("{:<{}}  {}\n", comparison.probe.name, name_width, result);
}

std::string describe(const FaultTrial& trial) {
  const std::string instances = counted(trial.instances, "instance");
  const std::string result =
      trial.was_shown()
          ? fmt::format("shown in {} of {}", with_separators(trial.forbidden), instances)
      : trial.ran() ? "not shown in " + instances
                    : "not judged: " + trial.reason;
  return fmt::format("Mesa fault {}. {}: {}\n", trial.fault.number, trial.fault.title, result);
}

std::string summary(const Calibration& calibration) {
  std::string text;
  unsigned refuted = 0;
  for (const interpreter::RuleText& each : interpreter::rules()) {
    if (calibration.standing_of(each.rule) != Standing::refuted) continue;
    text += describe_refutation(calibration, each);
    ++refuted;
  }
  if (refuted > 1)
    text += "A rule's probes rely on the rules before it, so start with the first.\n";
  return text +
         describe_rules(calibration, Standing::held, "Held, while a twin showed the weak outcome") +
         describe_rules(calibration, Standing::unshaken,
                        "Not refuted, with no twin that showed the weak outcome") +
         describe_rules(calibration, Standing::not_run, "Not judged, since a probe did not run") +
         describe_freedoms(calibration) + describe_mesa(calibration.mesa) +
         describe_verdict(calibration);
}

}  // namespace litmus::calibrate
