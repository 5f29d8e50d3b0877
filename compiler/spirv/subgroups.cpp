// Subgroup operations, each from ORs over the active lanes. Shuffles, reductions and scans
// broadcast every lane's value in turn, which is slow and plainly right.
#include "compiler/spirv/componentwise.h"

namespace litmus::compiler::spirv {
namespace {

Operand own_lane(Context& context) { return context.builder.input(Input::subgroup_lane); }

Operand ballot(Context& context, Operand condition) {
  return context.emit(Op::subgroup_or, context.emit(Op::shl, condition, own_lane(context)));
}

Operand is_first_active(Context& context) {
  const Operand active = ballot(context, 1);
  const Operand lowest = context.emit(Op::bit_and, active, context.emit(Op::sub, 0, active));
  return context.emit(Op::bit_and, context.emit(Op::ushr, lowest, own_lane(context)), 1);
}

Operands broadcast(Context& context, Operand is_source, Id value) {
  Operands words = context.value(value).words;
  for (Operand& word : words) {
    word = context.emit(Op::subgroup_or, context.emit(Op::select, is_source, word, 0));
  }
  return words;
}

Operand of_lane(Context& context, Operand word, Word lane) {
  const Operand is_source = context.emit(Op::equal, own_lane(context), lane);
  return context.emit(Op::subgroup_or, context.emit(Op::select, is_source, word, 0));
}

Operands shuffle(Context& context, const Inst& in, Operand source) {
  Operands words = context.value(in.id(3)).words;
  for (Operand& word : words) {
    const Operand own = word;
    for (Word lane = 0; lane < subgroup_size; ++lane) {
      const Operand offered = of_lane(context, own, lane);
      word = context.emit(Op::select, context.emit(Op::equal, source, lane), offered, word);
    }
  }
  return words;
}

// The lanes that a group operation takes in, as a mask.
Operand lanes_in(Context& context, const Inst& in) {
  const auto from_own = [&](Word bits) { return context.emit(Op::shl, bits, own_lane(context)); };
  switch (static_cast<spv::GroupOperation>(in.word(3))) {
    case spv::GroupOperation::Reduce: return ~0U;
    case spv::GroupOperation::InclusiveScan: return context.emit(Op::bit_xor, from_own(~1U), ~0U);
    case spv::GroupOperation::ExclusiveScan: return context.emit(Op::bit_xor, from_own(~0U), ~0U);
    case spv::GroupOperation::ClusteredReduce: {
      const Word size = context.constant(in.id(5));
      if (size >= subgroup_size) return ~0U;
      const Operand first = context.emit(Op::bit_and, own_lane(context), ~(size - 1));
      return context.emit(Op::shl, (1U << size) - 1, first);
    }
    default: unsupported(in.disassembly());
  }
}

struct Reduction {
  Formula combine = nullptr;
  Word identity = 0;
};

Reduction reduction_of(spv::Op opcode) {
  constexpr Word one = 0x3f80'0000;
  constexpr Word infinity = 0x7f80'0000;
  switch (opcode) {
    case spv::Op::OpGroupNonUniformIAdd: return {directly<Op::add>, 0};
    case spv::Op::OpGroupNonUniformIMul: return {directly<Op::mul>, 1};
    case spv::Op::OpGroupNonUniformFAdd: return {directly<Op::fadd>, 0};
    case spv::Op::OpGroupNonUniformFMul: return {directly<Op::fmul>, one};
    case spv::Op::OpGroupNonUniformUMin: return {directly<Op::umin>, ~0U};
    case spv::Op::OpGroupNonUniformUMax: return {directly<Op::umax>, 0};
    case spv::Op::OpGroupNonUniformSMin: return {directly<Op::smin>, ~sign_bit};
    case spv::Op::OpGroupNonUniformSMax: return {directly<Op::smax>, sign_bit};
    case spv::Op::OpGroupNonUniformFMin:
      return {[](const Scalars& s) { return s.float_minimum(s.a, s.b); }, infinity};
    case spv::Op::OpGroupNonUniformFMax:
      return {[](const Scalars& s) { return s.float_maximum(s.a, s.b); }, sign_bit | infinity};
    case spv::Op::OpGroupNonUniformBitwiseAnd: return {directly<Op::bit_and>, ~0U};
    case spv::Op::OpGroupNonUniformLogicalAnd: return {directly<Op::bit_and>, 1};
    case spv::Op::OpGroupNonUniformBitwiseOr:
    case spv::Op::OpGroupNonUniformLogicalOr: return {directly<Op::bit_or>, 0};
    case spv::Op::OpGroupNonUniformBitwiseXor:
    case spv::Op::OpGroupNonUniformLogicalXor: return {directly<Op::bit_xor>, 0};
    default: return {};
  }
}

Operands reduce(Context& context, const Inst& in, Reduction reduction) {
  if (context.result_type(in).is_wide()) unsupported(in.name() + " on 64-bit numbers");
  const Operand active = ballot(context, 1);
  const Operand taken = context.emit(Op::bit_and, active, lanes_in(context, in));
  Operands words = context.value(in.id(4)).words;
  for (Operand& word : words) {
    const Operand own = std::exchange(word, reduction.identity);
    for (Word lane = 0; lane < subgroup_size; ++lane) {
      const Operand with_it =
          reduction.combine({context.builder, word, of_lane(context, own, lane)});
      word = context.emit(Op::select, context.emit(Op::bit_and, taken, 1U << lane), with_it, word);
    }
  }
  return words;
}

// A ballot's other words are for lanes that AGX does not have.
std::optional<Operand> of_ballot(Context& context, const Inst& in) {
  const auto bits = [&](std::size_t operand) { return context.words(in.id(operand), 4)[0]; };
  const auto bit = [&](Operand lane) {
    return context.emit(Op::bit_and, context.emit(Op::ushr, bits(3), lane), 1);
  };
  switch (in.opcode()) {
    case spv::Op::OpGroupNonUniformInverseBallot: return bit(own_lane(context));
    case spv::Op::OpGroupNonUniformBallotBitExtract: return bit(context.index(in.id(4)));
    case spv::Op::OpGroupNonUniformBallotBitCount:
      return context.emit(Op::bit_count, context.emit(Op::bit_and, bits(4), lanes_in(context, in)));
    case spv::Op::OpGroupNonUniformBallotFindMSB: return context.emit(Op::find_msb, bits(3));
    case spv::Op::OpGroupNonUniformBallotFindLSB:
      return context.emit(Op::find_msb,
                          context.emit(Op::bit_and, bits(3), context.emit(Op::sub, 0, bits(3))));
    default: return std::nullopt;
  }
}

std::optional<Operands> across_lanes(Context& context, const Inst& in) {
  if (const Reduction each = reduction_of(in.opcode()); each.combine)
    return reduce(context, in, each);
  if (const std::optional<Operand> word = of_ballot(context, in)) return Operands{*word};
  const auto shuffle_by = [&](Op step) {
    const Operand lane = own_lane(context);
    return shuffle(context, in, context.emit(step, lane, context.index(in.id(4))));
  };
  switch (in.opcode()) {
    case spv::Op::OpGroupNonUniformShuffle: return shuffle(context, in, context.index(in.id(4)));
    case spv::Op::OpGroupNonUniformShuffleXor: return shuffle_by(Op::bit_xor);
    case spv::Op::OpGroupNonUniformShuffleUp: return shuffle_by(Op::sub);
    case spv::Op::OpGroupNonUniformShuffleDown: return shuffle_by(Op::add);
    case spv::Op::OpGroupNonUniformElect: return Operands{is_first_active(context)};
    case spv::Op::OpGroupNonUniformAny:
      return Operands{context.emit(Op::subgroup_or, context.word(in.id(3)))};
    case spv::Op::OpGroupNonUniformAll: {
      const Operand objects = context.emit(Op::equal, context.word(in.id(3)), 0);
      return Operands{context.emit(Op::equal, context.emit(Op::subgroup_or, objects), 0)};
    }
    case spv::Op::OpGroupNonUniformBallot:
      return Operands{ballot(context, context.word(in.id(3))), 0, 0, 0};
    case spv::Op::OpGroupNonUniformBroadcastFirst:
      return broadcast(context, is_first_active(context), in.id(3));
    case spv::Op::OpGroupNonUniformBroadcast: {
      const Operand is_source = context.emit(Op::equal, own_lane(context), context.index(in.id(4)));
      return broadcast(context, is_source, in.id(3));
    }
    default: return std::nullopt;
  }
}

}  // namespace

bool translate_subgroup(Context& context, const Inst& in) {
  std::optional<Operands> words = across_lanes(context, in);
  if (!words) return false;
  if (translate_scope(context, in.id(2)) != Scope::subgroup) {
    unsupported(in.name() + " on more than a subgroup");
  }
  context.define(in, std::move(*words));
  return true;
}

}  // namespace litmus::compiler::spirv
