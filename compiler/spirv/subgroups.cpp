// Votes, ballots and broadcasts, each as an OR over the active lanes.
#include "compiler/spirv/context.h"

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

std::optional<Operands> across_lanes(Context& context, const Inst& in) {
  switch (in.opcode()) {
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
