// The names of SPIR-V's enumerants, for a refusal.
#pragma once

#include "compiler/spirv/reader.h"

namespace litmus::compiler::spirv {

// The name of the enumerant that is an instruction's last operand, such as "FragCoord" or "Output".
std::string last_enumerant(spv::Op opcode, std::initializer_list<std::uint32_t> operands);
std::string name_of(spv::BuiltIn built_in);
std::string name_of(spv::StorageClass storage);

// Of an OpExtInst, given the OpExtInstImport of its set: "GLSL.std.450 InterpolateAtSample".
std::string extended_name(const Inst& import, const Inst& in);

}  // namespace litmus::compiler::spirv
