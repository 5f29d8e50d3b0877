#include "compiler/spirv/names.h"

#include <iterator>
#include <spirv-tools/libspirv.hpp>
#include <sstream>

namespace litmus::compiler::spirv {
namespace {

// The words of the last line of these instructions' disassembly.
std::vector<std::string> disassembled(std::initializer_list<Inst> instructions) {
  std::vector<std::uint32_t> words{spv::MagicNumber, spv::Version, 0, ~std::uint32_t{0}, 0};
  for (const Inst& in : instructions) {
    words.push_back((in.size() + 1) << spv::WordCountShift |
                    static_cast<std::uint32_t>(in.opcode()));
    words.insert(words.end(), in.from(0).begin(), in.from(0).end());
  }
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
           .Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER)) {
    return {};
  }
  std::istringstream line(text.substr(text.rfind('\n', text.size() - 2) + 1));
  return {std::istream_iterator<std::string>(line), {}};
}

}  // namespace

std::string last_enumerant(spv::Op opcode, std::initializer_list<std::uint32_t> operands) {
  const std::vector<std::string> words = disassembled({Inst(opcode, operands, 0)});
  return words.empty() ? "that SPIRV-Tools does not know" : words.back();
}

std::string name_of(spv::BuiltIn built_in) {
  return last_enumerant(spv::Op::OpDecorate,
                        {1, static_cast<std::uint32_t>(spv::Decoration::BuiltIn),
                         static_cast<std::uint32_t>(built_in)});
}

std::string name_of(spv::StorageClass storage) {
  return last_enumerant(spv::Op::OpTypeForwardPointer, {1, static_cast<std::uint32_t>(storage)});
}

std::string extended_name(const Inst& import, const Inst& in) {
  constexpr std::size_t name_at = 5;  // %result = OpExtInst %type %set Name
  const std::vector<std::string> words = disassembled({import, in});
  return import.text(1) + (words.size() > name_at ? " " + words[name_at] : "");
}

}  // namespace litmus::compiler::spirv
