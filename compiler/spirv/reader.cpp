#include "compiler/spirv/reader.h"

#include <fmt/format.h>

#include <spirv-tools/libspirv.hpp>

#include "compiler/errors.h"
#include "compiler/limits.h"

namespace litmus::compiler::spirv {

void invalid(const std::string& problem) { throw InvalidSpirv(problem); }

void unsupported(const std::string& feature) {
  throw UnsupportedSpirv("the bundled compiler does not support " + feature);
}

std::string Inst::name() const {
  return fmt::format("Op{}", spvOpcodeString(static_cast<Word>(opcode_)));
}

std::string Inst::disassembly() const {
  std::vector<Word> module{
      spv::MagicNumber,
      spv::Version,
      0,
      ~Word{0},
      0,
      static_cast<Word>(size() + 1) << spv::WordCountShift | static_cast<Word>(opcode_)};
  module.insert(module.end(), operands_.begin(), operands_.end());
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
           .Disassemble(module, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER)) {
    return fmt::format("`{} {}`", name(), fmt::join(operands_, " "));
  }
  return fmt::format("`{}`", text.substr(0, text.find('\n')));
}

Word Inst::word(std::size_t operand) const {
  if (operand >= size()) invalid(fmt::format("expected another operand of {}", name()));
  return operands_[operand];
}

std::span<const Word> Inst::from(std::size_t operand) const {
  if (operand > 0) word(operand - 1);
  return operands_.subspan(operand);
}

std::string Inst::text(std::size_t operand) const {
  std::string text;
  for (std::size_t byte = 0;; ++byte) {
    const auto next = static_cast<char>(word(operand + byte / 4) >> byte % 4 * 8);
    if (next == 0) return text;
    text += next;
  }
}

std::vector<Inst> read_instructions(std::span<const Word> module) {
  if (module.size() < header_words || module[0] != spv::MagicNumber) {
    throw InvalidSpirv(0, "expected a SPIR-V header");
  }
  max_module_words.check(module.size());
  std::vector<Inst> instructions;
  instructions.reserve(module.size() / 3);
  for (std::size_t position = header_words; position < module.size();) {
    const std::size_t count = module[position] >> spv::WordCountShift;
    if (count == 0 || count > module.size() - position) {
      throw InvalidSpirv(position, fmt::format("expected an instruction of 1 to {} words, found {}",
                                               module.size() - position, count));
    }
    instructions.emplace_back(static_cast<spv::Op>(module[position] & spv::OpCodeMask),
                              module.subspan(position + 1, count - 1), position);
    position += count;
  }
  return instructions;
}

}  // namespace litmus::compiler::spirv
