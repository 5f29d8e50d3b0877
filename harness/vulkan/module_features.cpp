#include <fmt/core.h>

#include <cstring>
#include <spirv-tools/libspirv.hpp>
#include <spirv/unified1/spirv.hpp11>
#include <unordered_map>

#include "harness/vulkan/module.h"

namespace litmus::vulkan {
namespace {

using Words = std::span<const std::uint32_t>;
using spv::Op;

// Past its end it reads as zeros, so that a broken module is left for the driver to refuse.
struct Instruction {
  std::uint32_t operator[](std::size_t at) const { return at < words.size() ? words[at] : 0; }
  std::size_t size() const { return words.size(); }
  std::string_view text() const {
    const Words operands = words.subspan(1);
    const auto* first = reinterpret_cast<const char*>(operands.data());
    return {first, strnlen(first, operands.size_bytes())};
  }

  Words words;
};

Op opcode_of(Instruction in) { return static_cast<Op>(in[0] & spv::OpCodeMask); }

class FeatureScan {
 public:
  explicit FeatureScan(Words spirv) {
    constexpr std::size_t header_words = 5;
    for (std::size_t at = header_words; at < spirv.size();) {
      const std::size_t length = spirv[at] >> spv::WordCountShift;
      if (length == 0 || length > spirv.size() - at) break;
      const Instruction in{spirv.subspan(at, length)};
      at += length;
      bool has_result = false;
      bool has_type = false;
      spv::HasResultAndType(opcode_of(in), &has_result, &has_type);
      if (has_result) definitions_[in[has_type ? 2 : 1]] = in;
      scan(in);
    }
  }

  std::vector<std::string> features;

 private:
  Instruction type_of(std::uint32_t id) { return definitions_[definitions_[id][1]]; }

  void scan(Instruction in) {
    const Op op = opcode_of(in);
    if (op >= Op::OpGroupNonUniformAllEqual && op <= Op::OpGroupNonUniformQuadSwap) {
      return scan_subgroup(definitions_[in[1]]);
    }
    switch (op) {
      case Op::OpExecutionMode:
      case Op::OpExecutionModeId: return scan_mode(in);
      case Op::OpExtension:
        if (in.text() == "SPV_KHR_non_semantic_info") {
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

  void scan_subgroup(Instruction type) {
    if (opcode_of(type) == Op::OpTypeVector) type = definitions_[type[2]];
    if ((opcode_of(type) == Op::OpTypeInt && type[2] != 32) ||
        (opcode_of(type) == Op::OpTypeFloat && type[2] == 16)) {
      features.emplace_back("shaderSubgroupExtendedTypes");
    }
  }

  void scan_mode(Instruction in) {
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
    const Instruction pointer_type = type_of(pointer);
    const Instruction type = definitions_[pointer_type[3]];
    const bool is_float = opcode_of(type) == Op::OpTypeFloat;
    if (!is_float && type[2] == 32) return;
    const auto storage = static_cast<spv::StorageClass>(pointer_type[2]);
    const char* place = storage == spv::StorageClass::Workgroup ? "Shared"
                        : storage == spv::StorageClass::Image   ? "Image"
                                                                : "Buffer";
    features.push_back(
        fmt::format("shader{}{}{}{}", place, is_float ? "Float" : "Int", type[2], operations));
  }

  std::unordered_map<std::uint32_t, Instruction> definitions_;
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
