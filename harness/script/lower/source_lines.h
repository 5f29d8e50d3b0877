// Where each instruction of a module comes from.
#pragma once

#include "harness/script/module/spirv_module.h"

namespace litmus::script::lowering {

class SourceLines {
 public:
  SourceLines(const Shader& shader, const SpirvModule& module);

  // "scan.comp:14", or "scan.spv: word 212".
  std::string of(std::size_t instruction) const;

 private:
  struct Line {
    std::uint32_t file = 0;
    std::uint32_t number = 0;  // 0 if unknown
    std::uint32_t word = 0;
  };

  std::vector<std::string> files_;
  std::vector<Line> lines_;
};

}  // namespace litmus::script::lowering
