// Hands arithmetic, extended and subgroup instructions to harness/script/arithmetic/.
#include <spirv/unified1/GLSL.std.450.h>

#include "harness/script/lower/context.h"
#include "harness/script/lower/float_controls.h"

namespace litmus::script::lowering {
namespace {

// A pointer counts as its address.
bool holds_numbers(const Type& type) {
  return type.kind <= Type::Kind::matrix || type.kind == Type::Kind::pointer;
}

Shape shape_of(const Type& type) {
  return {type.scalar, static_cast<std::uint32_t>(type.scalars),
          static_cast<std::uint32_t>(type.kind == Type::Kind::matrix ? type.length : 1)};
}

// Nothing unless the instruction takes numbers and gives numbers.
std::optional<Computation> computation_of(Context& context, const Inst& in,
                                          std::span<const Id> operands) {
  Computation computation;
  const Type& result = context.result_type(in);
  for (const Type::Member& member :
       result.members.empty() ? std::vector<Type::Member>{{&result}} : result.members) {
    if (!holds_numbers(*member.type)) return std::nullopt;
    computation.results.push_back(shape_of(*member.type));
  }
  for (const Id id : operands) {
    Value operand = context.plain(id);
    if (!holds_numbers(*operand.type)) return std::nullopt;
    computation.operands.push_back(
        {operand.type->scalar, std::move(operand.registers), shape_of(*operand.type).columns});
  }
  computation.precision = precision_of(context.module, context.entry, in);
  return computation;
}

// Modf and Frexp store their second result through a pointer.
Computed compute_glsl(Context& context, const Inst& in) {
  const std::uint32_t opcode = in.word(3);
  const bool stores = opcode == GLSLstd450Modf || opcode == GLSLstd450Frexp;
  const bool interpolates =
      opcode >= GLSLstd450InterpolateAtCentroid && opcode <= GLSLstd450InterpolateAtOffset;
  if (interpolates) return std::nullopt;
  const std::span<const Id> operands = std::span(context.module.ids_used_by(in)).subspan(1);
  auto computation = computation_of(context, in, stores ? operands.first(1) : operands);
  if (!computation) return std::nullopt;
  if (!stores) return lower_extended(context.code, opcode, *computation);

  const Pointer pointer = context.pointer(in.id(5));
  computation->results.push_back(shape_of(*pointer.pointee));
  Computed both = lower_extended(
      context.code, opcode == GLSLstd450Modf ? GLSLstd450ModfStruct : GLSLstd450FrexpStruct,
      *computation);
  if (!both) return std::nullopt;
  const std::size_t count = computation->results[0].count;
  store(context, pointer, {both->begin() + count, both->end()}, {});
  both->resize(count);
  return both;
}

void lower_extended_instruction(Context& context, const Inst& in) {
  const Inst& import = context.module.definition(in.id(2));
  const std::string set = import.text(1);
  if (set.starts_with("NonSemantic.") || set == "DebugInfo" || set == "OpenCL.DebugInfo.100")
    return;
  Computed scalars = set == "GLSL.std.450" ? compute_glsl(context, in) : std::nullopt;
  if (!scalars) throw Unsupported(extended_name(import, in));
  context.define(in, std::move(*scalars));
}

Computed compute_in_subgroup(Context& context, const Inst& in, Computation computation) {
  const spv::Op opcode = in.opcode();
  if (in.name().starts_with("OpGroupNonUniform") &&
      opcode != spv::Op::OpGroupNonUniformPartitionNV &&
      scope_of(context, in.id(2)) != Scope::subgroup) {
    throw Unsupported(in.name() + " at a scope other than Subgroup");
  }
  const bool reduces =
      opcode >= spv::Op::OpGroupNonUniformIAdd && opcode <= spv::Op::OpGroupNonUniformLogicalXor;
  if (reduces || opcode == spv::Op::OpGroupNonUniformBallotBitCount) {
    const auto operation = static_cast<spv::GroupOperation>(in.word(3));
    if (operation > spv::GroupOperation::ClusteredReduce) throw Unsupported(in.disassembly());
    computation.literals.push_back(in.word(3));
  }
  if ((reduces || opcode == spv::Op::OpGroupNonUniformRotateKHR) && in.size() > 5) {
    computation.literals.push_back(context.constant(in.id(5)));
    computation.operands.pop_back();
  }
  context.uses_subgroups = true;
  return lower_subgroup(context.code, opcode, computation, context.run.subgroup_size);
}

}  // namespace

bool lower_computation(Context& context, const Inst& in) {
  if (in.opcode() == spv::Op::OpExtInst) {
    lower_extended_instruction(context, in);
    return true;
  }
  if (!context.module.has_value(in)) return false;
  const std::vector<Id>& operands = context.module.ids_used_by(in);
  std::optional<Computation> computation = computation_of(context, in, operands);
  if (!computation) return false;
  Computed scalars;
  if (in.name().starts_with("OpGroupNonUniform") || in.name().starts_with("OpSubgroup")) {
    scalars = compute_in_subgroup(context, in, std::move(*computation));
  } else {
    const std::span<const std::uint32_t> literals = in.from(2 + operands.size());
    computation->literals.assign(literals.begin(), literals.end());
    scalars = lower_arithmetic(context.code, in.opcode(), *computation);
  }
  if (scalars) context.define(in, std::move(*scalars));
  return scalars.has_value();
}

}  // namespace litmus::script::lowering
