// Built-ins are computed where they are used, so that an invocation need not carry them.
#include <algorithm>

#include "harness/script/lower/context.h"

namespace litmus::script::lowering {
namespace {

using spv::BuiltIn;
using Triple = std::array<std::uint32_t, 3>;

// number / below % size, where the number is less than `total`.
Register digit_of(Context& context, Register number, std::uint64_t below, std::uint64_t size,
                  std::uint64_t total) {
  if (size == 1 || below >= total) return operational::zero;
  if (below > 1) {
    number = context.compute(spv::Op::OpUDiv, uint32_type, number, context.code.number(below));
  }
  if (below * size >= total) return number;
  return context.compute(spv::Op::OpUMod, uint32_type, number, context.code.number(size));
}

Registers position_in(Context& context, Register number, const Triple& size) {
  const auto [x, y, z] = size;
  const std::uint64_t total = std::uint64_t{x} * y * z;
  return {digit_of(context, number, 1, x, total), digit_of(context, number, x, y, total),
          digit_of(context, number, std::uint64_t{x} * y, z, total)};
}

Registers global_position(Context& context) {
  Registers position = position_in(context, operational::local_index, context.workgroup_size);
  const Registers group = position_in(context, operational::workgroup_index, context.run.groups);
  for (std::size_t axis = 0; axis < position.size(); ++axis) {
    const Register first = context.compute(spv::Op::OpIMul, uint32_type, group[axis],
                                           context.code.number(context.workgroup_size[axis]));
    position[axis] = context.compute(spv::Op::OpIAdd, uint32_type, first, position[axis]);
  }
  return position;
}

// One word of the mask of the lanes from `first` up to but not including `last`.
Scalar lane_mask_word(std::uint32_t word, const Scalar& first, const Scalar& last, const Scalar&) {
  const auto below = [&](std::int64_t lane) {
    return (std::uint64_t{1} << std::clamp<std::int64_t>(lane - 32 * std::int64_t{word}, 0, 32)) -
           1;
  };
  return {below(last.bits) & ~below(first.bits)};
}

Registers subgroup_built_in(Context& context, BuiltIn built_in) {
  CodeBuilder& code = context.code;
  const std::uint32_t size = context.run.subgroup_size;
  const std::uint32_t total = context.invocations_in_workgroup();
  const std::uint32_t count = (total + size - 1) / size;
  const Register lane = digit_of(context, operational::local_index, 1, size, total);
  const Register next = context.compute(spv::Op::OpIAdd, uint32_type, lane, code.number(1));
  const auto mask = [&](Register first, Register last) {
    Registers words;
    for (std::uint32_t word = 0; word < 4; ++word) {
      words.push_back(32 * word < size ? code.compute({lane_mask_word, word}, first, last)
                                       : operational::zero);
    }
    return words;
  };
  context.uses_subgroups = true;
  switch (built_in) {
    case BuiltIn::SubgroupSize: return {code.number(size)};
    case BuiltIn::NumSubgroups: return {code.number(count)};
    case BuiltIn::SubgroupId:
      return {digit_of(context, operational::local_index, size, count, total)};
    case BuiltIn::SubgroupLocalInvocationId: return {lane};
    case BuiltIn::SubgroupEqMask: return mask(lane, next);
    case BuiltIn::SubgroupGeMask: return mask(lane, code.number(size));
    case BuiltIn::SubgroupGtMask: return mask(next, code.number(size));
    case BuiltIn::SubgroupLeMask: return mask(operational::zero, next);
    case BuiltIn::SubgroupLtMask: return mask(operational::zero, lane);
    default: throw Unsupported("the built-in " + name_of(built_in));
  }
}

}  // namespace

Registers built_in_scalars(Context& context, BuiltIn built_in) {
  const auto numbers = [&](const Triple& each) {
    return Registers{context.code.number(each[0]), context.code.number(each[1]),
                     context.code.number(each[2])};
  };
  switch (built_in) {
    case BuiltIn::LocalInvocationIndex: return {operational::local_index};
    case BuiltIn::LocalInvocationId:
      return position_in(context, operational::local_index, context.workgroup_size);
    case BuiltIn::WorkgroupId:
      return position_in(context, operational::workgroup_index, context.run.groups);
    case BuiltIn::GlobalInvocationId: return global_position(context);
    case BuiltIn::NumWorkgroups: return numbers(context.run.groups);
    case BuiltIn::WorkgroupSize: return numbers(context.workgroup_size);
    case BuiltIn::DeviceIndex: return {operational::zero};
    default: return subgroup_built_in(context, built_in);
  }
}

}  // namespace litmus::script::lowering
