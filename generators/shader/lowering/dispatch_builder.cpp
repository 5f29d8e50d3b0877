#include "generators/shader/lowering/dispatch_builder.h"

#include <algorithm>
#include <optional>
#include <spirv-tools/libspirv.hpp>

#include "generators/shader/ast/print.h"
#include "generators/shader/lowering/compile_glsl.h"
#include "generators/shader/lowering/encode_values.h"
#include "litmus/shader_stage.h"

namespace litmus::generators {
namespace {

std::optional<MemoryId> memory_behind(const ast::View& view, const Dispatch& dispatch) {
  if (view.space == ast::Space::workgroup) return std::nullopt;
  return view.space == ast::Space::physical ? dispatch.push_constants.pointers[view.binding].target
                                            : dispatch.bindings[view.binding].memory;
}

void mark_aliases(ast::Shader& shader, const Dispatch& dispatch) {
  for (ast::View& view : shader.views) {
    view.aliased = std::ranges::count_if(shader.views, [&](const ast::View& other) {
                     return memory_behind(other, dispatch) == memory_behind(view, dispatch);
                   }) > 1;
  }
}

// Keeps no less order than the shader had. Memory with any non-private access is declared coherent,
// which leaves nothing for semantics to make available or visible, and queue-family scope, which
// that memory model lacks, becomes device scope.
void restate_in_glsl450(ast::Shader& shader) {
  const auto restate = [](Scope& scope, Semantics& semantics) {
    if (scope == Scope::queue_family) scope = Scope::device;
    semantics.make_available = semantics.make_visible = false;
  };
  ast::for_each_statement(shader.main, [&](ast::Statement& statement) {
    if (auto* barrier = std::get_if<ast::Barrier>(&statement)) {
      restate(barrier->scope, barrier->semantics);
    } else if (auto* access = std::get_if<ast::Access>(&statement)) {
      restate(access->scope, access->semantics);
      restate(access->scope, access->on_failure);
      if (access->sharing != Sharing::non_private && access->sharing != Sharing::coherent) return;
      shader.views[index(access->place.view)].coherent = true;
      access->sharing = Sharing::private_access;
    }
  });
}

void validate_module(const Dispatch& dispatch) {
  spvtools::SpirvTools tools(dispatch.memory_model == MemoryModel::opencl ? SPV_ENV_OPENCL_2_1
                                                                          : SPV_ENV_VULKAN_1_2);
  std::string complaint;
  tools.SetMessageConsumer([&](spv_message_level_t, const char*, const spv_position_t&,
                               const char* message) { complaint += message; });
  spvtools::ValidatorOptions options;
  options.SetFriendlyNames(false);  // they cost a second parse of the module
  if (!tools.Validate(dispatch.spirv.data(), dispatch.spirv.size(), options)) {
    throw std::runtime_error("the shader made from this test is not valid SPIR-V: " + complaint);
  }
}

}  // namespace

DispatchBuilder::DispatchBuilder(const Test& test) {
  shader.stage = dispatch.stage = test.stage;
  shader.memory_model = dispatch.memory_model = test.memory_model;
  shader.glsl450 = test.spelling.glsl450 && test.memory_model != MemoryModel::opencl;
  shader.volatile_memory = test.spelling.volatile_memory;
  shader.decorated_variables = test.spelling.decorated_variables;
  dispatch.sample_shading = properties_of(test.stage).has_quads && test.spelling.sample_shading;
}

MemoryId DispatchBuilder::add_memory(Memory memory) {
  dispatch.memories.push_back(std::move(memory));
  return static_cast<MemoryId>(dispatch.memories.size() - 1);
}

std::uint32_t DispatchBuilder::add_binding(MemoryId memory) {
  dispatch.bindings.push_back({memory, shader.bindings});
  return shader.bindings++;
}

std::uint32_t DispatchBuilder::add_address(MemoryId memory) {
  dispatch.push_constants.pointers.push_back({2 * shader.addresses, memory});
  dispatch.push_constants.words.insert(dispatch.push_constants.words.end(), {0, 0});
  return shader.addresses++;
}

std::pair<MemoryId, ast::ViewId> DispatchBuilder::add_buffer(std::string name,
                                                             std::vector<std::uint32_t> words,
                                                             ast::Use use) {
  if (words.empty()) words.push_back(0);  // Vulkan has no empty buffer
  const MemoryId memory = add_memory({.words = std::move(words)});
  return {memory,
          shader.add_view({.name = std::move(name), .binding = add_binding(memory), .use = use})};
}

void DispatchBuilder::set_grid(std::uint32_t workgroups, std::uint32_t workgroup_size) {
  dispatch.workgroups = workgroups;
  dispatch.workgroup_size = shader.workgroup_size = workgroup_size;
}

Result<std::string> DispatchBuilder::glsl() && {
  encode_values(shader);
  if (shader.glsl450) restate_in_glsl450(shader);
  return ast::print_glsl(shader);
}

// A kernel's locations are all words, so there are no values to encode.
Result<std::string> DispatchBuilder::opencl_c() const { return ast::print_opencl_c(shader); }

Result<Dispatch> DispatchBuilder::assemble(Route route) && {
  mark_aliases(shader, dispatch);
  encode_values(shader);
  if (shader.glsl450) restate_in_glsl450(shader);
  auto spirv = route == Route::glsl ? compile_glsl(shader, dispatch) : ast::print_spirv(shader);
  if (!spirv) return tl::make_unexpected(spirv.error());
  dispatch.spirv = *std::move(spirv);
  validate_module(dispatch);
  return std::move(dispatch);
}

}  // namespace litmus::generators
