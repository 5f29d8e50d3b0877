// Types, constants and variables.
#include <fmt/core.h>

#include <algorithm>

#include "compiler/limits.h"
#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {
namespace {

using spv::StorageClass;

bool declares_type(spv::Op opcode) {
  return opcode >= spv::Op::OpTypeVoid && opcode <= spv::Op::OpTypeForwardPointer;
}

// A specialisation constant takes its default, since a dispatch gives no other value.
void declare_constant(Context& context, const Inst& in) {
  const Type& type = context.result_type(in);
  if (type.kind == Type::Kind::other) return context.define_unsupported(in.result(), type.name);
  if (in.opcode() == spv::Op::OpConstantNull) {
    context.nulls.insert(in.result());
    // It can still initialise a workgroup variable, which needs none of its words.
    if (type.words > max_value_words.most)
      return context.define_unsupported(in.result(), "so large a null constant as a value");
  }
  max_value_words.check(type.words);
  switch (in.opcode()) {
    case spv::Op::OpConstantTrue:
    case spv::Op::OpSpecConstantTrue: return context.define(in, {1});
    case spv::Op::OpConstant:
    case spv::Op::OpSpecConstant: return context.define(in, {in.from(2).begin(), in.from(2).end()});
    case spv::Op::OpConstantComposite:
    case spv::Op::OpSpecConstantComposite:
      translate_composite(context, {spv::Op::OpCompositeConstruct, in.from(0), in.position()});
      return;
    default:
      // A null pointer must not equal a pointer to the first variable.
      return context.define(
          in, Operands(type.words, type.kind == Type::Kind::pointer ? ~Word{0} : 0), Qualifiers{});
  }
}

void declare_constant_operation(Context& context, const Inst& in) {
  std::vector<Word> operands{in.word(0), in.word(1)};
  operands.insert(operands.end(), in.from(3).begin(), in.from(3).end());
  const Inst operation(static_cast<spv::Op>(in.word(2)), operands, in.position());
  if (!translate_expression(context, operation)) unsupported(operation.name() + " on constants");
}

bool is_readable(const Context& context, Id variable, const Type& type) {
  const auto forbids = [](const Type::Member& member) { return member.qualifiers.non_readable; };
  return !context.decorations.qualifiers(variable).non_readable &&
         (type.members.empty() || !std::ranges::all_of(type.members, forbids));
}

// Nothing if the variable is unsupported, which is then recorded.
std::optional<Operand> declare_descriptor(Context& context, Id id, const Type& type) {
  const auto refuse = [&](std::string feature) {
    context.define_unsupported(id, std::move(feature));
    return std::nullopt;
  };
  const auto binding = context.decorations.find(id, spv::Decoration::Binding);
  if (type.kind == Type::Kind::other) return refuse(type.name);
  if (!binding) return refuse("global memory that has no binding");
  if (type.kind == Type::Kind::array) return refuse("arrays of descriptors");
  const Word set = context.decorations.find(id, spv::Decoration::DescriptorSet).value_or(0);
  if ((set | *binding) > 0xffff) return refuse("descriptor sets and bindings past 65535");
  const bool is_image = type.kind == Type::Kind::image;
  return context.add_variable(
      {.storage = is_image ? Storage::image : Storage::buffer,
       .binding = set << 16 | *binding,
       .readable = is_readable(context, id, type),
       .aliased = context.decorations.find(id, spv::Decoration::Aliased).has_value()},
      is_image ? "image" : "buffer");
}

// A pointer to an input has the number of the built-in where the variable would be.
std::optional<Operand> declare_base(Context& context, const Inst& in, const Type& type) {
  const auto sized = [&](Storage storage, std::string_view stem) {
    return context.add_variable({.storage = storage, .bytes = type.bytes}, stem);
  };
  switch (static_cast<StorageClass>(in.word(2))) {
    case StorageClass::Function:
    case StorageClass::Private: return sized(Storage::local, "local");
    case StorageClass::Output: return sized(Storage::local, "output");
    case StorageClass::PushConstant: return sized(Storage::push_constants, "push");
    case StorageClass::Workgroup:
      if (context.decorations.find(type.id, spv::Decoration::Block)) {
        unsupported("workgroup variables with an explicit layout");
      }
      return sized(Storage::shared, "shared");
    case StorageClass::Uniform:
    case StorageClass::UniformConstant:
    case StorageClass::StorageBuffer: return declare_descriptor(context, in.result(), type);
    case StorageClass::Input:
      if (const auto built_in = context.decorations.find(in.result(), spv::Decoration::BuiltIn)) {
        return *built_in;
      }
      context.define_unsupported(in.result(), "inputs other than built-ins");
      return std::nullopt;
    default: context.define_unsupported(in.result(), in.disassembly()); return std::nullopt;
  }
}

void declare_variable(Context& context, const Inst& in) {
  const Type& type = context.pointee({&context.result_type(in)});
  const std::optional<Operand> base = declare_base(context, in, type);
  if (!base) return;
  context.define(in, {*base, 0}, context.decorations.qualifiers(in.result()));
  if (in.size() <= 3) return;
  if (static_cast<StorageClass>(in.word(2)) == StorageClass::Workgroup &&
      context.nulls.contains(in.id(3))) {
    return context.zeroed.push_back(base->variable());
  }
  if (!base->is_variable() || context.shader[base->variable()].storage != Storage::local) {
    unsupported("an initialiser on memory that invocations share");
  }
  store_value(context, {&context.result_type(in), {*base, 0}}, context.words(in.id(3), type.words),
              {});
}

}  // namespace

bool translate_declaration(Context& context, const Inst& in) {
  if (declares_type(in.opcode())) {
    context.types.declare(in, in.opcode() == spv::Op::OpTypeArray ? context.constant(in.id(2)) : 0);
    return true;
  }
  switch (in.opcode()) {
    case spv::Op::OpUndef:
    case spv::Op::OpConstantNull:
    case spv::Op::OpConstantTrue:
    case spv::Op::OpConstantFalse:
    case spv::Op::OpConstant:
    case spv::Op::OpConstantComposite:
    case spv::Op::OpSpecConstantTrue:
    case spv::Op::OpSpecConstantFalse:
    case spv::Op::OpSpecConstant:
    case spv::Op::OpSpecConstantComposite: declare_constant(context, in); return true;
    case spv::Op::OpSpecConstantOp: declare_constant_operation(context, in); return true;
    case spv::Op::OpVariable: declare_variable(context, in); return true;
    default: return false;
  }
}

}  // namespace litmus::compiler::spirv
