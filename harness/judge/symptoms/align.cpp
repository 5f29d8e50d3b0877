#include "harness/judge/symptoms/align.h"

#include <algorithm>
#include <map>

namespace litmus::symptoms {
namespace {

// 0 if the one cannot have become the other.
int likeness(const Intent& intent, const Action& action) {
  const model::Operation& was = intent.operation;
  const model::Operation& is = action.operation;
  if (!(was.reads() && is.reads()) && !(was.writes() && is.writes())) return 0;
  // What nothing needs is the likeliest to be gone, and what the frame adds the least likely.
  const bool is_needed = was.writes() ? !intent.is_by_helper : intent.is_used;
  return 1 + (intent.effect && intent.effect == action.effect ? 8 : 0) + (is_needed ? 4 : 0) +
         (intent.location.empty() ? 2 : 0) + (was.opcode == is.opcode ? 4 : 0) +
         (intent.is_in_loop == action.is_in_loop ? 2 : 0) +
         (intent.is_coherent_at(intent.reach) == action.is_coherent_at(intent.reach) ? 1 : 0);
}

}  // namespace

std::vector<const Action*> align(std::span<const Intent> intents, std::span<const Action> actions) {
  std::map<Word, std::pair<std::vector<const Intent*>, std::vector<const Action*>>> words;
  for (const Intent& each : intents) {
    if (each.word) words[*each.word].first.push_back(&each);
  }
  for (const Action& each : actions) {
    if (each.word) words[*each.word].second.push_back(&each);
  }
  std::vector<const Action*> became(intents.size());
  for (const auto& [word, sides] : words) {
    const auto& [from, to] = sides;
    // The best score for what is left of each side.
    std::vector best(from.size() + 1, std::vector<int>(to.size() + 1));
    for (std::size_t i = from.size(); i-- > 0;) {
      for (std::size_t j = to.size(); j-- > 0;) {
        best[i][j] = std::max(
            {best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + likeness(*from[i], *to[j])});
      }
    }
    for (std::size_t i = 0, j = 0; i < from.size() && j < to.size();) {
      const int score = likeness(*from[i], *to[j]);
      if (score != 0 && best[i][j] == best[i + 1][j + 1] + score) {
        became[from[i++] - intents.data()] = to[j++];
      } else if (best[i][j] == best[i + 1][j]) {
        ++i;
      } else {
        ++j;
      }
    }
  }
  return became;
}

}  // namespace litmus::symptoms
