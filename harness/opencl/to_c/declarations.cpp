#include "harness/opencl/to_c/declarations.h"

#include <fmt/format.h>

namespace litmus::opencl {

using spv::Op;

Declarations::Declarations(const std::vector<SpirvInstruction>& module) {
  for (const SpirvInstruction& each : module) {
    if (each.id != 0) definitions_[each.id] = &each;
    if (each.op == Op::OpTypeArray) {
      typedefs += fmt::format("typedef {} t{}[{}];\n", type(each[0]), each.id, constant(each[1]));
    } else if (each.op == Op::OpDecorate) {
      const auto decoration = static_cast<spv::Decoration>(each[1]);
      if (decoration == spv::Decoration::SaturatedConversion) throw Untranslatable("saturation");
      if (decoration == spv::Decoration::BuiltIn) {
        builtin_of_[each[0]] = static_cast<spv::BuiltIn>(each[2]);
      }
    } else if (each.op == Op::OpVariable) {
      switch (static_cast<spv::StorageClass>(each[0])) {
        case spv::StorageClass::Workgroup: local_variables.push_back(&each); break;
        case spv::StorageClass::Input: builtins.push_back(&each); break;
        case spv::StorageClass::Function: break;
        default: throw Untranslatable("a variable at program scope");
      }
    }
  }
}

std::string Declarations::type(SpirvId id) const {
  const SpirvInstruction& declared = definition(id);
  switch (declared.op) {
    case Op::OpTypeVoid: return "void";
    case Op::OpTypeBool: return "bool";
    case Op::OpTypeInt:
      if (declared[0] == 64) return "ulong";
      return declared[0] == 32 ? "uint" : declared[0] == 16 ? "ushort" : "uchar";
    case Op::OpTypeVector: return fmt::format("{}{}", type(declared[0]), declared[1]);
    case Op::OpTypeArray: return fmt::format("t{}", id);
    case Op::OpTypePointer: return pointer_to(type(declared[1]), id);
    default: throw Untranslatable(declared.name());
  }
}

std::string Declarations::pointer_to(const std::string& pointee, SpirvId pointer_type) const {
  switch (static_cast<spv::StorageClass>(definition(pointer_type)[0])) {
    case spv::StorageClass::CrossWorkgroup: return pointee + " global *";
    case spv::StorageClass::Workgroup: return pointee + " local *";
    case spv::StorageClass::Input:
    case spv::StorageClass::Function: return pointee + " private *";
    default: throw Untranslatable("a pointer that is not global, local or private");
  }
}

std::string Declarations::value(SpirvId id) const {
  const SpirvInstruction& defined = definition(id);
  const auto typed = [&](const auto& bits) {
    return fmt::format("(({}){}ul)", type(defined.type), bits);
  };
  switch (defined.op) {
    case Op::OpConstant: return typed(defined[0]);
    case Op::OpConstantTrue: return "true";
    case Op::OpConstantFalse: return "false";
    case Op::OpUndef:
    case Op::OpConstantNull:
      if (type_of(id).op == Op::OpTypeArray) throw Untranslatable("a constant array");
      return typed(0);
    case Op::OpVariable:
      // Local memory can be declared only in the kernel, which passes its address on.
      if (static_cast<spv::StorageClass>(defined[0]) == spv::StorageClass::Workgroup) break;
      return fmt::format("(&m{})", id);
    default:
      if (defined.name().find("Constant") != std::string::npos)
        throw Untranslatable(defined.name());
  }
  return fmt::format("v{}", id);
}

std::string Declarations::signed_value(SpirvId id) const {
  return fmt::format("(({}){})", type(definition(id).type).substr(1), value(id));
}

std::uint32_t Declarations::constant(SpirvId id) const {
  const SpirvInstruction& defined = definition(id);
  if (defined.op == Op::OpConstantNull) return 0;
  if (defined.op != Op::OpConstant) throw Untranslatable("a scope, order or length that varies");
  return defined[0];
}

std::string Declarations::variable(const SpirvInstruction& declared) const {
  std::string initial;
  if (static_cast<spv::StorageClass>(declared[0]) == spv::StorageClass::Input) {
    initial = " = " + builtin_value(declared);
  } else if (declared.operands.size() > 1) {
    initial = " = " + value(declared[1]);
  }
  return fmt::format("{} m{}{};", type(definition(declared.type)[1]), declared.id, initial);
}

std::string Declarations::builtin_value(const SpirvInstruction& variable) const {
  const auto along_each_axis = [&](const char* function) {
    return fmt::format("({0})({1}(0), {1}(1), {1}(2))", type(definition(variable.type)[1]),
                       function);
  };
  const auto found = builtin_of_.find(variable.id);
  switch (found == builtin_of_.end() ? spv::BuiltIn::Max : found->second) {
    case spv::BuiltIn::WorkgroupId: return along_each_axis("get_group_id");
    case spv::BuiltIn::LocalInvocationId: return along_each_axis("get_local_id");
    case spv::BuiltIn::GlobalInvocationId: return along_each_axis("get_global_id");
    case spv::BuiltIn::WorkgroupSize: return along_each_axis("get_local_size");
    case spv::BuiltIn::NumWorkgroups: return along_each_axis("get_num_groups");
    case spv::BuiltIn::SubgroupId: return "get_sub_group_id()";
    case spv::BuiltIn::SubgroupLocalInvocationId: return "get_sub_group_local_id()";
    default: throw Untranslatable("a built-in that is not an id or a size");
  }
}

}  // namespace litmus::opencl
