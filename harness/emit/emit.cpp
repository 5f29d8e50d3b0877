#include "harness/emit/emit.h"

#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "harness/attempt.h"

namespace litmus::harness {
namespace {

// Each order is a shader to compile.
constexpr std::size_t most_orders = 6;

// Some drivers step a whole workgroup through the shader together (lavapipe 22.3 does, from one
// memory barrier to the next), so the order of the branches matters between subgroups too.
std::vector<generators::RoleOrder> chosen_orders(const Test& test, const Frame& frame) {
  Test in_lock_step = test;
  if (frame.orders_subgroups) {
    for (Thread& thread : in_lock_step.threads) thread.placement.subgroup = 0;
  }
  std::vector<generators::RoleOrder> orders = generators::role_orders(in_lock_step);
  const auto shares_a_branch = [&](const auto& order) {
    return order.size() < test.threads.size();
  };
  std::erase_if(orders, shares_a_branch);
  if (orders.size() > most_orders) {
    // The last is the reverse of the first, and both are kept.
    std::swap(orders[1], orders.back());
    std::shuffle(orders.begin() + 2, orders.end(), std::mt19937_64(frame.seed));
    orders.resize(most_orders);
  }
  if (generators::RoleOrder last = generators::role_orders(test).back(); shares_a_branch(last)) {
    orders.push_back(std::move(last));
  }
  return orders;
}

// Each order is compiled and searched on its own.
std::vector<generators::RoleOrder> every_order(const Test& test) {
  constexpr std::size_t most = 100'000;
  std::vector<generators::RoleOrder> orders = generators::role_orders(test);
  std::size_t instructions = 0;
  for (const Thread& thread : test.threads) instructions += thread.instructions.size();
  if (orders.size() * instructions <= most) return orders;
  throw LimitExceeded(
      fmt::format("{} orders of the roles times {} instructions is more than {}; put fewer threads "
                  "in one subgroup",
                  orders.size(), instructions, most));
}

}  // namespace

Result<std::vector<Module>> emit_all(const Test& runnable, std::span<const Variable> observed,
                                     generators::Route route, const std::optional<Frame>& frame,
                                     std::uint32_t subgroup_size) {
  return attempt<std::vector<Module>>(Finding::Stage::emit, [&]() -> Result<std::vector<Module>> {
    const auto orders = frame ? chosen_orders(runnable, *frame) : every_order(runnable);
    std::vector<Module> modules;
    for (std::uint32_t i = 0; i < orders.size(); ++i) {
      if (frame) {
        auto shader =
            emit_stress(runnable, observed, orders[i], frame->stress, frame->capacity, route);
        if (!shader) return tl::make_unexpected(shader.error());
        modules.push_back({.dispatch = std::move(shader->dispatch),
                           .stress = std::move(shader->plan),
                           .role_orders = static_cast<std::uint32_t>(orders.size()),
                           .opencl_c = std::move(shader->opencl_c)});
      } else {
        auto dispatch = emit_dispatch(runnable, observed, orders[i], route, subgroup_size);
        if (!dispatch) return tl::make_unexpected(dispatch.error());
        modules.push_back({*std::move(dispatch), std::nullopt, i + 1});
      }
    }
    return modules;
  });
}

Result<Module> emit_one(const Test& runnable, std::span<const Variable> observed,
                        generators::Route route, std::uint32_t role_order,
                        std::uint32_t subgroup_size) {
  return attempt<Module>(Finding::Stage::emit, [&] {
    const generators::RoleOrder order = generators::role_orders(runnable).at(role_order - 1);
    return emit_dispatch(runnable, observed, order, route, subgroup_size)
        .map([&](generators::Dispatch dispatch) {
          return Module{std::move(dispatch), std::nullopt, role_order};
        });
  });
}

}  // namespace litmus::harness
