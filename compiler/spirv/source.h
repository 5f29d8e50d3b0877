// A module as a user gives it: a binary of either byte order, or assembly.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "compiler/errors.h"
#include "compiler/spirv/translate.h"

namespace litmus::compiler {

// Every error begins "name:line:column: " for assembly and "name: word N: " for a binary.
class SpirvSource {
 public:
  // Assembles the contents unless they are binary, and has SPIRV-Tools validate the module. Throws
  // InvalidSpirv.
  SpirvSource(std::string name, std::string_view contents);

  const std::vector<Word>& words() const { return words_; }
  Shader translate(const Options& options = {}) const;

 private:
  void assemble(std::string_view text);
  void validate() const;
  std::string located(const SpirvError& error) const;

  std::string name_;
  std::vector<Word> words_;
  std::vector<std::string> text_positions_;  // of each instruction
};

}  // namespace litmus::compiler
