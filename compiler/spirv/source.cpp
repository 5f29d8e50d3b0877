#include "compiler/spirv/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <spirv-tools/libspirv.hpp>

#include "compiler/spirv/reader.h"

namespace litmus::compiler {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";

// SPIRV-Tools, keeping the first error that it reports.
struct Tools {
  explicit Tools(spv_target_env environment) : tools(environment) {
    tools.SetMessageConsumer(
        [this](spv_message_level_t level, const char*, const spv_position_t& at, const char* text) {
          if (level > SPV_MSG_ERROR || !problem.empty()) return;
          position = at;
          problem = text;
          problem.erase(problem.find_last_not_of(" \n") + 1);
        });
  }

  spvtools::SpirvTools tools;
  spv_position_t position{};
  std::string problem;
};

// The version that a disassembly's header comment states.
spv_target_env environment_of(std::string_view text) {
  constexpr std::string_view version_comment = "; Version: ";
  spv_target_env environment = SPV_ENV_UNIVERSAL_1_5;
  if (const std::size_t at = text.find(version_comment); at != std::string_view::npos) {
    const std::string name = fmt::format("spv{}", text.substr(at + version_comment.size(), 3));
    if (!spvParseTargetEnv(name.c_str(), &environment)) return SPV_ENV_UNIVERSAL_1_5;
  }
  return environment;
}

// Where each opcode is. Only opcodes begin with "Op" and a capital, outside comments and strings.
std::vector<std::string> opcode_positions(std::string_view text) {
  std::vector<std::string> positions;
  std::size_t line = 1;
  std::size_t line_start = 0;
  char closer = 0;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const char c = text[at];
    if (c == '\n') {
      ++line;
      line_start = at + 1;
    }
    if (closer != 0) {
      if (c == '\\' && closer == '"') ++at;
      if (c == closer) closer = 0;
    } else if (c == '"' || c == ';') {
      closer = c == ';' ? '\n' : c;
    } else if (text.substr(at, 2) == "Op" && at + 2 < text.size() &&
               std::isupper(static_cast<unsigned char>(text[at + 2])) != 0 &&
               (at == 0 || std::isspace(static_cast<unsigned char>(text[at - 1])) != 0)) {
      positions.push_back(fmt::format("{}:{}", line, at - line_start + 1));
    }
  }
  return positions;
}

std::vector<Word> binary_words(std::string_view bytes) {
  if (bytes.size() % 4 != 0) throw InvalidSpirv(bytes.size() / 4, "expected a whole word");
  std::vector<Word> words(bytes.size() / 4);
  std::memcpy(words.data(), bytes.data(), bytes.size());
  if (words[0] == __builtin_bswap32(spv::MagicNumber)) {
    for (Word& word : words) word = __builtin_bswap32(word);
  }
  return words;
}

}  // namespace

SpirvSource::SpirvSource(std::string name, std::string_view contents) : name_(std::move(name)) {
  if (contents.starts_with(byte_order_mark)) contents.remove_prefix(byte_order_mark.size());
  // The version word of every binary has a zero byte, and no text has one.
  const bool is_binary = contents.find('\0') != std::string_view::npos;
  if (!is_binary) assemble(contents);
  try {
    if (is_binary) words_ = binary_words(contents);
    validate();
  } catch (const InvalidSpirv& error) {
    throw InvalidSpirv(located(error));
  } catch (const UnsupportedSpirv& error) {
    throw UnsupportedSpirv(located(error));
  }
}

void SpirvSource::assemble(std::string_view text) {
  Tools assembler(environment_of(text));
  if (!assembler.tools.Assemble(text.data(), text.size(), &words_)) {
    throw InvalidSpirv(fmt::format("{}:{}:{}: {}", name_, assembler.position.line + 1,
                                   assembler.position.column + 1, assembler.problem));
  }
  text_positions_ = opcode_positions(text);
  if (text_positions_.empty()) {
    throw InvalidSpirv(fmt::format("{}:1:1: expected a SPIR-V instruction", name_));
  }
}

// The validator counts instructions from 1, and gives 0 for a fault of the whole module.
void SpirvSource::validate() const {
  const std::vector<spirv::Inst> instructions = spirv::read_instructions(words_);
  Tools validator(SPV_ENV_UNIVERSAL_1_6);
  if (validator.tools.Validate(words_)) return;
  const std::size_t number = std::min(validator.position.index, instructions.size());
  throw InvalidSpirv(number == 0 ? 0 : instructions[number - 1].position(), validator.problem);
}

std::string SpirvSource::located(const SpirvError& error) const {
  if (text_positions_.empty() || !error.word()) return fmt::format("{}: {}", name_, error.what());
  std::size_t number = 0;
  for (std::size_t word = spirv::header_words;
       word < *error.word() && number + 1 < text_positions_.size(); ++number) {
    word += words_[word] >> spv::WordCountShift;
  }
  return fmt::format("{}:{}: {}", name_, text_positions_[number], error.problem());
}

Shader SpirvSource::translate(const Options& options) const {
  try {
    return translate_spirv(words_, options);
  } catch (const InvalidSpirv& error) {
    throw InvalidSpirv(located(error));
  } catch (const UnsupportedSpirv& error) {
    throw UnsupportedSpirv(located(error));
  }
}

}  // namespace litmus::compiler
