// A test as it looks at each stage on its way to machine code.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/ir/ir.h"
#include "generators/shader/emit.h"
#include "harness/run/setup.h"

namespace litmus::cli {

// Of the program that `run` executes. Each throws generators::Unsupported where `run` would skip.
class Stages {
 public:
  Stages(const Test& test, harness::TargetOptions target, const ModelOptions& model,
         std::uint32_t role_order);

  std::string glsl() const;
  generators::Dispatch dispatch() const;  // after --through

 private:
  harness::TargetOptions target_;
  std::vector<Variable> observed_;
  Test runnable_;
  generators::RoleOrder order_;
};

std::string spirv_bytes(const std::vector<std::uint32_t>& words);
std::string spirv_text(const std::vector<std::uint32_t>& words);

// The main program, then any preamble.
std::string agx_text(const agx::Launch& launch);

}  // namespace litmus::cli
