// What differs between a Vulkan shader and an OpenCL kernel: declarations, addresses, semantics.
#pragma once

#include <memory>
#include <optional>
#include <span>

#include "generators/shader/ast/ast.h"
#include "generators/shader/ast/spirv_module.h"

namespace litmus::generators::ast {

// A Place whose expressions have been evaluated.
struct SpirvPlace {
  ViewId view{};
  SpirvId element = 0;
  SpirvId part = 0;                    // 0 unless the view is of vectors or an image
  std::span<const SpirvId> arguments;  // the kernel's, and then any passed variable
};

class SpirvEnvironment {
 public:
  virtual ~SpirvEnvironment() = default;

  // What every function takes before its own parameters.
  virtual SpirvWords argument_types() = 0;
  // A variable that only the outermost function may name, and so passes to those that it calls.
  struct Passed {
    SpirvId type = 0;
    SpirvId variable = 0;
  };
  virtual std::optional<Passed> passed_variable() const { return std::nullopt; }
  virtual bool wants_merge_instructions() const = 0;

  virtual SpirvId read_builtin(SpirvCode& code, Builtin builtin) = 0;
  virtual SpirvId scope(Scope scope) = 0;
  virtual SpirvId semantics(const Semantics& semantics) = 0;

  virtual SpirvId value_type(ViewId view) = 0;
  virtual SpirvId load(SpirvCode& code, const SpirvPlace& place, const Access& access) = 0;
  virtual void store(SpirvCode& code, const SpirvPlace& place, const Access& access,
                     SpirvId value) = 0;
  virtual SpirvId atomic_pointer(SpirvCode& code, const SpirvPlace& place) = 0;

  virtual SpirvWords finish(SpirvId main) = 0;
};

std::unique_ptr<SpirvEnvironment> vulkan_environment(const Shader& shader, SpirvModule& module);
std::unique_ptr<SpirvEnvironment> kernel_environment(const Shader& shader, SpirvModule& module);

spv::Scope spirv_scope(Scope scope);
// The bits that both environments have.
std::uint32_t spirv_semantics(const Semantics& semantics, spv::MemorySemanticsMask for_buffers);

}  // namespace litmus::generators::ast
