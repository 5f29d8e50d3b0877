// Up to 32 lanes in lock-step. Given the values that its loads return, a group is deterministic.
#pragma once

#include <span>
#include <string>
#include <vector>

#include "harness/execute/interpreter/group_event.h"
#include "harness/execute/interpreter/lanes/barrier_words.h"
#include "harness/execute/interpreter/lanes/decoded_program.h"
#include "harness/execute/interpreter/lanes/environment.h"
#include "harness/execute/interpreter/lanes/registers.h"

namespace litmus::interpreter {

class SimdGroup {
 public:
  SimdGroup(const DecodedProgram& program, Environment& environment, unsigned index);
  static SimdGroup for_preamble(const DecodedProgram& program, Environment& environment);

  // Appends one segment: the events up to and including the next use, loop, stop or fault.
  void run(std::vector<GroupEvent>& events);

  // Ends the wait at a `use`: a value for each access of that load, in their order.
  void deliver(LoadId load_id, std::span<const std::uint32_t> values);

  // Whether the two, which each wait at a `use` of a load of one word, differ only in registers
  // that are overwritten before they are read.
  bool goes_on_like(LoadId load_id, SimdGroup other, LoadId others_load_id) const;

  unsigned index() const { return index_; }
  bool is_first_of_threadgroup() const {
    return environment_->grid.index_in_threadgroup(index_) == 0;
  }
  const Finding& fault() const { return fault_; }
  std::size_t hash() const;
  std::size_t size_in_bytes() const;
  bool operator==(const SimdGroup&) const = default;

 private:
  // Where a part of a loaded word goes.
  struct Destination {
    std::uint8_t lane = 0;
    std::uint8_t element = 0;
    std::uint8_t value = 0;  // which of the load's values
    std::uint8_t first_bit = 0;

    bool operator==(const Destination&) const = default;
  };

  // An instruction whose result is not in its registers yet.
  struct PendingLoad {
    const Line* line = nullptr;
    LoadId load_id = LoadId::none;
    LaneSet lanes = 0;
    bool waited = false;
    std::vector<Destination> destinations;

    bool operator==(const PendingLoad&) const = default;
  };

  class Accesses;
  friend class LaneSurvey;  // which runs one lane, an instruction at a time

  // simd_group.cpp. The first returns false when the segment has ended.
  bool step(const Line& line, std::vector<GroupEvent>& events);
  void break_rule_at_store(const Line& line, std::vector<GroupEvent>& events);
  void execute(const Line& line, std::vector<GroupEvent>& events);
  const PendingLoad* result_needed_by(const Line& line) const;
  bool takes_jump(const agx::Instruction& instruction) const;
  void update_mask(const agx::Instruction& instruction);
  std::uint32_t special_register(agx::SpecialRegister special, unsigned lane) const;
  void wait(const Line& line, std::vector<GroupEvent>& events);
  void barrier_word(const Line& line, std::vector<GroupEvent>& events);
  void execution_barrier(const Line& line, std::vector<GroupEvent>& events);

  // simd_group_pixels.cpp
  void act_on_pixels(const agx::Instruction& instruction);
  std::uint32_t pixel_register(agx::SpecialRegister special, unsigned lane) const;
  LaneSet storing_lanes() const;

  // simd_group_memory.cpp
  void access_memory(const Line& line, std::vector<GroupEvent>& events);
  void access_image(const Line& line, std::vector<GroupEvent>& events);
  void store_constant(const agx::Instruction& instruction);
  agx::Address address_of(const agx::Instruction& instruction, unsigned lane) const;
  agx::Image image_of(const agx::Instruction& instruction, unsigned lane) const;
  agx::Descriptor descriptor_of(const agx::Instruction& instruction, unsigned lane) const;

  const DecodedProgram* program_;
  Environment* environment_;
  unsigned index_;
  bool is_preamble_ = false;

  unsigned next_line_ = 0;
  LaneSet running_;  // launched, and not stopped
  LaneSet active_;
  LaneSet began_as_helpers_ = 0;
  LaneSet helpers_ = 0;
  LaneSet tested_ = 0;  // for depth and stencil
  std::array<std::uint8_t, agx::wait_slots> in_flight_{};
  BarrierWords barrier_words_;
  std::vector<PendingLoad> pending_loads_;
  Registers registers_;
  Finding fault_;
};

}  // namespace litmus::interpreter
