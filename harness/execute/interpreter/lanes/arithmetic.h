// Instructions that only turn registers into registers.
#pragma once

#include "harness/execute/interpreter/grid.h"
#include "harness/execute/interpreter/lanes/registers.h"

namespace litmus::interpreter {

// Each lane by itself. Throws NotModelled for any other kind of instruction.
void compute(const agx::Instruction& instruction, Registers& registers, LaneSet active);

// Ballots, shuffles and reductions.
void compute_across_lanes(const agx::Instruction& instruction, Registers& registers, LaneSet active,
                          LaneSet running);

std::uint32_t reduce_floats(const agx::Instruction& instruction, const Registers& registers,
                            LaneSet lanes);

// Those of `lanes` in which the first two sources meet the instruction's condition.
LaneSet lanes_meeting_condition(const agx::Instruction& instruction, const Registers& registers,
                                LaneSet lanes);

// Every lane reads before any lane writes, since some instructions read their neighbours.
template <typename Value>
void set_each_lane(const agx::Instruction& instruction, Registers& registers, LaneSet active,
                   Value value) {
  std::array<std::uint64_t, agx::simd_width> results;
  for (const unsigned lane : Members(active)) results[lane] = value(lane);
  for (const unsigned lane : Members(active))
    registers.write(instruction.dest, lane, results[lane]);
}

constexpr LaneSet quad_of(unsigned lane) { return LaneSet{0xf} << (lane & ~3U); }
constexpr LaneSet lanes_below(unsigned lane) { return (LaneSet{1} << lane) - 1; }

}  // namespace litmus::interpreter
