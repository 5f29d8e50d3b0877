#include "harness/script/answer/unreached.h"

#include <fmt/format.h>

#include "results/text.h"

namespace litmus::script {

std::string describe_unreached(const Lowered& lowered, const operational::Outcomes& outcomes,
                               std::size_t most_lines) {
  // Runs of one shader have the same steps, and one may reach what another does not.
  std::map<std::pair<operational::StepId, std::string>, bool> is_reached;
  for (std::size_t run = 0; run < outcomes.reached.size(); ++run) {
    const std::vector<operational::Step>& steps = lowered.workload.dispatches[run].code.steps;
    for (operational::StepId at = 0; at < steps.size(); ++at) {
      if (steps[at].accesses_memory() || steps[at].kind == operational::Step::Kind::barrier)
        is_reached[{at, lowered.names[run]->line_of(at)}] |= outcomes.reached[run][at];
    }
  }
  std::set<std::string_view> seen;
  std::vector<std::string_view> lines;
  for (const auto& [place, reached] : is_reached) {
    if (!reached && seen.insert(place.second).second && lines.size() < most_lines)
      lines.push_back(place.second);
  }
  if (lines.empty()) return "";
  return fmt::format("Never reached: an access or a barrier at {}{}\n", fmt::join(lines, ", "),
                     seen.size() == lines.size()
                         ? ""
                         : " and " + results::counted(seen.size() - lines.size(), "more line"));
}

}  // namespace litmus::script
