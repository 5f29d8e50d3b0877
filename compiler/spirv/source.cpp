#include "compiler/spirv/source.h"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cstring>
#include <spirv-tools/libspirv.hpp>
#include <utility>

#include "compiler/spirv/reader.h"

namespace litmus::compiler {
namespace {

constexpr std::string_view byte_order_mark = "\xef\xbb\xbf";
constexpr std::size_t bound_word = 3;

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

// The one that the text most likely means comes first.
std::vector<spv_target_env> environments_to_try(std::string_view text,
                                                const SourceOptions& options) {
  spv_target_env named = SPV_ENV_UNIVERSAL_1_0;
  if (spvParseTargetEnv(options.environment.c_str(), &named)) return {named};
  std::vector<spv_target_env> environments{environment_of(text)};
  if (!options.is_lenient) return environments;
  // What is valid before 1.4 is valid at 1.3, and so on.
  for (const auto other : {SPV_ENV_UNIVERSAL_1_3, SPV_ENV_UNIVERSAL_1_5, SPV_ENV_UNIVERSAL_1_6}) {
    if (other != environments.front()) environments.push_back(other);
  }
  return environments;
}

bool hangs_on_version(std::string_view problem) {
  return problem.find("version") != std::string_view::npos ||
         problem.find("nterface") != std::string_view::npos;
}

// Only opcodes begin with "Op" and a capital, outside comments and strings.
std::vector<SpirvSource::Spelling> spellings_in(std::string_view text) {
  std::vector<SpirvSource::Spelling> spellings;
  std::string_view last_id;
  std::string_view result;
  std::uint32_t line = 1;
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
    } else if (c == '%') {
      last_id = text.substr(at, text.find_first_of(" \t\r\n;\"", at) - at);
      at += last_id.size() - 1;
    } else if (c == '=') {
      result = last_id;
    } else if (text.substr(at, 2) == "Op" && at + 2 < text.size() &&
               std::isupper(static_cast<unsigned char>(text[at + 2])) != 0 &&
               (at == 0 || std::isspace(static_cast<unsigned char>(text[at - 1])) != 0)) {
      spellings.push_back({line, static_cast<std::uint32_t>(at - line_start + 1),
                           std::string(std::exchange(result, {}))});
    }
  }
  return spellings;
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

// The validator counts instructions from 1, and gives 0 for a fault of the whole module.
std::optional<InvalidSpirv> find_invalid(const std::vector<Word>& module,
                                         const SourceOptions& options) {
  const std::vector<spirv::Inst> instructions = spirv::read_instructions(module);
  spvtools::ValidatorOptions rules;
  rules.SetScalarBlockLayout(options.is_lenient);
  rules.SetWorkgroupScalarBlockLayout(options.is_lenient);
  Tools validator(SPV_ENV_UNIVERSAL_1_6);
  if (validator.tools.Validate(module.data(), module.size(), rules)) return std::nullopt;
  const std::size_t number = std::min(validator.position.index, instructions.size());
  return InvalidSpirv(number == 0 ? 0 : instructions[number - 1].position(), validator.problem);
}

bool is_target_environment(const std::string& name) {
  spv_target_env ignored = SPV_ENV_UNIVERSAL_1_0;
  return spvParseTargetEnv(name.c_str(), &ignored);
}

SpirvSource::SpirvSource(std::string name, std::string_view contents, const SourceOptions& options)
    : name_(std::move(name)) {
  if (contents.starts_with(byte_order_mark)) contents.remove_prefix(byte_order_mark.size());
  try {
    // The version word of every binary has a zero byte, and no text has one.
    if (contents.find('\0') == std::string_view::npos) {
      read_assembly(contents, options);
    } else {
      words_ = binary_words(contents);
      validate(options);
    }
  } catch (const InvalidSpirv& error) {
    if (!error.word()) throw;
    throw InvalidSpirv(located(error));
  } catch (const UnsupportedSpirv& error) {
    throw UnsupportedSpirv(located(error));
  }
}

void SpirvSource::read_assembly(std::string_view text, const SourceOptions& options) {
  spellings_ = spellings_in(text);
  std::optional<InvalidSpirv> reported;
  for (const spv_target_env environment : environments_to_try(text, options)) {
    try {
      Tools assembler(environment);
      if (!assembler.tools.Assemble(text.data(), text.size(), &words_)) {
        throw InvalidSpirv(fmt::format("{}:{}:{}: {}", name_, assembler.position.line + 1,
                                       assembler.position.column + 1, assembler.problem));
      }
      if (spellings_.empty()) {
        throw InvalidSpirv(fmt::format("{}:1:1: expected a SPIR-V instruction", name_));
      }
      validate(options);
      return;
    } catch (const InvalidSpirv& error) {
      if (reported && (!hangs_on_version(reported->what()) || hangs_on_version(error.what()))) {
        continue;
      }
      reported = error.word() ? InvalidSpirv(located(error)) : error;
    }
  }
  throw InvalidSpirv(reported->what());
}

void SpirvSource::validate(const SourceOptions& options) const {
  if (const auto fault = find_invalid(words_, options)) {
    throw InvalidSpirv(*fault->word(), with_own_ids(fault->problem()));
  }
}

// The validator writes an id as 7[%name], with a number and a name that are not the user's.
std::string SpirvSource::with_own_ids(const std::string& problem) const {
  const std::vector<std::string> names = id_names();
  std::string text;
  std::size_t done = 0;
  for (std::size_t open = 0; (open = problem.find("[%", open)) != std::string::npos; ++open) {
    const std::size_t start = problem.find_last_not_of("0123456789", open - 1) + 1;
    const std::size_t close = problem.find(']', open);
    const std::size_t id = std::strtoul(&problem[start], nullptr, 10);
    if (start < done || close == std::string::npos || id >= names.size() || names[id].empty()) {
      continue;
    }
    text += problem.substr(done, start - done) + names[id];
    done = close + 1;
  }
  return text + problem.substr(done);
}

std::vector<std::uint32_t> SpirvSource::lines() const {
  std::vector<std::uint32_t> lines;
  lines.reserve(spellings_.size());
  for (const Spelling& each : spellings_) lines.push_back(each.line);
  return lines;
}

std::vector<std::string> SpirvSource::id_names() const {
  if (spellings_.empty()) return {};
  const std::vector<spirv::Inst> instructions = spirv::read_instructions(words_);
  std::vector<std::string> names(words_[bound_word]);
  for (std::size_t i = 0; i < std::min(instructions.size(), spellings_.size()); ++i) {
    bool has_result = false;
    bool has_type = false;
    spv::HasResultAndType(instructions[i].opcode(), &has_result, &has_type);
    const std::size_t operand = has_type ? 1 : 0;
    if (!has_result || operand >= instructions[i].size()) continue;
    if (const Word id = instructions[i].word(operand); id < names.size()) {
      names[id] = spellings_[i].result;
    }
  }
  return names;
}

std::string SpirvSource::located(const SpirvError& error) const {
  if (spellings_.empty() || !error.word()) return fmt::format("{}: {}", name_, error.what());
  std::size_t number = 0;
  for (std::size_t word = spirv::header_words;
       word < *error.word() && number + 1 < spellings_.size(); ++number) {
    word += words_[word] >> spv::WordCountShift;
  }
  return fmt::format("{}:{}:{}: {}", name_, spellings_[number].line, spellings_[number].column,
                     error.problem());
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
