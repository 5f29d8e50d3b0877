// Values, and the arithmetic that addresses and ids need.
#include "harness/nir/lower/builder.h"

#include <algorithm>

#include "harness/nir/drivers/rules.h"

namespace litmus::nir {
namespace {

using operational::zero;

script::ScalarType unsigned_of(unsigned bits) {
  return {script::ScalarType::Kind::unsigned_integer, static_cast<std::uint8_t>(bits)};
}

}  // namespace

Builder::~Builder() = default;

void Builder::refuse(std::string_view what) const {
  throw Unknown(what, instruction_ == nullptr ? header("shader") : instruction_->line);
}

void Builder::move_to(const Instruction& instruction) {
  instruction_ = &instruction;
  attributes_read_ = 0;
  code.spend(1);
  code.set_origin(origins_.size());
  origins_.push_back(instruction.line);
}

Value Builder::value_of(const Source& source) const {
  if (index(source.id) >= frame_->values.size() ||
      frame_->values[index(source.id)].components.empty()) {
    refuse("a value is used that nothing before it defines");
  }
  const Value& whole = frame_->values[index(source.id)];
  if (source.swizzled == 0) return whole;
  Value part{{whole.bits, Registers(source.swizzled)}};
  for (std::size_t i = 0; i < source.swizzled; ++i) {
    if (source.swizzle[i] >= whole.components.size()) refuse("a swizzle is past its vector's end");
    part.components[i] = whole.components[source.swizzle[i]];
  }
  return part;
}

Value Builder::source(std::size_t at) const {
  if (at >= instruction_->sources.size()) refuse("a source is missing");
  return value_of(instruction_->sources[at]);
}

Register Builder::scalar(std::size_t at) const {
  const Value value = source(at);
  if (value.components.size() != 1) refuse("a source is a vector where a scalar is expected");
  return value.components[0];
}

std::uint64_t Builder::known(Register value) const {
  const std::optional<std::uint64_t> bits = code.known(value);
  if (!bits) refuse("a source is not a constant");
  return *bits;
}

const Definition& Builder::result() const {
  if (!instruction_->result) refuse("a result is missing");
  return *instruction_->result;
}

void Builder::define(Registers components, std::uint32_t note) {
  const Definition& definition = result();
  if (components.size() < definition.components) refuse("the result has too many components");
  components.resize(definition.components);
  frame_->values.at(index(definition.id)) = {{definition.bits, std::move(components)}, note};
}

bool Builder::uses(std::string_view operation) const {
  return std::ranges::any_of(shader.functions, [&](const Function& function) {
    return std::ranges::any_of(function.blocks, [&](const Block& block) {
      return std::ranges::count(block.instructions, operation, &Instruction::name) != 0;
    });
  });
}

Register Builder::compute(spv::Op opcode, unsigned bits, Register a, Register b) {
  return code.compute(script::scalar_function(opcode, unsigned_of(bits)), a, b);
}

Register Builder::add(Register a, Register b, unsigned bits) {
  if (a == zero || b == zero) return a == zero ? b : a;
  return compute(spv::Op::OpIAdd, bits, a, b);
}

Register Builder::multiply(Register a, std::uint64_t factor, unsigned bits) {
  if (factor <= 1) return factor == 0 ? zero : a;
  return compute(spv::Op::OpIMul, bits, a, constant(factor));
}

Register Builder::offset(Register address, Register bytes, std::int64_t more) {
  if (code.known(bytes)) return add(address, add(bytes, constant(more), 64), 64);
  return add(add(address, constant(more), 64), bytes, 64);
}

Register Builder::pack(Register low, Register high) {
  return add(compute(spv::Op::OpShiftLeftLogical, 64, high, constant(32)), low, 64);
}

Registers Builder::unpack(Register value) {
  return {compute(spv::Op::OpBitwiseAnd, 64, value, constant(0xffff'ffff)),
          compute(spv::Op::OpShiftRightLogical, 64, value, constant(32))};
}

}  // namespace litmus::nir
