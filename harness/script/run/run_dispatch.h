#pragma once

#include <span>

#include "harness/script/run/snapshot.h"
#include "litmus/variables.h"

namespace litmus::script {

// One run as a dispatch. Memory i is buffer i, and is empty if the run cannot reach it. Every word
// is probed, so the target learns nothing of which ones matter.
class RunDispatch {
 public:
  static Result<RunDispatch> make(const Script& script, std::size_t run);

  generators::Dispatch over(const Snapshot& before) const;

  // `endings` are the model's for this run, and tell a device address from a number that looks
  // like one.
  Snapshot after(Snapshot before, const State& probed,
                 std::span<const operational::Contents> endings) const;

 private:
  void find_pointers(Snapshot& now, BufferId buffer, const operational::Contents& ending,
                     std::size_t window, std::uint64_t base) const;

  generators::Dispatch blank_;
  std::optional<BufferId> push_constants_;
  std::vector<BufferId> reached_;
  std::vector<BufferId> addressed_;  // as the model numbers their windows
};

}  // namespace litmus::script
