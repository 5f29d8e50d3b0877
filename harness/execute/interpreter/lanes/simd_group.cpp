#include "harness/execute/interpreter/lanes/simd_group.h"

#include <fmt/format.h>

#include <algorithm>
#include <map>
#include <string_view>
#include <utility>

#include "harness/execute/interpreter/lanes/arithmetic.h"
#include "harness/execute/interpreter/lanes/liveness.h"

namespace litmus::interpreter {
namespace {

using agx::Op;

template <typename Predicate>
LaneSet lanes_at_depth(const Registers::Row& depths, Predicate holds) {
  LaneSet lanes = 0;
  for (unsigned lane = 0; lane < agx::simd_width; ++lane) {
    lanes |= LaneSet{holds(depths[lane])} << lane;
  }
  return lanes;
}

std::uint32_t coordinate(std::uint32_t index, const std::array<std::uint32_t, 3>& size,
                         unsigned axis) {
  for (unsigned lower = 0; lower < axis; ++lower) index /= size[lower];
  return index % size[axis];
}

void append_effect(BarrierWords::Effect effect, const Line& line, std::vector<GroupEvent>& events) {
  if (effect.completes_image_writes) {
    events.push_back(
        {.kind = GroupEvent::Kind::wait, .slot = image_write_slot, .offset = line.offset});
  }
  if (effect.fence != FenceScope::none) {
    events.push_back(
        {.kind = GroupEvent::Kind::fence, .scope = effect.fence, .offset = line.offset});
  }
}

}  // namespace

SimdGroup::SimdGroup(const DecodedProgram& program, Environment& environment, unsigned index)
    : program_(&program),
      environment_(&environment),
      index_(index),
      running_(environment.grid.lanes_of(index)),
      active_(running_),
      registers_(program.register_halves(), environment.uniforms.data()) {
  const std::vector<std::uint8_t>& coverage = environment.launch.quad_coverage;
  if (!coverage.empty()) helpers_ = began_as_helpers_ = running_ & ~LaneSet{coverage[index]};
}

SimdGroup SimdGroup::for_preamble(const DecodedProgram& program, Environment& environment) {
  SimdGroup group(program, environment, 0);
  group.is_preamble_ = true;
  group.running_ = group.active_ = 1;
  return group;
}

void SimdGroup::run(std::vector<GroupEvent>& events) {
  const Line* line = nullptr;
  try {
    do line = &program_->line(next_line_);
    while (step(*line, events));
  } catch (const Finding& fault) {
    fault_ = fault;
    fault_.what += ": " + program_->describe(line->offset);
    events.push_back({.kind = GroupEvent::Kind::fault, .offset = line->offset});
  } catch (const NotModelled& missing) {
    program_->not_modelled(*line, missing.what);
  }
}

bool SimdGroup::step(const Line& line, std::vector<GroupEvent>& events) {
  if (const PendingLoad* needed = result_needed_by(line)) {
    events.push_back(
        {.kind = GroupEvent::Kind::use, .load_id = needed->load_id, .offset = line.offset});
    return false;
  }
  const agx::Instruction& instruction = line.instruction;
  ++next_line_;
  environment_->work.spend(3 + std::popcount(active_));
  if (instruction.op == Op::stop) {
    // Mesa also puts one inside a branch, to halt the lanes that take it.
    running_ &= ~std::exchange(active_, 0);
    if (running_ != 0 && next_line_ < program_->lines().size()) return true;
    events.push_back({.kind = GroupEvent::Kind::stop, .offset = line.offset});
    return false;
  }
  if (is_jump(instruction.op)) {
    if (!takes_jump(instruction)) return true;
    next_line_ = program_->target_of(line);
    if (instruction.target > 0) return true;
    events.push_back({.kind = GroupEvent::Kind::loop, .offset = line.offset});
    return false;
  }
  if (instruction.op == Op::store && environment_->broken) break_rule_at_store(line, events);
  if (changes_mask(instruction.op)) {
    update_mask(instruction);
  } else if (active_ != 0) {
    execute(line, events);
  }
  return true;
}

// Either a store that no lane should make is made by all, or a move overtakes the store before it.
void SimdGroup::break_rule_at_store(const Line& line, std::vector<GroupEvent>& events) {
  if (environment_->broken == Rule::masking && active_ == 0) {
    active_ = running_;
    execute(line, events);
    active_ = 0;
  } else if (environment_->broken == Rule::registers_at_issue) {
    const Line& next = program_->line(next_line_);
    if (next.instruction.op == Op::mov_imm) execute(next, events);
  }
}

void SimdGroup::execute(const Line& line, std::vector<GroupEvent>& events) {
  const agx::Instruction& instruction = line.instruction;
  switch (instruction.op) {
    case Op::get_sr:
      for (const unsigned lane : Members(active_)) {
        registers_.write(instruction.dest, lane, special_register(instruction.special, lane));
      }
      return;
    case Op::icmp_ballot:
    case Op::fcmp_ballot:
    case Op::shuffle:
    case Op::reduce: return compute_across_lanes(instruction, registers_, active_, running_);
    case Op::load:
    case Op::store:
    case Op::atomic:
    case Op::local_load:
    case Op::local_store:
    case Op::local_atomic: return access_memory(line, events);
    case Op::image_load:
    case Op::image_write: return access_image(line, events);
    case Op::uniform_store:
    case Op::texture_state_store:
    case Op::sampler_state_store: return store_constant(instruction);
    case Op::wait: return wait(line, events);
    case Op::memory_barrier: return barrier_word(line, events);
    case Op::threadgroup_barrier: return execution_barrier(line, events);
    case Op::sample_mask:
    case Op::zs_emit:
    case Op::iterate:
    case Op::pixel_wait: return act_on_pixels(instruction);
    default: return compute(instruction, registers_, active_);
  }
}

// A result is asked for as late as possible, so that a wait by itself orders nothing.
const SimdGroup::PendingLoad* SimdGroup::result_needed_by(const Line& line) const {
  const agx::Instruction& instruction = line.instruction;
  const Op op = instruction.op;
  const bool wakes_lanes = changes_mask(op) && op != Op::if_icmp && op != Op::if_fcmp;
  const LaneSet lanes = wakes_lanes || (reads_other_lanes(op) && active_ != 0) ? running_ : active_;
  const bool loops = is_jump(op) && instruction.target <= 0 && takes_jump(instruction);
  for (const PendingLoad& load : pending_loads_) {
    if (loops && load.waited) return &load;
    if ((load.lanes & lanes) == 0 || (load.line->written & line.touched).none()) continue;
    if (load.waited) return &load;
    throw Finding{
        .kind = Finding::Kind::missing_wait,
        .what = fmt::format("a register is used before the wait for the {} at offset {:#x}",
                            agx::name(load.line->instruction.op), load.line->offset)};
  }
  return nullptr;
}

bool SimdGroup::takes_jump(const agx::Instruction& instruction) const {
  return (active_ != 0) == (instruction.op == Op::jmp_any);
}

void SimdGroup::update_mask(const agx::Instruction& instruction) {
  Registers::Row& depths = registers_.depths();
  const std::uint16_t nest = instruction.nest;
  const auto where = [&](auto holds) { return running_ & lanes_at_depth(depths, holds); };
  const auto test = [&](LaneSet lanes, std::uint16_t if_not_met) {
    const LaneSet met = lanes_meeting_condition(instruction, registers_, lanes);
    return [&depths, lanes, met, if_not_met] {
      for (const unsigned lane : Members(lanes)) {
        depths[lane] = (met >> lane & 1) != 0 ? 0 : if_not_met;
      }
    };
  };
  switch (instruction.op) {
    case Op::if_icmp:
    case Op::if_fcmp: {
      const auto set_tested = test(where([](unsigned depth) { return depth == 0; }), 1);
      for (std::uint16_t& depth : depths) depth += nest;
      set_tested();
      break;
    }
    case Op::else_icmp:
    case Op::else_fcmp: {
      const auto set_tested = test(where([](unsigned depth) { return depth == 1; }), 1);
      for (std::uint16_t& depth : depths) depth = depth == 0 ? nest : depth;
      set_tested();
      break;
    }
    case Op::while_icmp:
    case Op::while_fcmp:
      test(where([nest](unsigned depth) { return depth < nest; }), nest)();
      break;
    default:
      for (std::uint16_t& depth : depths) depth = depth > nest ? depth - nest : 0;
  }
  active_ = where([](unsigned depth) { return depth == 0; });
}

std::uint32_t SimdGroup::special_register(agx::SpecialRegister special, unsigned lane) const {
  using enum agx::SpecialRegister;
  const agx::Launch& launch = environment_->launch;
  const Grid& grid = environment_->grid;
  const unsigned axis = static_cast<unsigned>(special) % 4;
  const auto thread = [&] { return grid.index_in_threadgroup(index_) * agx::simd_width + lane; };
  const auto threadgroup_position = [&] {
    return coordinate(grid.threadgroup_of(index_), launch.threadgroups, axis);
  };
  switch (special) {
    case thread_index_in_simdgroup: return lane;
    case active_index_in_quad: return std::popcount(active_ & quad_of(lane) & lanes_below(lane));
    case active_count_in_quad: return std::popcount(active_ & quad_of(lane));
    case active_index_in_simdgroup: return std::popcount(active_ & lanes_below(lane));
    case active_count_in_simdgroup: return std::popcount(active_);
    case is_active_thread: return ~began_as_helpers_ >> lane & 1;
    default: break;
  }
  if (!launch.quad_coverage.empty()) return pixel_register(special, lane);
  switch (special) {
    case thread_index_in_threadgroup: return thread();
    case simdgroup_index_in_threadgroup: return grid.index_in_threadgroup(index_);
    default: break;
  }
  if (axis < 3) {
    switch (static_cast<agx::SpecialRegister>(static_cast<unsigned>(special) - axis)) {
      case threadgroup_in_grid_x: return threadgroup_position();
      case threadgroup_size_x:
      case dispatch_threadgroup_size_x: return launch.threadgroup_size[axis];
      case thread_in_threadgroup_x: return coordinate(thread(), launch.threadgroup_size, axis);
      case thread_in_grid_x:
        return threadgroup_position() * launch.threadgroup_size[axis] +
               coordinate(thread(), launch.threadgroup_size, axis);
      default: break;
    }
  }
  throw NotModelled{"this special register"};
}

void SimdGroup::wait(const Line& line, std::vector<GroupEvent>& events) {
  const std::uint8_t slot = line.instruction.slot;
  if (std::exchange(in_flight_[slot], 0) == 0) return;
  for (PendingLoad& load : pending_loads_) load.waited |= load.line->instruction.slot == slot;
  barrier_words_.interrupt();
  events.push_back({.kind = GroupEvent::Kind::wait, .slot = slot, .offset = line.offset});
}

void SimdGroup::barrier_word(const Line& line, std::vector<GroupEvent>& events) {
  append_effect(barrier_words_.next(line.instruction.barrier), line, events);
}

void SimdGroup::execution_barrier(const Line& line, std::vector<GroupEvent>& events) {
  if (is_preamble_ || !environment_->launch.quad_coverage.empty()) {
    throw NotModelled{"a threadgroup barrier outside a compute shader"};
  }
  const LaneSet launched = environment_->grid.lanes_of(index_);
  if (active_ != launched) {
    throw Finding{.kind = Finding::Kind::divergent_barrier,
                  .what = fmt::format("divergent barrier, reached by {} of a SIMD-group's {} lanes",
                                      std::popcount(active_), std::popcount(launched))};
  }
  // The others go on from the execution barrier at once, so image writes must be complete on
  // arrival.
  append_effect(barrier_words_.around_execution_barrier(program_->lines().subspan(next_line_)),
                line, events);
  const bool is_fenced = program_->follows_device_barrier(next_line_ - 1);
  events.push_back({.kind = GroupEvent::Kind::execution_barrier,
                    .scope = is_fenced ? FenceScope::device : FenceScope::none,
                    .offset = line.offset});
}

bool SimdGroup::goes_on_like(LoadId load_id, SimdGroup other, LoadId others_load_id) const {
  PendingLoad load = *std::ranges::find(pending_loads_, load_id, &PendingLoad::load_id);
  load.load_id = others_load_id;
  if (std::ranges::count(other.pending_loads_, load) == 0) return false;
  SimdGroup own = *this;
  const std::array<std::uint32_t, 1> any_value{};
  own.deliver(load_id, any_value);
  other.deliver(others_load_id, any_value);
  const Registers others = std::exchange(other.registers_, own.registers_);
  if (own != other) return false;

  std::map<LanePosition, RegisterSet> differing;
  const std::vector<Registers::Row>& rows = own.registers_.rows();
  for (unsigned half = 0; half < rows.size(); ++half) {
    for (unsigned lane = 0; lane < agx::simd_width; ++lane) {
      if (rows[half][lane] == others.rows()[half][lane]) continue;
      differing[{next_line_, (active_ >> lane & 1) != 0, rows.front()[lane]}].set(half);
    }
  }
  return std::ranges::none_of(
      differing, [&](const auto& each) { return may_be_read(*program_, each.first, each.second); });
}

std::size_t SimdGroup::hash() const {
  const std::span rows = std::as_bytes(std::span(registers_.rows()));
  const std::string_view bytes(reinterpret_cast<const char*>(rows.data()), rows.size());
  return std::hash<std::string_view>()(bytes) + next_line_ * 64 + index_;
}

std::size_t SimdGroup::size_in_bytes() const {
  std::size_t bytes = sizeof(SimdGroup) + std::span(registers_.rows()).size_bytes();
  for (const PendingLoad& load : pending_loads_)
    bytes += 2 * sizeof load + load.destinations.capacity() * sizeof(Destination);
  return bytes;
}

}  // namespace litmus::interpreter
