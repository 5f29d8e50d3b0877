// The instructions that only move scalars about. With constant indices they take no step.
#include <algorithm>

#include "harness/script/lower/context.h"
#include "harness/script/module/constants.h"

namespace litmus::script::lowering {
namespace {

Registers concatenated(Context& context, std::span<const std::uint32_t> ids) {
  Registers all;
  for (const std::uint32_t id : ids) {
    const Value part = context.plain(Id{id});
    if (part.is_coherent) throw Unsupported("a composite of pointers to what is Coherent");
    all.insert(all.end(), part.registers.begin(), part.registers.end());
  }
  return all;
}

Registers extracted(Context& context, const Inst& in) {
  const Value& whole = context.value(in.id(2));
  const Type::Member part = nested_part(*whole.type, in.from(3));
  const auto first = whole.registers.begin() + part.first_scalar;
  return {first, first + part.type->scalars};
}

Registers inserted(Context& context, const Inst& in) {
  Value whole = context.plain(in.id(3));
  const Type::Member part = nested_part(*whole.type, in.from(4));
  std::ranges::copy(concatenated(context, in.from(2).first(1)),
                    whole.registers.begin() + part.first_scalar);
  return whole.registers;
}

Registers shuffled(Context& context, const Inst& in) {
  const Registers both = concatenated(context, in.from(2).first(2));
  Registers result;
  for (const std::uint32_t at : in.from(4)) {
    result.push_back(at < both.size() ? both[at] : context.code.constant(undefined));
  }
  return result;
}

Registers dynamically_indexed(Context& context, const Inst& in) {
  Registers components = context.scalars(in.id(2));
  const Value at = context.plain(in.id(in.size() - 1));
  const std::string name = context.module.annotations().name(in.id(2));
  context.check({at.registers.at(0), context.code.number(components.size()),
                 name.empty() ? "a vector" : name});
  if (in.opcode() == spv::Op::OpVectorExtractDynamic) {
    return {context.pick(components, at.registers[0], at.type->scalar)};
  }
  const Register component = context.scalar(in.id(3));
  for (std::size_t i = 0; i < components.size(); ++i) {
    const Register is_here = context.compute(spv::Op::OpIEqual, at.type->scalar, at.registers[0],
                                             context.code.number(i));
    components[i] = context.code.select(is_here, component, components[i]);
  }
  return components;
}

void lower_select(Context& context, const Inst& in) {
  const Registers conditions = context.scalars(in.id(2));
  Value result = context.plain(in.id(3));
  const Value other = context.plain(in.id(4));
  require_alike(result, other);
  result.is_coherent = result.is_coherent || other.is_coherent;
  for (std::size_t i = 0; i < result.registers.size(); ++i) {
    result.registers[i] = context.code.select(conditions.at(conditions.size() == 1 ? 0 : i),
                                              result.registers[i], other.registers.at(i));
  }
  context.define(in.result(), std::move(result));
}

}  // namespace

void require_alike(const Value& one, const Value& other) {
  const auto is_null = [](const Value& value) {
    return value.registers.size() == 1 && value.registers[0] == operational::zero;
  };
  if (one.image != other.image) throw Unsupported("a choice between images of two variables");
  if (one.is_coherent != other.is_coherent && !is_null(one) && !is_null(other)) {
    throw Unsupported("a choice between pointers of which only one is to what is Coherent");
  }
}

bool lower_composite(Context& context, const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpUndef:
      context.code.spend(context.result_type(in).scalars);
      context.define(in,
                     Registers(context.result_type(in).scalars, context.code.constant(undefined)));
      break;
    case spv::Op::OpExpectKHR:
    case spv::Op::OpCopyObject: context.define(in.result(), context.value(in.id(2))); break;
    case spv::Op::OpCopyLogical: context.define(in, context.scalars(in.id(2))); break;
    case spv::Op::OpCompositeConstruct:
      context.define(in, concatenated(context, in.from(2)));
      break;
    case spv::Op::OpCompositeExtract: context.define(in, extracted(context, in)); break;
    case spv::Op::OpCompositeInsert: context.define(in, inserted(context, in)); break;
    case spv::Op::OpVectorShuffle: context.define(in, shuffled(context, in)); break;
    case spv::Op::OpVectorExtractDynamic:
    case spv::Op::OpVectorInsertDynamic:
      context.define(in, dynamically_indexed(context, in));
      break;
    case spv::Op::OpSelect: lower_select(context, in); break;
    default: return false;
  }
  return true;
}

}  // namespace litmus::script::lowering
