// The basics of GLSL.std.450 and OpenCL.std.
#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/OpenCL.std.h>

#include "compiler/spirv/componentwise.h"
#include "compiler/spirv/names.h"

namespace litmus::compiler::spirv {
namespace {

template <Op at_least, Op at_most>
Operand clamped(const Scalars& s) {
  return s(at_most, s(at_least, s.a, s.b), s.c);
}

Operand absolute(const Scalars& s) { return s.magnitude(s.a); }

Formula glsl_formula(Word number) {
  switch (number) {
    case GLSLstd450UMin: return directly<Op::umin>;
    case GLSLstd450UMax: return directly<Op::umax>;
    case GLSLstd450SMin: return directly<Op::smin>;
    case GLSLstd450SMax: return directly<Op::smax>;
    case GLSLstd450UClamp: return clamped<Op::umax, Op::umin>;
    case GLSLstd450SClamp: return clamped<Op::smax, Op::smin>;
    case GLSLstd450SAbs: return absolute;
    case GLSLstd450FAbs: return [](const Scalars& s) { return s(Op::bit_and, s.a, ~sign_bit); };
    case GLSLstd450Fma:  // which need not be fused
      return [](const Scalars& s) { return s(Op::fadd, s(Op::fmul, s.a, s.b), s.c); };
    case GLSLstd450FMin:
    case GLSLstd450NMin: return [](const Scalars& s) { return s.float_minimum(s.a, s.b); };
    case GLSLstd450FMax:
    case GLSLstd450NMax: return [](const Scalars& s) { return s.float_maximum(s.a, s.b); };
    case GLSLstd450FClamp:
    case GLSLstd450NClamp:
      return [](const Scalars& s) { return s.float_minimum(s.float_maximum(s.a, s.b), s.c); };
    case GLSLstd450Floor: return directly<Op::ffloor>;
    case GLSLstd450Ceil:
      return
          [](const Scalars& s) { return s.float_negation(s(Op::ffloor, s.float_negation(s.a))); };
    case GLSLstd450Round:
    case GLSLstd450RoundEven: return directly<Op::fround_even>;
    case GLSLstd450Fract:
      return
          [](const Scalars& s) { return s(Op::fadd, s.a, s.float_negation(s(Op::ffloor, s.a))); };
    case GLSLstd450SSign:
      return [](const Scalars& s) { return s(Op::smin, s(Op::smax, s.a, ~Word{0}), 1); };
    case GLSLstd450FindUMsb: return directly<Op::find_msb>;
    case GLSLstd450FindSMsb:
      return [](const Scalars& s) {
        return s(Op::find_msb, s(Op::bit_xor, s.a, s(Op::sshr, s.a, 31)));
      };
    case GLSLstd450FindILsb:
      return
          [](const Scalars& s) { return s(Op::find_msb, s(Op::bit_and, s.a, s(Op::sub, 0, s.a))); };
    default: return nullptr;
  }
}

Formula opencl_formula(Word number) {
  switch (number) {
    case OpenCLLIB::UMin: return directly<Op::umin>;
    case OpenCLLIB::UMax: return directly<Op::umax>;
    case OpenCLLIB::SMin: return directly<Op::smin>;
    case OpenCLLIB::SMax: return directly<Op::smax>;
    case OpenCLLIB::UClamp: return clamped<Op::umax, Op::umin>;
    case OpenCLLIB::SClamp: return clamped<Op::smax, Op::smin>;
    case OpenCLLIB::SAbs: return absolute;
    case OpenCLLIB::UMul_hi: return directly<Op::umul_high>;
    case OpenCLLIB::Popcount: return directly<Op::bit_count>;
    case OpenCLLIB::Clz:
      return [](const Scalars& s) { return s(Op::sub, 31, s(Op::find_msb, s.a)); };
    default: return nullptr;
  }
}

}  // namespace

bool translate_extended(Context& context, const Inst& in) {
  if (in.opcode() != spv::Op::OpExtInst) return false;
  const auto set = context.instruction_sets.find(in.id(2));
  if (set == context.instruction_sets.end()) unsupported("this extended instruction set");
  if (set->second == InstructionSet::non_semantic) return true;

  const bool is_glsl = set->second == InstructionSet::glsl;
  const Formula formula = is_glsl ? glsl_formula(in.word(3)) : opencl_formula(in.word(3));
  if (formula == nullptr) unsupported(extended_name(context.imports.at(in.id(2)), in));
  apply_componentwise(context, in, 4, formula);
  return true;
}

}  // namespace litmus::compiler::spirv
