// A test as it looks at each stage on its way to machine code.
#pragma once

#include <memory>
#include <string>
#include <vector>

#include "compiler/ir/ir.h"
#include "generators/shader/emit.h"
#include "harness/amber/export.h"
#include "harness/target.h"

namespace litmus::cli {

// A command that asks for one result has no use for a reason, except to print it.
template <typename T>
T required(Result<T> result) {
  if (!result) throw std::runtime_error(result.error().what);
  return *std::move(result);
}

// Of the program that `run` executes. Each throws where `run` would skip.
class Listings {
 public:
  Listings(const Test& test, const harness::Target& target, std::uint32_t role_order);

  Result<std::string> glsl() const;
  Result<std::string> opencl_c_before_tool() const;
  harness::Module module() const;         // before --through
  Result<std::string> opencl_c() const;   // after --through
  generators::Dispatch dispatch() const;  // after --through

 private:
  const harness::Target& target_;
  std::vector<Variable> observed_;
  Test runnable_;
  std::uint32_t role_order_;
};

// Each shader that a run in that frame has, after --through.
std::vector<harness::Module> stressed_modules(const harness::Plan& plan,
                                              const harness::Target& target,
                                              const amber::Destination& where);

std::string spirv_bytes(const std::vector<std::uint32_t>& words);
std::string spirv_text(const std::vector<std::uint32_t>& words);

// The main program, then any preamble.
std::string agx_text(const agx::Launch& launch);

}  // namespace litmus::cli
