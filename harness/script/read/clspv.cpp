#include "harness/script/read/clspv.h"

#include <spirv/unified1/NonSemanticClspvReflection.h>

#include "harness/script/read/descriptors.h"

namespace litmus::script {
namespace {

constexpr std::size_t first_argument = 4;

std::vector<const Inst*> reflection_in(const SpirvModule& module) {
  std::vector<const Inst*> found;
  for (const Inst& in : module.instructions()) {
    if (in.opcode() == spv::Op::OpExtInst &&
        module.definition(in.id(2)).text(1).starts_with("NonSemantic.ClspvReflection")) {
      found.push_back(&in);
    }
  }
  return found;
}

std::uint32_t argument(const SpirvModule& module, const Inst& in, std::size_t index) {
  const Constant* constant = module.constant(in.id(first_argument + index));
  if (constant == nullptr || constant->scalars.empty()) {
    compiler::spirv::invalid("expected a constant in clspv's reflection");
  }
  return constant->scalars[0].bits;
}

// The data is a string of two hexadecimal digits a byte.
void store_constant_data(Script& script, const SpirvModule& module, const Inst& in) {
  const std::string digits = module.definition(in.id(first_argument + 2)).text(1);
  for (const Binding& binding : script.runs.front().bindings) {
    if (binding.set != argument(module, in, 0) || binding.binding != argument(module, in, 1))
      continue;
    for (std::size_t i = 0; i < digits.size() / 2; ++i) {
      store_scalar(script.buffers[static_cast<std::size_t>(binding.buffer)].bytes, i, {.bits = 8},
                   parse_word("0x" + digits.substr(2 * i, 2)).value_or(0));
    }
  }
}

}  // namespace

std::map<std::uint64_t, std::uint32_t> clspv_push_constants(const SpirvModule& module,
                                                            const Run& run) {
  const std::array<std::uint64_t, 3> invocations = invocations_of(module, run);
  std::map<std::uint64_t, std::uint32_t> words;
  for (const Inst* in : reflection_in(module)) {
    for (std::size_t i = 0; i < 3; ++i) {
      const auto set = [&](std::uint64_t value) {
        words[argument(module, *in, 0) + 4 * i] = value;
      };
      switch (in->word(3)) {
        case NonSemanticClspvReflectionPushConstantGlobalSize: set(invocations[i]); break;
        case NonSemanticClspvReflectionPushConstantNumWorkgroups: set(run.groups[i]); break;
        case NonSemanticClspvReflectionPushConstantEnqueuedLocalSize:
          set(invocations[i] / run.groups[i]);
          break;
        case NonSemanticClspvReflectionPushConstantGlobalOffset:
        case NonSemanticClspvReflectionPushConstantRegionOffset:
        case NonSemanticClspvReflectionPushConstantRegionGroupOffset: set(0); break;
        default: break;
      }
    }
  }
  return words;
}

void apply_clspv_reflection(Script& script, const SpirvModule& module) {
  const Run& run = script.runs.front();
  if (run.push_constants) {
    std::vector<std::uint8_t>& bytes =
        script.buffers[static_cast<std::size_t>(*run.push_constants)].bytes;
    for (const auto& [offset, value] : clspv_push_constants(module, run)) {
      if (offset < bytes.size()) store_scalar(bytes, offset, word_type, value);
    }
  }
  for (const Inst* in : reflection_in(module)) {
    if (in->word(3) == NonSemanticClspvReflectionConstantDataStorageBuffer ||
        in->word(3) == NonSemanticClspvReflectionConstantDataUniform ||
        in->word(3) == NonSemanticClspvReflectionProgramScopeVariablesStorageBuffer) {
      store_constant_data(script, module, *in);
    }
  }
}

}  // namespace litmus::script
