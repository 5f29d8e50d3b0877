#include <algorithm>

#include "generators/shader/emit.h"
#include "generators/shader/runnable/steering.h"

namespace litmus::generators {
namespace {

// Every order of six threads in one subgroup.
constexpr std::size_t most_role_orders = 720;

using Subgroups = std::vector<std::vector<ThreadId>>;

// Puts each thread with the first earlier one that it belongs with.
template <typename Belong>
Subgroups group_threads(const Test& test, Belong belong) {
  Subgroups groups;
  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    auto group = std::ranges::find_if(groups, [&](const std::vector<ThreadId>& each) {
      return belong(test.threads[index(each.front())], test.threads[i]);
    });
    if (group == groups.end()) group = groups.emplace(group);
    group->push_back(static_cast<ThreadId>(i));
  }
  return groups;
}

bool share_a_subgroup(const Thread& a, const Thread& b) {
  return share_instance(a.placement, b.placement, Scope::subgroup);
}

// A loop is left out, since lanes that spin together wait for each other.
bool can_share_a_branch(const Thread& a, const Thread& b) {
  return share_a_subgroup(a, b) && a.instructions == b.instructions &&
         a.initial_registers == b.initial_registers && !has_own_loop(a);
}

RoleOrder one_after_the_other(const Subgroups& subgroups) {
  RoleOrder order;
  for (const auto& subgroup : subgroups) {
    for (const ThreadId thread : subgroup) order.push_back({thread});
  }
  return order;
}

// Empty if there are too many.
std::vector<RoleOrder> every_order(Subgroups subgroups) {
  const auto advances = [](auto& threads) { return std::ranges::next_permutation(threads).found; };
  std::vector<RoleOrder> orders;
  do {
    if (orders.size() == most_role_orders) return {};
    orders.push_back(one_after_the_other(subgroups));
  } while (std::ranges::any_of(subgroups, advances));
  return orders;
}

// Each thread still comes first once, and each pair comes in both orders.
std::vector<RoleOrder> rotated_orders(Subgroups subgroups) {
  const std::size_t largest = std::ranges::max(subgroups, {}, &Role::size).size();
  std::vector<RoleOrder> orders;
  for (std::size_t turn = 0; turn < largest; ++turn) {
    orders.push_back(one_after_the_other(subgroups));
    for (auto& threads : subgroups) std::ranges::rotate(threads, threads.begin() + 1);
  }
  return orders;
}

}  // namespace

std::vector<RoleOrder> role_orders(const Test& runnable) {
  const Subgroups subgroups = group_threads(runnable, share_a_subgroup);
  std::vector<RoleOrder> orders = every_order(subgroups);
  if (orders.empty()) orders = rotated_orders(subgroups);

  RoleOrder together = group_threads(runnable, can_share_a_branch);
  if (together.size() < runnable.threads.size()) orders.push_back(std::move(together));
  return orders;
}

}  // namespace litmus::generators
