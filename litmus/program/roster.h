// The invocations of a dispatch that the search must see: those that touch memory or may spin. The
// others can be left out, provided that they reach just the barriers that those beside them reach.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "litmus/program/program.h"

namespace litmus::model {

class Roster {
 public:
  // The code names workgroup 0's memory, and each later copy lies this much further on.
  explicit Roster(std::size_t workgroup_words) : workgroup_words_(workgroup_words) {}

  // Those of one subgroup, and of one workgroup, must come one after the other. Throws
  // LimitExceeded.
  void add(Agent& agent);

  // Whether invocations that a control barrier gathers do not all have it in their code.
  bool has_divergent_barrier() const { return has_divergent_barrier_; }
  std::vector<Agent> take_agents() { return std::move(agents_); }

 private:
  struct Group {
    Scope scope = Scope::subgroup;
    std::vector<BarrierId> barriers;
  };

  void count_barriers(const Agent& agent);

  std::size_t workgroup_words_;
  std::vector<Agent> agents_;
  std::array<Group, 2> groups_{Group{Scope::subgroup}, Group{Scope::workgroup}};
  std::optional<Placement> previous_;
  std::vector<BarrierId> own_;
  bool has_divergent_barrier_ = false;
};

}  // namespace litmus::model
