#include "compiler/backend/select_memory.h"

#include "compiler/errors.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/limits.h"

namespace litmus::compiler {
namespace {

using agx::immediate;

constexpr Word largest_index = 0x7fff;

agx::AtomicOp machine_atomic(AtomicOp op) {
  switch (op) {
    case AtomicOp::add: return agx::AtomicOp::add;
    case AtomicOp::sub: return agx::AtomicOp::sub;
    case AtomicOp::bit_and: return agx::AtomicOp::bit_and;
    case AtomicOp::bit_or: return agx::AtomicOp::bit_or;
    case AtomicOp::bit_xor: return agx::AtomicOp::bit_xor;
    case AtomicOp::umin: return agx::AtomicOp::umin;
    case AtomicOp::umax: return agx::AtomicOp::umax;
    case AtomicOp::smin: return agx::AtomicOp::smin;
    case AtomicOp::smax: return agx::AtomicOp::smax;
    case AtomicOp::exchange: return agx::AtomicOp::exchange;
    case AtomicOp::compare_exchange: break;
  }
  return agx::AtomicOp::compare_exchange;
}

bool needs_coherent_bits(const Instruction& access) {
  return access.sharing >= Sharing::coherent || access.is_volatile;
}

}  // namespace

void MemorySelector::select_access(std::size_t block, std::size_t index) {
  const Instruction& access = emitter_.shader.entry().blocks[block].instructions[index];
  if (access.semantics.orders()) throw InvalidIr("an atomic reached selection without being split");
  if (!access.base().is_variable()) {
    const agx::Operand base = resized(emitter_.source(access.base()), agx::Width::b64);
    return transfer(access, device_address(base, access.offset()), false);
  }
  const Variable& variable = emitter_.shader[access.base().variable()];
  switch (variable.storage) {
    case Storage::buffer: {
      const agx::Operand base = emitter_.uniform(Uniform::Kind::binding, variable.binding);
      return transfer(access, device_address(base, access.offset()), false);
    }
    case Storage::shared:
      if (access.is_pair()) return select_pair(access);
      return transfer(access, shared_address(access, 0), true);
    case Storage::image:
      select_image(access);
      if (writes_memory(access)) complete_image_write(block, index);
      return;
    case Storage::push_constants: return select_push_constant(access);
    case Storage::local: throw UnsupportedSpirv("a pointer to a local variable kept in memory");
  }
}

// The index counts words, and is signed because a physical pointer may step backwards.
MemorySelector::Address MemorySelector::device_address(agx::Operand base, Operand offset) {
  if (!offset.is_value() && offset.bits / 4 <= largest_index) {
    return {base, immediate(offset.bits / 4)};
  }
  agx::Operand index =
      emitter_.compute({.op = agx::Op::asr, .src = {emitter_.source(offset), immediate(2)}});
  index.sign_extend = true;
  return {base, index};
}

MemorySelector::Address MemorySelector::shared_address(const Instruction& access, Word bytes) {
  std::optional<Word>& start = shared_offsets_[access.base().bits];
  if (!start) {
    Word& used = emitter_.machine.interface.shared_bytes;
    start = used;
    max_shared_bytes.check(std::size_t{used} + emitter_.shader[access.base().variable()].bytes);
    used += emitter_.shader[access.base().variable()].bytes;
  }
  bytes += *start;
  if (!access.offset().is_value()) {
    return {immediate(0), immediate(std::min((access.offset().bits + bytes) / 4, largest_index))};
  }
  const agx::Operand address =
      bytes == 0
          ? emitter_.in_register(access.offset())
          : emitter_.compute({.op = agx::Op::iadd,
                              .src = {emitter_.source(access.offset()), emitter_.source(bytes)}});
  return {resized(address, agx::Width::b16), immediate(0)};
}

// A load, store or atomic of as many neighbouring words as the access has results or values.
void MemorySelector::transfer(const Instruction& access, Address address, bool is_shared) {
  agx::Instruction out{.src = {address.base, address.index}};
  const auto values = std::span(access.operands).subspan(2);
  if (!values.empty()) {
    out.src[2] = values.size() == 1 ? emitter_.in_register(values[0]) : emitter_.gather(values);
  }
  if (!access.results.empty()) out.dest = emitter_.new_register(access.results.size());
  for (Word i = 0; i < access.results.size(); ++i) {
    emitter_.bind(access.results[i], word_of(out.dest, i));
  }

  if (access.op == Op::atomic) {
    out.op = is_shared ? agx::Op::local_atomic : agx::Op::atomic;
    out.atomic = machine_atomic(access.atomic);
    if (uses_[slot(access.results[0])] == 0) out.dest = {};
  } else if (is_shared) {
    out.op = values.empty() ? agx::Op::local_load : agx::Op::local_store;
    out.mask = access.is_pair() ? 0b11 : 0b1;
  } else {
    out.op = values.empty() ? agx::Op::load : agx::Op::store;
    out.coherent = needs_coherent_bits(access);
  }
  emitter_.emit(out);
}

// AGX has a vector access for neighbours in rising order, and nothing for any other pair.
void MemorySelector::select_pair(const Instruction& pair) {
  if (pair.pair.bytes(1) == pair.pair.bytes(0) + 4) {
    return transfer(pair, shared_address(pair, pair.pair.bytes(0)), true);
  }
  for (const std::size_t which : {0, 1}) {
    Instruction single{Op::load, {pair.base(), pair.offset()}};
    if (pair.op == Op::load_pair) {
      single.results = {pair.results[which]};
    } else {
      single.op = Op::store;
      single.operands.push_back(pair.operands[2 + which]);
    }
    transfer(single, shared_address(pair, pair.pair.bytes(which)), true);
  }
}

void MemorySelector::select_push_constant(const Instruction& load) {
  if (load.op != Op::load) throw InvalidSpirv("expected push constants to be only read");
  if (load.offset().is_value()) {
    const agx::Operand base = emitter_.uniform(Uniform::Kind::push_constants);
    return transfer(load, device_address(base, load.offset()), false);
  }
  emitter_.bind(load.results[0],
                emitter_.uniform(Uniform::Kind::push_constant, load.offset().bits / 4));
}

agx::Operand MemorySelector::coordinates(Operand offset) {
  if (!offset.is_value()) {
    return emitter_.gather(std::array<Operand, 2>{offset.bits & 0xffff, offset.bits >> 16});
  }
  const agx::Operand packed = emitter_.in_register(offset);
  const agx::Operand pair = emitter_.new_register(2);
  for (const Word half : {0, 1}) {
    emitter_.move(word_of(pair, half), agx::reg(packed.value + half, agx::Width::b16));
  }
  return pair;
}

// Tiles lie row by row, and within one the bits of x and y are interleaved.
MemorySelector::Address MemorySelector::texel_address(const Instruction& access) {
  using Machine = agx::Op;
  const Word binding = emitter_.shader[access.base().variable()].binding;
  const agx::Operand shift = emitter_.uniform(Uniform::Kind::tile_shift, binding);
  const agx::Operand per_row = emitter_.uniform(Uniform::Kind::tiles_per_row, binding);
  const agx::Operand xy = coordinates(access.offset());
  const auto compute = [&](Machine op, agx::Operand a, agx::Operand b, agx::Operand c = {}) {
    return emitter_.compute({.op = op, .src = {a, b, c}});
  };

  std::array<agx::Operand, 2> tile;
  std::array<agx::Operand, 2> within;
  for (const Word axis : {0, 1}) {
    tile[axis] = compute(Machine::bfeil, immediate(0), word_of(xy, axis), shift);
    const agx::Operand corner = compute(Machine::bfi, immediate(0), tile[axis], shift);
    within[axis] = compute(Machine::isub, word_of(xy, axis), corner);
  }
  const agx::Operand number = compute(Machine::imad, tile[1], per_row, tile[0]);
  const agx::Operand first =
      compute(Machine::bfi, immediate(0), number, compute(Machine::iadd, shift, shift));
  const agx::Operand inside = compute(Machine::interleave, within[0], within[1]);
  return {emitter_.uniform(Uniform::Kind::binding, binding), compute(Machine::iadd, first, inside)};
}

void MemorySelector::select_image(const Instruction& access) {
  if (access.op == Op::atomic) return transfer(access, texel_address(access), false);
  const bool writes = access.op == Op::store;
  const Word binding = emitter_.shader[access.base().variable()].binding;
  const Word descriptor =
      (binding & 0xffff) * descriptor_pair_bytes + (writes ? descriptor_pair_bytes / 2 : 0);
  agx::Instruction out{.op = writes ? agx::Op::image_write : agx::Op::image_load,
                       .src = {emitter_.uniform(Uniform::Kind::descriptors, binding >> 16),
                               emitter_.in_register(descriptor), coordinates(access.offset()),
                               immediate(0), immediate(0)},
                       .coherent = needs_coherent_bits(access)};
  if (writes) {
    out.src[4] = emitter_.gather(std::array<Operand, 4>{access.stored(), 0, 0, 0});
  } else {
    out.src[3] = resized(emitter_.in_register(0), agx::Width::b16);
    out.dest = emitter_.place(access.results[0]);
  }
  emitter_.emit(out);
}

// Image reads, image writes and atomics take different paths to memory. A write is completed only
// where this invocation may go on to the same texel; other invocations need a barrier anyway.
void MemorySelector::complete_image_write(std::size_t block, std::size_t index) {
  const Function& function = emitter_.shader.entry();
  const Instruction& write = function.blocks[block].instructions[index];
  const bool is_atomic = write.op == Op::atomic;
  const auto depends = [&](const Instruction& later) {
    return is_access(later) && (!is_atomic || later.op != Op::atomic) &&
           aliasing_.may_alias(write, later);
  };
  if (!any_later(function, block, index, depends)) return;
  emit_words(is_atomic ? std::span<const agx::BarrierWord>(agx::after_image_atomic)
                       : agx::image_barrier);
}

// Workgroup memory is in order and lanes are in lock-step, so neither needs an instruction. A
// sequentially consistent fence orders device memory whatever it names, because one order holds
// the sequentially consistent atomics of all storage classes.
void MemorySelector::select_barrier(const Instruction& barrier) {
  const Semantics& semantics = barrier.semantics;
  if (semantics.sequential || overlap(semantics.modes, Modes::buffer | Modes::image)) {
    const std::span<const agx::BarrierWord> words = agx::device_barrier;
    emit_words(barrier.scope > Scope::workgroup ? words : words.first(1));
  }
  const bool images = overlap(semantics.modes, Modes::image);
  if (images) emit_words(std::span(agx::image_barrier).first(2));
  if (barrier.execution >= Scope::workgroup) emitter_.emit({agx::Op::threadgroup_barrier});
  if (images) emit_words(std::span(agx::image_barrier).last(2));
}

void MemorySelector::emit_words(std::span<const agx::BarrierWord> words) {
  for (const agx::BarrierWord word : words) {
    emitter_.emit({.op = agx::Op::memory_barrier, .barrier = word});
  }
}

}  // namespace litmus::compiler
