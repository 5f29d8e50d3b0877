#include "results/worth.h"

#include <fmt/format.h>

#include "results/text.h"

namespace litmus::results {

bool is_sampled(const Environment& environment) {
  return !environment.compiler.empty() && !environment.is_exhaustive();
}

Worth worth_of(const std::optional<Twin>& twin) {
  if (!twin) return Worth::no_twin;
  return twin->sightings == 0 ? Worth::twin_silent : Worth::confident;
}

std::string passes_by_worth(const Summary& summary) {
  constexpr std::array<std::pair<Worth, const char*>, worth_names.size()> meanings{{
      {Worth::confident, "with confidence: the weakened twin showed its weak outcome"},
      {Worth::twin_silent, "whose twin showed nothing, so a lost ordering might not show either"},
      {Worth::no_twin, "with no twin to measure them by"},
  }};
  std::string text;
  for (const auto& [worth, meaning] : meanings) {
    if (const std::uint64_t passes = summary.passes(worth); passes != 0)
      text += fmt::format("{:>21}  {}\n", with_separators(passes), meaning);
  }
  return text;
}

}  // namespace litmus::results
