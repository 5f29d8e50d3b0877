// Who knows of which write. It is what memory/views.h holds, turned inside out: views are cheap to
// compare but cost a fence every word, and here each write lists those who know it and since when.
#pragma once

#include <limits>
#include <optional>
#include <vector>

#include "harness/execute/interpreter/grid.h"
#include "harness/execute/interpreter/group_event.h"
#include "harness/execute/interpreter/rules.h"

namespace litmus::interpreter {

// Counts the fences of the whole launch.
using Moment = std::uint32_t;
inline constexpr Moment never = std::numeric_limits<Moment>::max();

struct KnownWrite {
  struct Knower {
    unsigned group = 0;
    bool through_image = false;
    Moment told_threadgroup = never;
  };

  std::uint32_t value = 0;
  std::uint32_t position = 0;  // in its word's history
  unsigned writer = max_groups;
  bool coherent = true;
  bool by_atomic = false;  // nothing may come between it and the write before
  bool lost = false;       // only where Rule::writes_land is broken
  Moment released = 0;     // the writer's last fence
  Moment told_device = never;
  std::vector<Knower> knowers;
};

class Knowledge {
 public:
  Knowledge(const Grid& grid, std::optional<Rule> broken);

  // Whether the access may not read, or follow, anything older than this write.
  bool binds(const KnownWrite& write, unsigned group, const Access& access) const;

  // The group has read or made the write, and has waited for that.
  void learn(KnownWrite& write, unsigned group, const Access& access);

  void fence(unsigned group, FenceScope scope);
  void pass_execution_barrier(unsigned group);
  Moment last_fence(unsigned group) const { return groups_[group].last_fence; }

 private:
  struct Group {
    Moment last_fence = 0;
    Moment heard = 0;              // the latest release that it has read from
    Moment knows_threadgroup = 0;  // as that was at this moment
    Moment knows_device = 0;
    std::vector<KnownWrite*> untold;
  };

  struct Threadgroup {
    Moment knows_device = 0;
    std::vector<KnownWrite*> untold;
  };

  void tell_device(Threadgroup& threadgroup, unsigned group);

  const Grid& grid_;
  std::optional<Rule> broken_;
  Moment now_ = 0;
  std::vector<Group> groups_;
  std::vector<Threadgroup> threadgroups_;
};

}  // namespace litmus::interpreter
