// A twin has one count in a report, also when the run was resumed in between.
#pragma once

#include <map>
#include <mutex>
#include <span>

#include "harness/select/selection.h"
#include "harness/target.h"
#include "results/journal.h"

namespace litmus::cli {

class JournalledTwins {
 public:
  // Gives the target the twins that the journal knows. `positions` are those of `cases` in it.
  JournalledTwins(const harness::Target& target, results::Journal& journal,
                  std::span<const harness::Case> cases, std::span<const std::uint64_t> positions);

  // Before a test is recorded: records its twin, whose own turn may be much later. Thread-safe.
  void record_twin_of(const results::TestResult& result);

 private:
  const harness::Target& target_;
  results::Journal& journal_;
  std::mutex mutex_;
  std::map<std::string, std::uint64_t> unrecorded_;  // positions, by name
};

}  // namespace litmus::cli
