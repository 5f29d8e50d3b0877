// How a launch's threads fall into SIMD-groups and threadgroups.
#pragma once

#include <bit>
#include <cstdint>
#include <string>

#include "compiler/agx/launch.h"
#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {

// A bit for each lane of a SIMD-group, and for each SIMD-group of the launch.
using LaneSet = std::uint32_t;
using GroupSet = std::uint64_t;

constexpr GroupSet only(unsigned group) { return GroupSet{1} << group; }

// The members of a LaneSet or GroupSet, in order: for (unsigned lane : Members(lanes)).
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
  unsigned threadgroup_of(unsigned group) const { return threadgroup_of_[group]; }
  unsigned index_in_threadgroup(unsigned group) const {
    return group - threadgroup_of(group) * groups_each_;
  }
  LaneSet lanes_of(unsigned group) const;

  // The groups of this one's threadgroup, itself included.
  GroupSet siblings(unsigned group) const {
    return ~GroupSet{0} >> (64 - groups_each_) << (group - index_in_threadgroup(group));
  }

  std::string describe(unsigned group) const;

 private:
  bool is_fragment_;
  unsigned threadgroups_ = 0;
  unsigned threads_each_ = 0;
  unsigned groups_each_ = 0;
  std::array<std::uint8_t, max_groups> threadgroup_of_{};  // spares the search a division
};

}  // namespace litmus::interpreter
