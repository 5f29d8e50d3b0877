#include "harness/execute/interpreter/random/knowledge.h"

#include <algorithm>

namespace litmus::interpreter {

Knowledge::Knowledge(const Grid& grid, std::optional<Rule> broken)
    : grid_(grid), broken_(broken), groups_(grid.groups()), threadgroups_(grid.threadgroups()) {}

bool Knowledge::binds(const KnownWrite& write, unsigned group, const Access& access) const {
  const Group& own = groups_[group];
  const bool image_load = access.is_image_load();
  const bool heeds_own = image_load ? broken_ != Rule::image_load_order || write.writer == group
                                    : broken_ != Rule::coherence;
  const bool heeds_barriers = !image_load || broken_ != Rule::image_acquire;
  const bool heeds_device =
      access.coherent || (access.writes() && broken_ != Rule::store_after_acquire);

  if (heeds_barriers && heeds_device && write.told_device <= own.knows_device) return true;
  return std::ranges::any_of(write.knowers, [&](const KnownWrite::Knower& knower) {
    if (knower.group == group && heeds_own && (knower.through_image || !image_load)) return true;
    const Moment known = knower.group == group ? own.last_fence : own.knows_threadgroup;
    return heeds_barriers && knower.told_threadgroup <= known &&
           grid_.are_siblings(knower.group, group);
  });
}

void Knowledge::learn(KnownWrite& write, unsigned group, const Access& access) {
  if (write.position == 0) return;
  Group& own = groups_[group];
  if (write.writer != group) own.heard = std::max(own.heard, write.released);
  const auto known = std::ranges::find(write.knowers, group, &KnownWrite::Knower::group);
  if (known != write.knowers.end()) {
    known->through_image |= access.through_image;
    return;
  }
  write.knowers.push_back({group, access.through_image});
  own.untold.push_back(&write);
}

void Knowledge::fence(unsigned group, FenceScope scope) {
  if (broken_ == Rule::threadgroup_fence && scope == FenceScope::threadgroup) return;
  Group& own = groups_[group];
  Threadgroup& threadgroup = threadgroups_[grid_.threadgroup_of(group)];
  own.last_fence = ++now_;
  for (KnownWrite* write : own.untold) {
    std::ranges::find(write->knowers, group, &KnownWrite::Knower::group)->told_threadgroup = now_;
    if (write->coherent) threadgroup.untold.push_back(write);
  }
  own.untold.clear();

  // A fence that only acquires and releases learns nothing but what the group has heard of.
  const Moment acquired = broken_ == Rule::sequential_fence ? own.heard : now_;
  if (scope == FenceScope::device && broken_ != Rule::device_fence) {
    tell_device(threadgroup, group);
    threadgroup.knows_device = std::max(threadgroup.knows_device, acquired);
  }
  own.knows_threadgroup = std::max(own.knows_threadgroup, acquired);
  own.knows_device = threadgroup.knows_device;
}

void Knowledge::tell_device(Threadgroup& threadgroup, unsigned group) {
  std::erase_if(threadgroup.untold, [&](KnownWrite* write) {
    if (broken_ == Rule::cumulativity && write->writer != group) return false;
    write->told_device = std::min(write->told_device, now_);
    return true;
  });
}

void Knowledge::pass_execution_barrier(unsigned group) {
  if (broken_ == Rule::barrier_knowledge) return;
  groups_[group].knows_threadgroup = now_;
  groups_[group].knows_device = threadgroups_[grid_.threadgroup_of(group)].knows_device;
}

}  // namespace litmus::interpreter
