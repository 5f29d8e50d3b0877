// The front end.
#pragma once

#include <array>
#include <span>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

// What the pipeline's state says and the module does not.
struct Options {
  std::array<Word, 3> kernel_workgroup_size{1, 1, 1};  // unless the kernel requires one
  bool sample_shading = false;
  std::string entry_point;  // the first, if it is empty
};

// The entry point and the functions that it calls. The words need not have been validated:
// what cannot be translated throws InvalidSpirv or UnsupportedSpirv.
Shader translate_spirv(std::span<const Word> module, const Options& options = {});

}  // namespace litmus::compiler
