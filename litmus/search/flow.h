// What can be told from a program's text alone, worked out once for a whole search.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <vector>

#include "litmus/program/program.h"

namespace litmus::model {

class Flow {
 public:
  struct Loop {
    ThreadId thread{};
    StepId head = 0;
    std::vector<RegisterId> carried;  // those whose values at the head can still matter
  };

  // A location as reached through one reference. Paths may share a bit, which costs only a search
  // for a write that never comes.
  struct Path {
    ReferenceId reference{};
    std::uint64_t bit = 0;
  };

  explicit Flow(const Program& program);

  const std::vector<Loop>& loops() const { return loops_; }

  std::span<const Path> paths_to(LocationId location) const { return uses_[index(location)].paths; }

  // Whether the thread may yet write that way, once it has reached `step`.
  bool may_write(ThreadId thread, StepId step, const Path& path) const {
    return (writes_ahead_[first_step_[index(thread)] + step] & path.bit) != 0;
  }

  // False if all its accesses are mutually-ordered atomics.
  bool may_race(LocationId location) const { return uses_[index(location)].may_race; }

  // Whether a control barrier that `thread` has reached waits for `other`.
  bool gathers(BarrierId barrier, ThreadId thread, ThreadId other) const;

 private:
  struct Use {
    const Placement* first_user = nullptr;
    std::vector<Path> paths;
    Scope narrowest = Scope::device;
    Scope spread = Scope::subgroup;  // the narrowest scope of which one instance holds every user
    bool may_race = false;
  };
  using Gathering = std::vector<std::optional<Scope>>;  // by thread; none if it lacks the barrier

  const Path& path_of(const Operation& access);
  void note_access(const Agent& agent, const Operation& access);
  void find_writes_ahead(const Agent& agent);
  void find_loops(ThreadId thread);

  const Program& program_;
  std::vector<Loop> loops_;
  std::vector<Use> uses_;
  std::size_t path_count_ = 0;
  std::vector<std::uint64_t> writes_ahead_;  // for each step of each thread in turn
  std::vector<std::size_t> first_step_;
  std::map<BarrierId, Gathering> gatherings_;
};

}  // namespace litmus::model
