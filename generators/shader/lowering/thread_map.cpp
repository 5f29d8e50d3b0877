#include "generators/shader/lowering/thread_map.h"

#include <algorithm>
#include <map>

#include "litmus/shader_stage.h"

namespace litmus::generators {

ThreadMap::ThreadMap(const Test& test) {
  const bool has_workgroups = properties_of(test.stage).has_workgroups;
  // The first free invocation, by the test's own numbers.
  std::map<std::uint32_t, Invocation> in_workgroup;
  std::map<std::pair<std::uint32_t, std::uint32_t>, Invocation> in_subgroup;
  for (const Thread& thread : test.threads) {
    const auto [subgroup, workgroup, queue_family] = thread.placement;
    const Invocation in_new_workgroup{static_cast<std::uint32_t>(in_workgroup.size())};
    Invocation& in_new_subgroup =
        in_workgroup.try_emplace(has_workgroups ? workgroup : 0, in_new_workgroup).first->second;
    const auto [next, is_new] = in_subgroup.try_emplace({workgroup, subgroup}, in_new_subgroup);
    invocations.push_back(next->second);
    lanes = std::max(lanes, ++next->second.lane);
    if (is_new) subgroups = std::max(subgroups, ++in_new_subgroup.subgroup);
  }
  workgroups = in_workgroup.size();
}

}  // namespace litmus::generators
