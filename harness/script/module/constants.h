// The values of a module's constants.
#pragma once

#include "harness/script/module/spirv_module.h"

namespace litmus::script {

// OpUndef counts.
bool declares_constant(spv::Op opcode);

// Nothing if it is of a kind that has no value here, such as a sampler.
std::optional<Constant> evaluate_constant(const SpirvModule& module, const Inst& in);

// The part of a composite that the literal indices of OpCompositeExtract or OpCompositeInsert name.
Type::Member nested_part(const Type& composite, std::span<const std::uint32_t> indices);

}  // namespace litmus::script
