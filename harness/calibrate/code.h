// The machine code that probes are written in. No compiler stands between a probe and the GPU, so a
// probe holds exactly the waits, barrier words and coherent bits that it names.
#pragma once

#include <span>
#include <vector>

#include "compiler/agx/instruction.h"

namespace litmus::calibrate {

struct Code : std::vector<agx::Instruction> {
  using vector::vector;
};

Code operator+(Code first, const Code& second);
Code without(Code code, std::size_t index);
std::vector<std::uint8_t> assemble(const Code& code);

// An instance's words, which start at 0. Each is a texel too, and has a namesake in threadgroup
// memory. `outside` is only a pair of coordinates, beyond the image.
enum Location : std::uint8_t { x, y, z, outside };
inline constexpr unsigned location_count = 3;

// A thread's registers. The first two are part of the outcome, if the thread writes them.
enum Register : std::uint8_t { r0, r1, unsaved };
inline constexpr unsigned saved_registers = 2;

enum Bits : std::uint8_t { plain, coherent };

inline constexpr std::uint32_t largest_operand = 2;

// What the frame sets up, so that nothing need come between two accesses.
namespace operands {

constexpr agx::Operand memory = agx::uniform(0, agx::Width::b64);
constexpr agx::Operand descriptors = agx::uniform(4, agx::Width::b64);
constexpr agx::Operand pbe_offset = agx::reg(4);  // the texture descriptor is at 0
constexpr agx::Operand local_offset = agx::reg(14, agx::Width::b16);
constexpr unsigned local_pitch = agx::simd_width;  // words from one location to the next

constexpr agx::Operand word_index(Location location) { return agx::reg(8 + 2 * location); }
constexpr agx::Operand coordinates(Location location) { return agx::reg(16 + 4 * location); }
constexpr agx::Operand of(Register name) { return agx::reg(34 + 2 * name); }
// The first of four registers, of which the others hold 0.
constexpr agx::Operand constant(std::uint32_t value) { return agx::reg(40 + 8 * value); }
constexpr unsigned first_free_half = constant(largest_operand + 1).value;

}  // namespace operands

// None of these waits.
Code store(Location location, std::uint32_t value, Bits bits = coherent);
Code store_of(Location location, Register value);
Code load(Register result, Location location, Bits bits = coherent);
// A compare-exchange expects 0.
Code atomic(Register result, agx::AtomicOp op, Location location, std::uint32_t value);
Code image_write(Location location, std::uint32_t value, Bits bits = coherent);
Code image_load(Register result, Location location, Bits bits = coherent);
Code local_store(Location location, std::uint32_t value);
Code local_load(Register result, Location location);
Code local_atomic(Register result, agx::AtomicOp op, Location location, std::uint32_t value);

Code set(agx::Operand dest, std::uint32_t value);
Code wait();
Code words(std::span<const agx::BarrierWord> sequence);
Code execution_barrier();

// The body runs with the other lanes masked, even if that is all of them.
Code if_equal(Register name, std::uint32_t value, const Code& body);
// The same, but the body is jumped over if no lane runs it.
Code skipping_unless(agx::Operand a, agx::Condition condition, std::uint32_t b, const Code& body);

}  // namespace litmus::calibrate
