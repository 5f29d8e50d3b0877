#include "results/merge.h"

#include <fmt/format.h>

#include <map>

namespace litmus::results {
namespace {

std::string mismatch(const Heading& a, const Heading& b) {
  if (a.shard->count != b.shard->count) return "number of shards";
  if (a.shard->selection != b.shard->selection || a.shard->selected != b.shard->selected) {
    return "selection of tests";
  }
  const auto settings = differing_settings(a.environment, b.environment);
  return settings.empty() ? "" : fmt::format("environment ({})", fmt::join(settings, ", "));
}

}  // namespace

Report merge(std::vector<std::pair<std::string, Report>> shards) {
  std::map<std::uint32_t, std::pair<std::string, Report>*> by_index;
  const auto& [first_file, first] = shards.at(0);
  for (auto& entry : shards) {
    const auto& [file, report] = entry;
    if (!report.heading.shard) throw BadInput(file + " is not a shard: it was run without --shard");
    const Shard& shard = *report.heading.shard;
    if (const auto what = mismatch(first.heading, report.heading); !what.empty()) {
      throw BadInput(fmt::format("{} and {} differ in their {}", first_file, file, what));
    }
    if (report.tests.size() != shard.size()) {
      throw BadInput(fmt::format("{} holds {} tests, but shard {}/{} has {}", file,
                                 report.tests.size(), shard.index, shard.count, shard.size()));
    }
    if (const auto [earlier, is_new] = by_index.emplace(shard.index, &entry); !is_new) {
      throw BadInput(fmt::format("shard {}/{} is repeated: {} and {}", shard.index, shard.count,
                                 earlier->second->first, file));
    }
  }
  const Shard whole = *first.heading.shard;
  for (std::uint32_t number = 1; number <= whole.count; ++number) {
    if (!by_index.contains(number))
      throw BadInput(fmt::format("shard {}/{} is missing", number, whole.count));
  }

  // Each shard held the baseline against the whole selection, so the first speaks for all.
  Report merged{by_index.at(1)->second.heading, {}};
  merged.heading.shard.reset();
  merged.tests.reserve(whole.selected);
  for (std::uint64_t position = 0; position < whole.selected; ++position) {
    Report& part = by_index.at(position % whole.count + 1)->second;
    merged.tests.push_back(std::move(part.tests[position / whole.count]));
  }
  return merged;
}

}  // namespace litmus::results
