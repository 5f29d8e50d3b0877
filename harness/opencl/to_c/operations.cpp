#include "harness/opencl/to_c/operations.h"

#include <fmt/format.h>

#include <optional>

#include "generators/shader/ast/opencl_c_ordering.h"

namespace litmus::opencl {
namespace {

using spv::Op;
namespace ast = generators::ast;

struct Infix {
  const char* token = nullptr;
  bool is_signed = false;
};

Infix infix_for(Op op) {
  switch (op) {
    case Op::OpIAdd: return {"+"};
    case Op::OpISub: return {"-"};
    case Op::OpIMul: return {"*"};
    case Op::OpUDiv: return {"/"};
    case Op::OpSDiv: return {"/", true};
    case Op::OpUMod: return {"%"};
    case Op::OpSRem: return {"%", true};
    case Op::OpLogicalAnd:
    case Op::OpBitwiseAnd: return {"&"};
    case Op::OpLogicalOr:
    case Op::OpBitwiseOr: return {"|"};
    case Op::OpBitwiseXor: return {"^"};
    case Op::OpShiftLeftLogical: return {"<<"};
    case Op::OpShiftRightLogical: return {">>"};
    case Op::OpShiftRightArithmetic: return {">>", true};
    case Op::OpLogicalEqual:
    case Op::OpIEqual: return {"=="};
    case Op::OpLogicalNotEqual:
    case Op::OpINotEqual: return {"!="};
    case Op::OpULessThan: return {"<"};
    case Op::OpULessThanEqual: return {"<="};
    case Op::OpUGreaterThan: return {">"};
    case Op::OpUGreaterThanEqual: return {">="};
    case Op::OpSLessThan: return {"<", true};
    case Op::OpSLessThanEqual: return {"<=", true};
    case Op::OpSGreaterThan: return {">", true};
    case Op::OpSGreaterThanEqual: return {">=", true};
    default: return {};
  }
}

std::optional<Operator> update_of(Op op) {
  switch (op) {
    case Op::OpAtomicIIncrement:
    case Op::OpAtomicIAdd: return Operator::add;
    case Op::OpAtomicIDecrement:
    case Op::OpAtomicISub: return Operator::sub;
    case Op::OpAtomicAnd: return Operator::bit_and;
    case Op::OpAtomicOr: return Operator::bit_or;
    case Op::OpAtomicXor: return Operator::bit_xor;
    case Op::OpAtomicSMin: return Operator::min;
    case Op::OpAtomicSMax: return Operator::max;
    case Op::OpAtomicUMin: return Operator::unsigned_min;
    case Op::OpAtomicUMax: return Operator::unsigned_max;
    case Op::OpAtomicExchange: return Operator::exchange;
    case Op::OpAtomicCompareExchangeWeak:
    case Op::OpAtomicCompareExchange: return Operator::compare_exchange;
    default: return std::nullopt;
  }
}

Scope scope_from(std::uint32_t word) {
  switch (static_cast<spv::Scope>(word)) {
    case spv::Scope::Subgroup: return Scope::subgroup;
    case spv::Scope::Workgroup: return Scope::workgroup;
    case spv::Scope::Device: return Scope::device;
    default: throw Untranslatable("a scope that is not a subgroup, a work-group or the device");
  }
}

std::vector<std::string> atomic_statements(const SpirvInstruction& in, const Declarations& names) {
  const SpirvInstruction& pointer = names.type_of(in[0]);
  const auto storage = static_cast<spv::StorageClass>(pointer[0]);
  const bool is_local = storage == spv::StorageClass::Workgroup;
  if (names.type(pointer[1]) != "uint" ||
      (!is_local && storage != spv::StorageClass::CrossWorkgroup)) {
    throw Untranslatable("an atomic that is not on a global or local uint");
  }
  ast::Access access{.opcode = in.op == Op::OpAtomicLoad    ? Opcode::load
                               : in.op == Op::OpAtomicStore ? Opcode::store
                                                            : Opcode::read_modify_write,
                     .scope = scope_from(names.constant(in[1])),
                     .semantics = semantics_from(names.constant(in[2])),
                     .op = update_of(in.op).value_or(Operator::exchange)};
  ast::AtomicOperands operands{is_local ? StorageClass::workgroup : StorageClass::buffer,
                               names.value(in[0]), in.id != 0 ? names.value(in.id) : "", "1u"};
  if (access.op == Operator::compare_exchange) {
    access.on_failure = semantics_from(names.constant(in[3]));
    operands.value = names.value(in[4]);
    operands.expected = names.value(in[5]);
  } else if (in.operands.size() > 3) {
    operands.value = names.value(in[3]);
  }
  return ast::atomic_in_c(access, operands);
}

// Arrays and vectors hold elements of one type, so each index is a step from the first.
std::string chain_address(const SpirvInstruction& in, const Declarations& names) {
  std::string address = names.value(in[0]);
  SpirvId pointee = names.type_of(in[0])[1];
  const bool steps_first = in.op == Op::OpPtrAccessChain || in.op == Op::OpInBoundsPtrAccessChain;
  for (std::size_t i = 1; i < in.operands.size(); ++i) {
    if (i > 1 || !steps_first) pointee = names.definition(pointee)[0];
    address = fmt::format("(({}){} + {})", names.pointer_to(names.type(pointee), in.type), address,
                          names.signed_value(in[i]));
  }
  return address;
}

// `flags` is the position of the instruction's optional memory operands.
std::string pointee_of(const SpirvInstruction& in, std::size_t flags, const Declarations& names) {
  const SpirvInstruction& pointer = names.type_of(in[0]);
  if (names.definition(pointer[1]).op == Op::OpTypeArray) throw Untranslatable("an array's copy");
  const bool is_volatile = in.operands.size() > flags &&
                           (in[flags] & static_cast<unsigned>(spv::MemoryAccessMask::Volatile));
  if (!is_volatile) return '*' + names.value(in[0]);
  return fmt::format("*({}){}", names.pointer_to(names.type(pointer[1]) + " volatile", pointer.id),
                     names.value(in[0]));
}

std::string scalar_result(const SpirvInstruction& in, const Declarations& names) {
  const auto operand = [&](std::size_t i) { return names.value(in[i]); };
  if (const auto [token, is_signed] = infix_for(in.op); token != nullptr) {
    if (!is_signed) return fmt::format("{} {} {}", operand(0), token, operand(1));
    return fmt::format("{} {} {}", names.signed_value(in[0]), token, names.signed_value(in[1]));
  }
  switch (in.op) {
    case Op::OpBitcast:
      if (names.type_of(in[0]).op == Op::OpTypeVector) throw Untranslatable("a vector's bits");
      [[fallthrough]];
    case Op::OpCopyObject:
    case Op::OpUConvert:
    case Op::OpConvertPtrToU:
    case Op::OpConvertUToPtr: return operand(0);
    case Op::OpSConvert: return names.signed_value(in[0]);
    case Op::OpSNegate: return '-' + operand(0);
    case Op::OpNot: return '~' + operand(0);
    case Op::OpLogicalNot: return '!' + operand(0);
    case Op::OpSelect: return fmt::format("{} ? {} : {}", operand(0), operand(1), operand(2));
    case Op::OpCompositeExtract: return fmt::format("{}.s{:x}", operand(0), in[1]);
    case Op::OpAccessChain:
    case Op::OpInBoundsAccessChain:
    case Op::OpPtrAccessChain:
    case Op::OpInBoundsPtrAccessChain: return chain_address(in, names);
    default: throw Untranslatable(in.name());
  }
}

}  // namespace

std::vector<std::string> operation_in_c(const SpirvInstruction& in, const Declarations& names) {
  if (update_of(in.op)) return atomic_statements(in, names);
  switch (in.op) {
    case Op::OpAtomicLoad:
    case Op::OpAtomicStore: return atomic_statements(in, names);
    case Op::OpMemoryBarrier:
      return ast::barrier_in_c({.scope = scope_from(names.constant(in[0])),
                                .semantics = semantics_from(names.constant(in[1]))});
    case Op::OpControlBarrier:
      return ast::barrier_in_c({true, scope_from(names.constant(in[0])),
                                scope_from(names.constant(in[1])),
                                semantics_from(names.constant(in[2]))});
    case Op::OpLoad: return {fmt::format("v{} = {};", in.id, pointee_of(in, 1, names))};
    case Op::OpStore:
      return {fmt::format("{} = {};", pointee_of(in, 2, names), names.value(in[1]))};
    default: break;
  }
  const std::string result = scalar_result(in, names);
  if (names.definition(in.type).op == Op::OpTypeVector) {
    throw Untranslatable(in.name() + " on vectors");
  }
  return {fmt::format("v{} = ({})({});", in.id, names.type(in.type), result)};
}

}  // namespace litmus::opencl
