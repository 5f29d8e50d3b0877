#pragma once

#include "generators/shader/lowering/thread_map.h"
#include "generators/shader/stress/stress.h"

namespace litmus::generators {

// In words. No cache line is longer.
inline constexpr std::uint32_t line_words = 32;

// Each instance stores up to `results` words. There is none if not even one instance fits.
Result<Arrangement> arrange(const Test& test, const ThreadMap& threads, std::uint32_t results,
                            const Stress& wish, const Capacity& capacity);

// The schedule of a compute shader is three tables:
//   members       for each workgroup, team * workgroups + member; larger for scratch traffic
//   permutations  which the rounds take in turn: the test's workgroup for each member of a team,
//                 its subgroup for each of a copy's, and a rotation of the lanes
//   partners      for each subgroup of the test, the instance that each of its copies joins
// That of a fragment shader is the instance of each quad; quad q plays subgroup q % subgroups.
// A vertex shader has a vertex in the place of each quad.
struct ScheduleTables {
  static constexpr std::uint32_t permutation_count = 64;

  explicit ScheduleTables(const Arrangement& arrangement);

  std::uint32_t permutation_words = 0;
  std::uint32_t permutations = 0;  // where each table starts; the members are first
  std::uint32_t partners = 0;
  std::uint32_t words = 0;
};

}  // namespace litmus::generators
