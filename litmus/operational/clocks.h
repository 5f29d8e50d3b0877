// Vector clocks, one for each key. Invocations that run the same code keep the same time, so a
// clock is stored as runs of them, and a whole workgroup takes one entry after a barrier.
#pragma once

#include <cstdint>
#include <vector>

#include "litmus/operational/digest.h"

namespace litmus::operational {

using InvocationId = std::uint32_t;  // as in Site
using Time = std::uint32_t;          // of one invocation, from 1

struct Invocations {
  InvocationId first = 0;
  InvocationId last = 0;

  bool holds(Invocations others) const { return first <= others.first && others.last <= last; }
  bool operator==(const Invocations&) const = default;
};

class Clocks {
 public:
  struct Run {
    std::uint64_t key = 0;
    Invocations who;
    Time time = 0;

    bool operator==(const Run&) const = default;
  };

  // Whether each of the run's invocations has at least its time.
  bool covers(const Run& run) const;
  // Each raises times, and says whether any changed.
  bool add(const Run& run);
  bool join(const Clocks& other);

  template <typename Predicate>
  void erase_keys(const Predicate& is_unwanted) {
    std::erase_if(runs_, [&](const Run& run) { return is_unwanted(run.key); });
  }

  // Calls `visit` with each run, but for the keys that `is_settled` dismisses at once. That is
  // given a run from the key's first invocation to its last, with no time.
  template <typename Predicate, typename Visit>
  void for_each_unless(const Predicate& is_settled, const Visit& visit) const {
    for (std::size_t at = 0, end = 0; at < runs_.size(); at = end) {
      end = find(runs_[at].key + 1, 0);
      if (is_settled(Run{runs_[at].key, {runs_[at].who.first, runs_[end - 1].who.last}})) continue;
      for (; at < end; ++at) visit(runs_[at]);
    }
  }

  auto begin() const { return runs_.begin(); }
  auto end() const { return runs_.end(); }
  bool empty() const { return runs_.empty(); }
  std::size_t size() const { return runs_.size(); }
  bool operator==(const Clocks&) const = default;

 private:
  // The first run of that key that reaches the invocation, or else the first of a later key.
  std::size_t find(std::uint64_t key, InvocationId invocation) const;

  std::vector<Run> runs_;  // in order; those that touch have different times
};

Digest& operator<<(Digest& digest, const Clocks& clocks);

}  // namespace litmus::operational
