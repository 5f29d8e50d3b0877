#include "harness/execute/interpreter/lanes/decoded_program.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>

#include "harness/execute/interpreter/explore.h"

namespace litmus::interpreter {
namespace {

using agx::Op;

unsigned dest_registers(const agx::Instruction& instruction) {
  const Op op = instruction.op;
  const bool is_vector = op == Op::load || op == Op::local_load || op == Op::image_load;
  return is_vector ? std::popcount(instruction.mask) : 1;
}

unsigned source_registers(const agx::Instruction& instruction, unsigned source) {
  switch (instruction.op) {
    case Op::store:
    case Op::local_store: return source == 2 ? std::popcount(instruction.mask) : 1;
    case Op::uniform_store: return std::popcount(instruction.mask);
    case Op::atomic:
    case Op::local_atomic:
      return source == 2 && instruction.atomic == agx::AtomicOp::compare_exchange ? 2 : 1;
    // Of the four colour registers, a one-channel image takes only the first.
    case Op::image_load:
    case Op::image_write: return source == 2 ? 2 : 1;
    default: return 1;
  }
}

}  // namespace

DecodedProgram::DecodedProgram(std::span<const std::uint8_t> code, std::string name)
    : code_(code), name_(std::move(name)) {
  const std::vector<agx::Decoded> decoded = agx::decode_program(code);
  lines_.reserve(decoded.size());
  for (const agx::Decoded& next : decoded) {
    Line& line = lines_.emplace_back(Line{next});
    const auto mark = [&](RegisterSet& set, const agx::Operand& operand, unsigned count) {
      const unsigned end = operand.value + count * agx::halves(operand.width);
      if (end > agx::register_halves) not_modelled(line, "a register past the last");
      for (unsigned half = operand.value; half < end; ++half) set[half] = true;
      register_halves_ = std::max(register_halves_, end);
    };
    const agx::Instruction& instruction = line.instruction;
    if (instruction.dest.is_register()) {
      mark(line.written, instruction.dest, dest_registers(instruction));
    }
    for (unsigned s = 0; s < instruction.src.size(); ++s) {
      if (!instruction.src[s].is_register()) continue;
      mark(line.read, instruction.src[s], source_registers(instruction, s));
    }
    line.touched = line.read | line.written;
    if (reads_other_lanes(instruction.op)) read_across_lanes_ |= line.read;
    reads_threadgroup_position_ |=
        instruction.op == Op::get_sr &&
        (instruction.special <= agx::SpecialRegister::threadgroup_in_grid_z ||
         instruction.special >= agx::SpecialRegister::thread_in_grid_x);
    if (is_jump(instruction.op)) note_jump(line);
  }
}

void DecodedProgram::note_jump(const Line& jump) {
  Loop loop{std::int64_t{jump.offset} + jump.instruction.target, jump.offset};
  jump_targets_.push_back(loop.first);
  if (jump.instruction.target > 0) return;
  for (; !loops_.empty() && loops_.back().last >= loop.first; loops_.pop_back()) {
    loop.first = std::min(loop.first, loops_.back().first);
  }
  loops_.push_back(loop);
}

std::uint32_t DecodedProgram::reachable_until(std::uint32_t offset) const {
  const auto loop = std::ranges::lower_bound(loops_, offset, {}, &Loop::last);
  return loop != loops_.end() && loop->first <= offset ? loop->last : offset;
}

bool DecodedProgram::follows_device_barrier(unsigned index) const {
  for (std::size_t missing = agx::device_barrier.size(); missing > 0;) {
    if (index == 0 || std::ranges::count(jump_targets_, lines_[index].offset) != 0) return false;
    const agx::Instruction& before = lines_[--index].instruction;
    if (is_register_only(before.op)) continue;
    if (before.op != Op::memory_barrier) return false;
    if (std::ranges::count(agx::image_barrier, before.barrier) != 0) continue;
    if (before.barrier != agx::device_barrier[--missing]) return false;
  }
  return true;
}

std::uint32_t DecodedProgram::end_offset() const {
  return lines_.empty() ? 0 : lines_.back().offset + lines_.back().size;
}

std::optional<unsigned> DecodedProgram::find_target(const Line& jump) const {
  const std::int64_t offset = std::int64_t{jump.offset} + jump.instruction.target;
  const auto target = std::partition_point(
      lines_.begin(), lines_.end(), [offset](const Line& line) { return line.offset < offset; });
  if (target == lines_.end() || target->offset != offset) return std::nullopt;
  return target - lines_.begin();
}

unsigned DecodedProgram::target_of(const Line& jump) const {
  if (const std::optional<unsigned> target = find_target(jump)) return *target;
  if (std::int64_t{jump.offset} + jump.instruction.target >= end_offset()) ran_off_the_end();
  not_modelled(jump, "a jump to where no instruction starts");
}

std::string DecodedProgram::describe(std::uint32_t offset) const {
  constexpr std::size_t shown_of_unknown = 12;
  const auto decoded = agx::decode(code_, offset);
  const auto rest = code_.subspan(offset);
  const auto bytes = rest.first(decoded ? decoded->size : std::min(rest.size(), shown_of_unknown));
  return fmt::format("{} ({:02x}) at offset {:#x} of the {}",
                     decoded ? "`" + agx::print(decoded->instruction) + "`" : "unknown instruction",
                     fmt::join(bytes, ""), offset, name_);
}

std::string DecodedProgram::text_at(std::uint32_t offset) const {
  return agx::print(agx::decode(code_, offset)->instruction);
}

void DecodedProgram::not_modelled(const Line& line, std::string_view what) const {
  throw Undecided(
      fmt::format("{}: the interpreter does not model {}", describe(line.offset), what));
}

void DecodedProgram::ran_off_the_end() const {
  if (end_offset() == code_.size()) throw Undecided(fmt::format("the {} has no `stop`", name_));
  throw Undecided(describe(end_offset()));
}

}  // namespace litmus::interpreter
