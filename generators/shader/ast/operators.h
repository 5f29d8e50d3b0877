// Each operator, as SPIR-V and GLSL spell it.
#pragma once

#include <spirv/unified1/spirv.hpp>
#include <stdexcept>
#include <string_view>

#include "generators/shader/ast/ast.h"
#include "litmus/value_type.h"

namespace litmus::generators::ast {

struct OperatorSpelling {
  spv::Op spirv;
  std::string_view glsl;
  bool is_signed = false;
};

constexpr OperatorSpelling binary_operator(Operation operation) {
  switch (operation) {
    case Operation::add: return {spv::OpIAdd, "+"};
    case Operation::subtract: return {spv::OpISub, "-"};
    case Operation::multiply: return {spv::OpIMul, "*"};
    case Operation::signed_divide: return {spv::OpSDiv, "/", true};
    case Operation::divide: return {spv::OpUDiv, "/"};
    case Operation::remainder: return {spv::OpUMod, "%"};
    case Operation::bit_and: return {spv::OpBitwiseAnd, "&"};
    case Operation::bit_or: return {spv::OpBitwiseOr, "|"};
    case Operation::bit_xor: return {spv::OpBitwiseXor, "^"};
    case Operation::shift_right: return {spv::OpShiftRightLogical, ">>"};
    case Operation::equal: return {spv::OpIEqual, "=="};
    case Operation::not_equal: return {spv::OpINotEqual, "!="};
    case Operation::signed_less: return {spv::OpSLessThan, "<", true};
    case Operation::signed_less_equal: return {spv::OpSLessThanEqual, "<=", true};
    case Operation::less: return {spv::OpULessThan, "<"};
    case Operation::less_equal: return {spv::OpULessThanEqual, "<="};
    case Operation::either: return {spv::OpLogicalOr, "||"};
    default: throw std::logic_error("not a binary operation");
  }
}

// The GLSL is the end of a function's name.
constexpr OperatorSpelling atomic_operator(const Access& access) {
  if (access.opcode == Opcode::load) return {spv::OpAtomicLoad, "Load"};
  if (access.opcode == Opcode::store) return {spv::OpAtomicStore, "Store"};
  if (properties_of(access.type).is_float) {
    if (access.op == Operator::add) return {spv::OpAtomicFAddEXT, "Add"};
    if (access.op == Operator::min) return {spv::OpAtomicFMinEXT, "Min"};
    if (access.op == Operator::max) return {spv::OpAtomicFMaxEXT, "Max"};
  }
  switch (access.op) {
    case Operator::add: return {spv::OpAtomicIAdd, "Add"};
    case Operator::sub: return {spv::OpAtomicISub, "Add"};
    case Operator::bit_and: return {spv::OpAtomicAnd, "And"};
    case Operator::bit_or: return {spv::OpAtomicOr, "Or"};
    case Operator::bit_xor: return {spv::OpAtomicXor, "Xor"};
    case Operator::min: return {spv::OpAtomicSMin, "Min", true};
    case Operator::max: return {spv::OpAtomicSMax, "Max", true};
    case Operator::unsigned_min: return {spv::OpAtomicUMin, "Min"};
    case Operator::unsigned_max: return {spv::OpAtomicUMax, "Max"};
    case Operator::exchange: return {spv::OpAtomicExchange, "Exchange"};
    case Operator::compare_exchange: return {spv::OpAtomicCompareExchange, "CompSwap"};
    default: throw std::logic_error("no shader has such an atomic");
  }
}

}  // namespace litmus::generators::ast
