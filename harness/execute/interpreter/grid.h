// How a launch's threads fall into SIMD-groups and threadgroups.
#pragma once

#include <bit>
#include <bitset>
#include <cstdint>
#include <ranges>
#include <string>
#include <vector>

#include "compiler/agx/launch.h"
#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {

// A bit for each lane of a SIMD-group, and for each SIMD-group of the launch.
using LaneSet = std::uint32_t;
using GroupSet = std::bitset<max_groups>;

// The bits that are set, in order: for (unsigned lane : Members(lanes)).
class Members {
 public:
  explicit Members(std::uint64_t set) : rest_(set) {}

  Members begin() const { return *this; }
  static Members end() { return Members(0); }
  unsigned operator*() const { return std::countr_zero(rest_); }
  void operator++() { rest_ &= rest_ - 1; }
  bool operator==(const Members&) const = default;

 private:
  std::uint64_t rest_;
};

// SIMD-groups are numbered through the whole launch, threadgroup by threadgroup.
class Grid {
 public:
  explicit Grid(const agx::Launch& launch);

  unsigned threadgroups() const { return threadgroups_; }
  unsigned groups() const { return threadgroups_ * groups_each_; }
  unsigned groups_each() const { return groups_each_; }
  unsigned threadgroup_of(unsigned group) const { return threadgroup_of_[group]; }
  unsigned index_in_threadgroup(unsigned group) const {
    return group - threadgroup_of(group) * groups_each_;
  }
  LaneSet lanes_of(unsigned group) const;

  // The groups of this one's threadgroup, itself included.
  auto siblings(unsigned group) const {
    const unsigned first = threadgroup_of(group) * groups_each_;
    return std::views::iota(first, first + groups_each_);
  }
  bool are_siblings(unsigned a, unsigned b) const { return threadgroup_of(a) == threadgroup_of(b); }

  std::string describe(unsigned group) const;

 private:
  bool is_fragment_;
  unsigned threadgroups_ = 0;
  unsigned threads_each_ = 0;
  unsigned groups_each_ = 0;
  std::vector<std::uint16_t> threadgroup_of_;  // spares the search a division
};

}  // namespace litmus::interpreter
