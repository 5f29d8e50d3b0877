// A test as a shader that runs thousands of instances of it, for a real device.
#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "generators/shader/emit.h"

namespace litmus::generators {

// How instances are arranged and disturbed. A team is as many workgroups as the test has; in each
// round it runs as many instances side by side as its subgroups have room for. The numbers are
// wishes: each is lowered as far as the device's limits need.
struct Stress {
  std::uint32_t teams = 1;
  std::uint32_t rounds = 1;
  std::uint32_t subgroup_copies = 1;  // of the test's subgroups, in one workgroup
  std::uint32_t lane_copies = 128;    // of the test's lanes, in one subgroup
  std::uint32_t stride = 1;           // words between unrelated locations

  std::uint32_t patience = 0;      // how often a workgroup may poll for its team, over all rounds
  std::uint32_t quorum = 64;       // how many of a team can be expected to run at once
  std::uint32_t spin_limit = 256;  // iterations of a thread's own loops
  // How often a workgroup may poll for the others before spins run as written. At 0 they never do.
  std::uint32_t writer_patience = 0;

  // Each 0 or 1.
  std::uint32_t shuffle_partners = 1;
  std::uint32_t shuffle_workgroups = 0;
  std::uint32_t spread_workgroups = 0;  // a team's are as far apart as can be, not neighbours

  std::uint32_t scratch_lines = 1;
  std::uint32_t scratch_pattern = 1;     // bit i: access i of each pair is a store, not a load
  std::uint32_t scratch_before = 0;      // pairs of accesses just before each instance
  std::uint32_t scratch_workgroups = 0;  // that do nothing but access scratch memory
  std::uint32_t scratch_during = 1024;   // pairs of accesses by each invocation of those

  bool operator==(const Stress&) const = default;
};

struct Capacity {
  MemoryModel memory_model = MemoryModel::vulkan;  // a driver takes shaders or kernels
  bool takes_both = false;                         // as the bundled compiler does
  std::uint32_t subgroup_size = 0;
  std::uint32_t workgroup_size = 0;
  std::uint32_t workgroup_words = 0;
  std::uint32_t quads = 0;
  std::uint32_t loop_iterations = 0;  // of all a subgroup's loops together; more than any patience

  bool takes(MemoryModel model) const { return takes_both || model == memory_model; }
};

// A Stress fitted to one test and one device.
struct Arrangement {
  Stress stress;
  bool is_drawn = false;  // as quads or vertices, and not dispatched
  // The test's own shape.
  std::uint32_t workgroups = 1;
  std::uint32_t subgroups = 1;
  std::uint32_t lanes = 1;
  bool has_written_spins = false;  // one instance, which gives up unless all its workgroups meet

  std::uint32_t side_by_side() const { return stress.subgroup_copies * stress.lane_copies; }
  std::uint32_t instances() const { return stress.teams * stress.rounds * side_by_side(); }
};

// What the host needs to set up each run and to read it.
struct StressPlan {
  Arrangement arrangement;
  MemoryId schedule{};
  Probe token;  // the host sets it to a value that no earlier dispatch has left in memory
  std::vector<Column> observed;
  std::vector<Column>
      marks;       // for each invocation of an instance: the token, if it ran in its place
  Column gave_up;  // 1 if a spin reached its limit
};

struct StressDispatch {
  Dispatch dispatch;
  StressPlan plan;
  std::string opencl_c;  // a kernel's source, for a device that takes no SPIR-V
};

Result<StressDispatch> emit_stress(const Test& runnable, std::span<const Variable> observed,
                                   const RoleOrder& order, const Stress& stress,
                                   const Capacity& capacity, Route route);

// Draws the roles and partners for one run. The same seed draws the same.
void write_schedule(const Arrangement& arrangement, std::uint64_t seed,
                    std::span<std::uint32_t> schedule);

}  // namespace litmus::generators
