// The instructions are from "Precision and Operation of SPIR-V Instructions" in the Vulkan
// specification. To leave one out is safe, since its result then only has a wider bound.
#include "harness/script/lower/float_controls.h"

#include <spirv/unified1/GLSL.std.450.h>

namespace litmus::script::lowering {
namespace {

bool respects_both_modes(spv::Op opcode) {
  using enum spv::Op;
  return opcode == OpFConvert || opcode == OpFNegate || opcode == OpFAdd || opcode == OpFSub ||
         opcode == OpFMul || opcode == OpVectorTimesScalar || opcode == OpMatrixTimesScalar ||
         (opcode >= OpFOrdEqual && opcode <= OpFUnordGreaterThanEqual);
}

bool respects_denormals(const Inst& in) {
  if (in.opcode() != spv::Op::OpExtInst) return respects_both_modes(in.opcode());
  switch (in.word(3)) {
    case GLSLstd450FAbs:
    case GLSLstd450FSign:
    case GLSLstd450FMin:
    case GLSLstd450FMax:
    case GLSLstd450FClamp:
    case GLSLstd450NMin:
    case GLSLstd450NMax:
    case GLSLstd450NClamp:
    case GLSLstd450FMix:
    case GLSLstd450Fma: return true;
    default: return false;
  }
}

}  // namespace

Precision precision_of(const SpirvModule& module, const EntryPoint& entry, const Inst& in) {
  const Annotations& annotations = module.annotations();
  Precision precision{.is_relaxed =
                          annotations.has(in.result(), spv::Decoration::RelaxedPrecision)};
  if (const auto mode = annotations.find(in.result(), spv::Decoration::FPRoundingMode)) {
    precision.rounding = static_cast<spv::FPRoundingMode>(*mode);
  }
  const bool respects_specials =
      (respects_both_modes(in.opcode()) || in.opcode() == spv::Op::OpFDiv) &&
      !annotations.has(in.result(), spv::Decoration::FPFastMathMode);
  for (const Inst& mode : entry.modes) {
    const auto which = static_cast<spv::ExecutionMode>(mode.word(1));
    if (which == spv::ExecutionMode::DenormPreserve && respects_denormals(in))
      precision.preserves_denormals |= mode.word(2);
    if (which == spv::ExecutionMode::SignedZeroInfNanPreserve && respects_specials)
      precision.preserves_specials |= mode.word(2);
  }
  return precision;
}

}  // namespace litmus::script::lowering
