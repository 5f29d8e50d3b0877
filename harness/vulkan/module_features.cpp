#include <fmt/core.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>

#include "harness/vulkan/module.h"

namespace litmus::vulkan {
namespace {

using Words = std::span<const std::uint32_t>;
using spv::Op;

Op opcode_of(Words instruction) { return static_cast<Op>(instruction[0] & spv::OpCodeMask); }

class FeatureScan {
 public:
  explicit FeatureScan(Words spirv) : definitions_(spirv[3]) {
    constexpr std::size_t header_words = 5;
    for (Words rest = spirv.subspan(header_words); !rest.empty();) {
      const Words instruction = rest.first(rest[0] >> spv::WordCountShift);
      rest = rest.subspan(instruction.size());
      bool has_result = false;
      bool has_type = false;
      spv::HasResultAndType(opcode_of(instruction), &has_result, &has_type);
      if (has_result) definitions_.at(instruction[has_type ? 2 : 1]) = instruction;
      scan(instruction);
    }
  }

  std::vector<std::string> features;

 private:
  Words type_of(std::uint32_t id) const { return definitions_.at(definitions_.at(id)[1]); }

  void scan(Words in) {
    const Op op = opcode_of(in);
    if (op >= Op::OpGroupNonUniformAllEqual && op <= Op::OpGroupNonUniformQuadSwap) {
      return scan_subgroup(definitions_.at(in[1]));
    }
    switch (op) {
      case Op::OpExecutionMode:
      case Op::OpExecutionModeId: return scan_mode(in);
      case Op::OpExtension:
        if (std::strcmp(reinterpret_cast<const char*>(&in[1]), "SPV_KHR_non_semantic_info") == 0) {
          features.emplace_back("VK_KHR_shader_non_semantic_info");
        }
        return;
      case Op::OpVariable:
        if (in.size() > 4 && static_cast<spv::StorageClass>(in[3]) == spv::StorageClass::Workgroup)
          features.emplace_back("shaderZeroInitializeWorkgroupMemory");
        return;
      case Op::OpAtomicStore: return scan_atomic(in[1], "Atomics");
      case Op::OpAtomicFAddEXT: return scan_atomic(in[3], "AtomicAdd");
      case Op::OpAtomicFMinEXT:
      case Op::OpAtomicFMaxEXT: return scan_atomic(in[3], "AtomicMinMax");
      default:
        if (op >= Op::OpAtomicLoad && op <= Op::OpAtomicXor) scan_atomic(in[3], "Atomics");
    }
  }

  void scan_subgroup(Words type) {
    if (opcode_of(type) == Op::OpTypeVector) type = definitions_.at(type[2]);
    if ((opcode_of(type) == Op::OpTypeInt && type[2] != 32) ||
        (opcode_of(type) == Op::OpTypeFloat && type[2] == 16)) {
      features.emplace_back("shaderSubgroupExtendedTypes");
    }
  }

  void scan_mode(Words in) {
    const auto control = [&](const char* name) {
      features.push_back(fmt::format("shader{}Float{}", name, in[3]));
    };
    using enum spv::ExecutionMode;
    switch (static_cast<spv::ExecutionMode>(in[2])) {
      case LocalSizeId: features.emplace_back("maintenance4"); return;
      case SubgroupUniformControlFlowKHR:
        features.emplace_back("shaderSubgroupUniformControlFlow");
        return;
      case DenormPreserve: return control("DenormPreserve");
      case DenormFlushToZero: return control("DenormFlushToZero");
      case SignedZeroInfNanPreserve: return control("SignedZeroInfNanPreserve");
      case RoundingModeRTE: return control("RoundingModeRTE");
      case RoundingModeRTZ: return control("RoundingModeRTZ");
      default: return;
    }
  }

  void scan_atomic(std::uint32_t pointer, const char* operations) {
    const Words pointer_type = type_of(pointer);
    const Words type = definitions_.at(pointer_type[3]);
    const bool is_float = opcode_of(type) == Op::OpTypeFloat;
    if (!is_float && type[2] == 32) return;
    const auto storage = static_cast<spv::StorageClass>(pointer_type[2]);
    const char* place = storage == spv::StorageClass::Workgroup ? "Shared"
                        : storage == spv::StorageClass::Image   ? "Image"
                                                                : "Buffer";
    features.push_back(
        fmt::format("shader{}{}{}{}", place, is_float ? "Float" : "Int", type[2], operations));
  }

  std::vector<Words> definitions_;
};

}  // namespace

std::vector<std::string> features_used_by(Words spirv) { return FeatureScan(spirv).features; }

bool needs_scalar_layout(Words spirv) {
  const auto is_valid = [&](bool with_scalar_layout) {
    spvtools::ValidatorOptions options;
    options.SetUniformBufferStandardLayout(true);
    options.SetScalarBlockLayout(with_scalar_layout);
    return spvtools::SpirvTools(SPV_ENV_VULKAN_1_3).Validate(spirv.data(), spirv.size(), options);
  };
  return !is_valid(false) && is_valid(true);
}

std::string name_of(spv::Capability capability) {
  constexpr auto head = 2 << spv::WordCountShift | static_cast<std::uint32_t>(Op::OpCapability);
  std::string text;
  spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
      .Disassemble(
          {spv::MagicNumber, spv::Version, 0, 1, 0, head, static_cast<std::uint32_t>(capability)},
          &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER);
  const std::size_t first = text.find(' ') + 1;
  return text.substr(first, text.find('\n') - first);
}

}  // namespace litmus::vulkan
