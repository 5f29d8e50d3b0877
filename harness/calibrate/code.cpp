#include "harness/calibrate/code.h"

#include "compiler/agx/encoding.h"

namespace litmus::calibrate {
namespace {

using agx::immediate;
using agx::Op;

agx::Instruction in_device(Op op, Location location, agx::Operand dest, agx::Operand value) {
  return {.op = op, .dest = dest, .src = {operands::memory, operands::word_index(location), value}};
}

agx::Instruction in_threadgroup(Op op, Location location, agx::Operand dest, agx::Operand value) {
  return {.op = op,
          .dest = dest,
          .src = {operands::local_offset, immediate(location * operands::local_pitch), value}};
}

Code with(agx::Instruction access, Bits bits) {
  access.coherent = bits == coherent;
  return {access};
}

Code with(agx::Instruction access, agx::AtomicOp op) {
  access.atomic = op;
  return {access};
}

Code masking(agx::Operand a, agx::Condition condition, std::uint32_t b, const Code& body) {
  return Code{{.op = Op::if_icmp, .src = {a, immediate(b)}, .condition = condition}} + body +
         Code{agx::Instruction{.op = Op::pop_exec}};
}

}  // namespace

Code operator+(Code first, const Code& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

Code without(Code code, std::size_t index) {
  code.erase(code.begin() + static_cast<std::ptrdiff_t>(index));
  return code;
}

std::vector<std::uint8_t> assemble(const Code& code) {
  std::vector<std::uint8_t> bytes;
  for (const agx::Instruction& instruction : code) agx::encode(instruction, bytes);
  return bytes;
}

Code store(Location location, std::uint32_t value, Bits bits) {
  return with(in_device(Op::store, location, {}, operands::constant(value)), bits);
}

Code store_of(Location location, Register value) {
  return with(in_device(Op::store, location, {}, operands::of(value)), coherent);
}

Code load(Register result, Location location, Bits bits) {
  return with(in_device(Op::load, location, operands::of(result), {}), bits);
}

Code atomic(Register result, agx::AtomicOp op, Location location, std::uint32_t value) {
  return with(in_device(Op::atomic, location, operands::of(result), operands::constant(value)), op);
}

Code image_write(Location location, std::uint32_t value, Bits bits) {
  return with({.op = Op::image_write,
               .src = {operands::descriptors, operands::pbe_offset, operands::coordinates(location),
                       immediate(0), operands::constant(value)}},
              bits);
}

Code image_load(Register result, Location location, Bits bits) {
  const agx::Operand zero = operands::constant(0);
  return with({.op = Op::image_load,
               .dest = operands::of(result),
               .src = {operands::descriptors, zero, operands::coordinates(location),
                       agx::reg(zero.value, agx::Width::b16), immediate(0)}},
              bits);
}

Code local_store(Location location, std::uint32_t value) {
  return {in_threadgroup(Op::local_store, location, {}, operands::constant(value))};
}

Code local_load(Register result, Location location) {
  return {in_threadgroup(Op::local_load, location, operands::of(result), {})};
}

Code local_atomic(Register result, agx::AtomicOp op, Location location, std::uint32_t value) {
  return with(
      in_threadgroup(Op::local_atomic, location, operands::of(result), operands::constant(value)),
      op);
}

Code set(agx::Operand dest, std::uint32_t value) {
  return {{.op = Op::mov_imm, .dest = dest, .src = {immediate(value)}}};
}

Code wait() { return {agx::Instruction{.op = Op::wait}}; }

Code words(std::span<const agx::BarrierWord> sequence) {
  Code code;
  for (const agx::BarrierWord word : sequence)
    code.push_back({.op = Op::memory_barrier, .barrier = word});
  return code;
}

Code execution_barrier() { return {agx::Instruction{.op = Op::threadgroup_barrier}}; }

Code if_equal(Register name, std::uint32_t value, const Code& body) {
  return masking(operands::of(name), agx::Condition::eq, value, body);
}

Code skipping_unless(agx::Operand a, agx::Condition condition, std::uint32_t b, const Code& body) {
  Code skipped = Code{agx::Instruction{.op = Op::jmp_none}} + body;
  skipped.front().target = static_cast<std::int32_t>(assemble(skipped).size());
  return masking(a, condition, b, skipped);
}

}  // namespace litmus::calibrate
