#include <bit>

#include "compiler/spirv/context.h"
#include "compiler/spirv/names.h"

namespace litmus::compiler::spirv {
namespace {

using spv::BuiltIn;

Operand along_axis(Context& context, BuiltIn built_in, std::size_t axis) {
  const Word size = context.shader.workgroup_size[axis];
  const auto input = [&](Input x) { return context.builder.input(Input(slot(x) + axis)); };
  const auto local_id = [&] { return size == 1 ? Operand(0) : input(Input::local_id_x); };
  switch (built_in) {
    case BuiltIn::LocalInvocationId: return local_id();
    case BuiltIn::WorkgroupId: return input(Input::workgroup_id_x);
    case BuiltIn::NumWorkgroups: return input(Input::workgroups_x);
    case BuiltIn::GlobalSize: return context.emit(Op::mul, input(Input::workgroups_x), size);
    case BuiltIn::GlobalOffset: return 0;
    case BuiltIn::GlobalInvocationId: {
      const Operand first = context.emit(Op::mul, input(Input::workgroup_id_x), size);
      return context.emit(Op::add, first, local_id());
    }
    default: return size;
  }
}

Operand pixel_centre(Context& context, Input axis) {
  const Operand corner = context.emit(Op::unsigned_to_float, context.builder.input(axis));
  return context.emit(Op::fadd, corner, std::bit_cast<Word>(0.5F));
}

Operands components_of(Context& context, BuiltIn built_in) {
  Builder& builder = context.builder;
  const auto [x, y, z] = context.shader.workgroup_size;
  const auto from_own_lane = [&](Word bits) {
    return context.emit(Op::shl, bits, builder.input(Input::subgroup_lane));
  };
  switch (built_in) {
    case BuiltIn::LocalInvocationId:
    case BuiltIn::WorkgroupId:
    case BuiltIn::NumWorkgroups:
    case BuiltIn::GlobalSize:
    case BuiltIn::GlobalOffset:
    case BuiltIn::GlobalInvocationId:
    case BuiltIn::WorkgroupSize:
    case BuiltIn::EnqueuedWorkgroupSize:
      return {along_axis(context, built_in, 0), along_axis(context, built_in, 1),
              along_axis(context, built_in, 2)};
    case BuiltIn::LocalInvocationIndex: return {builder.input(Input::local_index)};
    case BuiltIn::SubgroupId: return {builder.input(Input::subgroup_id)};
    case BuiltIn::SubgroupLocalInvocationId: return {builder.input(Input::subgroup_lane)};
    case BuiltIn::SubgroupSize:
    case BuiltIn::SubgroupMaxSize: return {subgroup_size};
    case BuiltIn::NumSubgroups: return {(x * y * z + subgroup_size - 1) / subgroup_size};
    case BuiltIn::SubgroupEqMask: return {from_own_lane(1), 0, 0, 0};
    case BuiltIn::SubgroupGeMask: return {from_own_lane(~0U), 0, 0, 0};
    case BuiltIn::SubgroupGtMask: return {from_own_lane(~1U), 0, 0, 0};
    case BuiltIn::SubgroupLeMask:
      return {context.emit(Op::bit_xor, from_own_lane(~1U), ~0U), 0, 0, 0};
    case BuiltIn::SubgroupLtMask:
      return {context.emit(Op::bit_xor, from_own_lane(~0U), ~0U), 0, 0, 0};
    case BuiltIn::HelperInvocation: return {context.emit(Op::is_helper)};
    case BuiltIn::FragCoord:
      return {pixel_centre(context, Input::pixel_x), pixel_centre(context, Input::pixel_y), 0,
              std::bit_cast<Word>(1.0F)};
    case BuiltIn::SampleId:  // there is one sample to a pixel, and using its id asks for each
      context.shader.sample_shading = true;
      return {0};
    default: unsupported("the built-in " + name_of(built_in));
  }
}

}  // namespace

Operands built_in_words(Context& context, BuiltIn built_in, const Type& type) {
  Operands words;
  for (const Operand component : components_of(context, built_in)) {
    words.push_back(component);
    if (type.is_wide()) words.emplace_back(0);
  }
  return words;
}

}  // namespace litmus::compiler::spirv
