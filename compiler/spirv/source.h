// A module as a user gives it: a binary of either byte order, or assembly.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/errors.h"
#include "compiler/spirv/translate.h"

namespace litmus::compiler {

struct SourceOptions {
  // Of assembly, as in "spv1.3" or "vulkan1.1". Without it, the header comment decides.
  std::string environment;
  // Allows what needs a device feature, such as scalar block layout. Assembly that is not valid at
  // the version of its comment, which spirv-as ignores, may then be of another.
  bool is_lenient = false;
};

// Every error begins "name:line:column: " for assembly and "name: word N: " for a binary.
class SpirvSource {
 public:
  // Assembles the contents unless they are binary, and has SPIRV-Tools validate the module. Throws
  // InvalidSpirv.
  SpirvSource(std::string name, std::string_view contents, const SourceOptions& options = {});

  const std::vector<Word>& words() const { return words_; }
  Shader translate(const Options& options = {}) const;

  // Both are empty for a binary.
  std::vector<std::uint32_t> lines() const;   // of each instruction
  std::vector<std::string> id_names() const;  // by id, with the %

  // An instruction of the text.
  struct Spelling {
    std::uint32_t line = 0;
    std::uint32_t column = 0;
    std::string result;
  };

 private:
  void read_assembly(std::string_view text, const SourceOptions& options);
  void validate(const SourceOptions& options) const;
  std::string with_own_ids(const std::string& problem) const;
  std::string located(const SpirvError& error) const;

  std::string name_;
  std::vector<Word> words_;
  std::vector<Spelling> spellings_;
};

// What the validator objects to, with its word. Throws if the words are not even instructions.
std::optional<InvalidSpirv> find_invalid(const std::vector<Word>& module,
                                         const SourceOptions& options);

// Whether SPIRV-Tools knows the name.
bool is_target_environment(const std::string& name);

}  // namespace litmus::compiler
