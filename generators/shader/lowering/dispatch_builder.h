#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "generators/shader/ast/ast.h"
#include "generators/shader/dispatch.h"
#include "generators/shader/emit.h"

namespace litmus::generators {

// A shader under construction, beside the memory that it will run on.
struct DispatchBuilder {
  explicit DispatchBuilder(const Test& test);

  MemoryId add_memory(Memory memory);
  std::uint32_t add_binding(MemoryId memory);
  std::uint32_t add_address(MemoryId memory);
  // A buffer of words with a binding and a view of its own.
  std::pair<MemoryId, ast::ViewId> add_buffer(std::string name, std::vector<std::uint32_t> words,
                                              ast::Use use = ast::Use::read_write);

  void set_grid(std::uint32_t workgroups, std::uint32_t workgroup_size);

  // Prints the shader by that route, and validates the module.
  Result<Dispatch> assemble(Route route) &&;
  Result<std::string> glsl() &&;
  Result<std::string> opencl_c() const;

  ast::Shader shader;
  Dispatch dispatch;
};

}  // namespace litmus::generators
