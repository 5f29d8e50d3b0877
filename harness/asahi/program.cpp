#include "harness/asahi/program.h"

#include <algorithm>

#include "compiler/agx/encoding.h"
#include "compiler/agx/registers.h"

namespace litmus::asahi {
namespace {

void raise(std::uint32_t& count, std::uint32_t least) { count = std::max(count, least); }

void add_needs(const agx::Instruction& in, Needs& needs) {
  agx::for_each_register(in, [&](const agx::Operand& operand, std::uint32_t halves) {
    raise(needs.register_halves, operand.value + halves);
  });
  for (const agx::Operand& source : in.src) {
    if (source.is_uniform()) raise(needs.uniform_halves, source.value + agx::halves(source.width));
  }
  switch (in.op) {
    case agx::Op::uniform_store:
      raise(needs.uniform_halves, in.dest.value + std::popcount(in.mask));
      break;
    case agx::Op::texture_state_store: raise(needs.texture_states, in.dest.value + 1); break;
    case agx::Op::sampler_state_store: raise(needs.sampler_states, in.dest.value + 1); break;
    case agx::Op::image_load:
      needs.reads_images = true;
      raise(needs.sampler_states, 1);
      break;
    default: break;
  }
}

}  // namespace

Needs needs_of(std::span<const std::uint8_t> code) {
  Needs needs;
  std::size_t end = 0;
  for (const agx::Decoded& next : agx::decode_program(code)) {
    add_needs(next.instruction, needs);
    end = next.offset + next.size;
  }
  // Decoding ends at padding too.
  needs.is_understood = end == code.size() || agx::decode(code, end).has_value();
  return needs;
}

// A core has 208 KiB of registers, which threads take 8 halves at a time, in sets of 64 threads.
std::uint32_t most_threads(std::uint32_t register_halves) {
  constexpr std::uint32_t halves_in_a_core = 208 * 1024 / 2;
  const std::uint32_t each = std::max((register_halves + 7) / 8 * 8, 8U);
  return std::min(halves_in_a_core / each / 64 * 64, most_threadgroup_threads);
}

std::vector<std::uint8_t> loadable(std::span<const std::uint8_t> code, const uapi::Params& chip) {
  std::vector<std::uint8_t> bytes(code.begin(), code.end());
  for (agx::Decoded& next : agx::decode_program(code)) {
    if (next.instruction.op != agx::Op::atomic) continue;
    next.instruction.multi_die = chip.clusters > 1 || chip.dies > 1;
    std::vector<std::uint8_t> atomic;
    agx::encode(next.instruction, atomic);
    std::ranges::copy(atomic, bytes.begin() + next.offset);
  }
  // Apple's compiler ends every program so, and Mesa follows it.
  constexpr int traps = 8;
  for (int i = 0; i < traps; ++i) agx::encode({.op = agx::Op::trap}, bytes);
  return bytes;
}

}  // namespace litmus::asahi
