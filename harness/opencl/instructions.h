// A kernel's module as a list of instructions.
#pragma once

#include <spirv-tools/libspirv.h>

#include <cstdint>
#include <span>
#include <spirv/unified1/spirv.hpp11>
#include <string>
#include <vector>

#include "litmus/semantics.h"

namespace litmus::opencl {

struct SpirvInstruction {
  struct Operand {
    spv_operand_type_t kind{};
    std::uint64_t value = 0;  // of a string, nothing useful
  };

  spv::Op op{};
  std::uint32_t type = 0;
  std::uint32_t id = 0;
  std::vector<Operand> operands;  // after those two

  std::uint64_t operator[](std::size_t i) const { return operands.at(i).value; }
  std::string name() const;  // "OpLoad"
};

// Throws std::runtime_error if it is not SPIR-V.
std::vector<SpirvInstruction> instructions_of(std::span<const std::uint32_t> spirv);

// The order, and which of global and local memory, that a Memory Semantics operand names.
Semantics semantics_from(std::uint32_t mask);

}  // namespace litmus::opencl
