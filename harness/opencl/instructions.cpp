#include "harness/opencl/instructions.h"

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

namespace litmus::opencl {

std::string SpirvInstruction::name() const {
  return std::string("Op") + spvOpcodeString(static_cast<std::uint32_t>(op));
}

std::vector<SpirvInstruction> instructions_of(std::span<const std::uint32_t> spirv) {
  using List = std::vector<SpirvInstruction>;
  const auto add = [](void* list, const spv_parsed_instruction_t* parsed) {
    SpirvInstruction read{static_cast<spv::Op>(parsed->opcode), parsed->type_id, parsed->result_id};
    for (const spv_parsed_operand_t& each : std::span(parsed->operands, parsed->num_operands)) {
      if (each.type == SPV_OPERAND_TYPE_TYPE_ID && each.offset == 1 && read.type != 0) continue;
      if (each.type == SPV_OPERAND_TYPE_RESULT_ID) continue;
      const std::uint64_t high = each.num_words == 2 ? parsed->words[each.offset + 1] : 0;
      read.operands.push_back({each.type, high << 32 | parsed->words[each.offset]});
    }
    static_cast<List*>(list)->push_back(std::move(read));
    return SPV_SUCCESS;
  };
  List list;
  if (spvBinaryParse(spvtools::Context(SPV_ENV_UNIVERSAL_1_6).CContext(), &list, spirv.data(),
                     spirv.size(), nullptr, add, nullptr) != SPV_SUCCESS) {
    throw std::runtime_error("the kernel's module is not SPIR-V");
  }
  return list;
}

Semantics semantics_from(std::uint32_t mask) {
  using enum spv::MemorySemanticsMask;
  const auto has = [&](spv::MemorySemanticsMask bits) {
    return (mask & static_cast<std::uint32_t>(bits)) != 0;
  };
  Semantics semantics;
  if (has(Acquire)) semantics.order = Order::acquire;
  if (has(Release)) semantics.order = Order::release;
  if (has(AcquireRelease)) semantics.order = Order::acquire_release;
  if (has(SequentiallyConsistent)) semantics.order = Order::sequential;
  if (has(CrossWorkgroupMemory)) semantics.classes = {StorageClass::buffer};
  if (has(WorkgroupMemory)) {
    semantics.classes = semantics.classes | StorageClasses{StorageClass::workgroup};
  }
  return semantics;
}

}  // namespace litmus::opencl
