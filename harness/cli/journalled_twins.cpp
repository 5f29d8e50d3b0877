#include "harness/cli/journalled_twins.h"

#include "harness/pipeline.h"
#include "harness/weigh_pass.h"

namespace litmus::cli {

JournalledTwins::JournalledTwins(const harness::Target& target, results::Journal& journal,
                                 std::span<const harness::Case> cases,
                                 std::span<const std::uint64_t> positions)
    : target_(target), journal_(journal) {
  std::vector<results::Twin> counts;
  for (std::size_t at = 0; at < cases.size(); ++at) {
    if (cases[at].is_file || cases[at].read_script) continue;
    const std::optional<results::TestResult> known = journal.recall(positions[at]);
    if (!known) {
      unrecorded_[cases[at].handle] = positions[at];
    } else if (known->twin) {
      counts.push_back(*known->twin);
    } else if (const generators::Generated loaded = cases[at].load(); loaded.is_twin) {
      target.twins->run_of(known->name,
                           [&] { return harness::twin_run_from(*known, loaded.test); });
    }
  }
  // Of a twin that is no test of this run, the count is all that was kept.
  for (const results::Twin& twin : counts) {
    if (unrecorded_.contains(twin.name)) continue;
    target.twins->run_of(twin.name, [&] {
      return harness::TwinRun{{.name = twin.name, .status = results::Status::pass}, twin.sightings};
    });
  }
}

void JournalledTwins::record_twin_of(const results::TestResult& result) {
  if (!result.twin) return;
  const std::scoped_lock lock(mutex_);
  if (const auto twin = unrecorded_.extract(result.twin->name))
    journal_.record(twin.mapped(), run_case(target_, harness::Case::named(twin.key())));
}

}  // namespace litmus::cli
