// A test as a shader that runs it once.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "generators/shader/dispatch.h"
#include "litmus/finding.h"

namespace litmus::generators {

// What a check returns: the missing feature, if the test cannot be expressed without it.
using SkipReason = std::optional<std::string>;

struct Runnable {
  Test test;
  std::vector<std::string> changes;  // those that a user should hear of, as "sc1 runs as images"
};

// The program that really executes for a well-formed test: the filter's assumptions become guards
// wherever one can be written, and abstract storage classes become ones that can be shared as the
// test shares them. Threads, registers and references keep their ids, and the filter stays. There
// is none if one dispatch cannot hold the test.
Result<Runnable> make_runnable(const Test& test);

// One branch of the shader: a thread, or several of one subgroup that have the same code.
using Role = std::vector<ThreadId>;
using RoleOrder = std::vector<Role>;

// Threads of one subgroup run one branch after the other, so each order of them is its own shader.
// Where some have the same code and no loop, a last order runs those together.
std::vector<RoleOrder> role_orders(const Test& runnable);

enum class Route : std::uint8_t { spirv, glsl };

inline constexpr std::uint32_t usual_subgroup_size = 32;

// Threads are placed rightly for subgroups of `subgroup_size`, and of any smaller power of two down
// to 32. The module has passed SPIRV-Tools' validator.
Result<Dispatch> emit_dispatch(const Test& runnable, std::span<const Variable> observed,
                               const RoleOrder& order, Route route,
                               std::uint32_t subgroup_size = usual_subgroup_size);

Result<std::string> emit_glsl(const Test& runnable, std::span<const Variable> observed,
                              const RoleOrder& order,
                              std::uint32_t subgroup_size = usual_subgroup_size);
Result<std::string> emit_opencl_c(const Test& runnable, std::span<const Variable> observed,
                                  const RoleOrder& order);

}  // namespace litmus::generators
