#include "generators/shader/lowering/compile_glsl.h"

#include <algorithm>
#include <shaderc/shaderc.hpp>
#include <stdexcept>

#include "generators/shader/ast/print.h"
#include "generators/shader/ast/spirv_module.h"

namespace litmus::generators {
namespace {

constexpr std::size_t spirv_header_words = 5;

shaderc_shader_kind shaderc_kind(ShaderStage stage) {
  switch (stage) {
    case ShaderStage::compute: return shaderc_compute_shader;
    case ShaderStage::fragment: return shaderc_fragment_shader;
    case ShaderStage::vertex: return shaderc_vertex_shader;
  }
  throw std::logic_error("not a shader stage");
}

ast::SpirvWords run_shaderc(const std::string& source, ShaderStage stage) {
  // glslang builds its symbol tables for the first compiler object, and frees them with the last.
  thread_local const shaderc::Compiler compiler;
  shaderc::CompileOptions options;
  options.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  const auto result = compiler.CompileGlslToSpv(source, shaderc_kind(stage), "test.glsl", options);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    throw std::runtime_error("shaderc refused the GLSL made from this test: " +
                             result.GetErrorMessage());
  }
  return {result.begin(), result.end()};
}

// In GLSL two declarations may alias unless they are `restrict`; in SPIR-V they may only if they
// are Aliased, and glslang does not add that. A driver would be free to reorder their accesses.
void declare_aliases(ast::SpirvWords& module, const Dispatch& dispatch) {
  std::vector<std::pair<ast::SpirvId, MemoryId>> variables;
  std::size_t insert_at = 0;
  for (std::size_t i = spirv_header_words; i < module.size();
       i += module[i] >> spv::WordCountShift) {
    if ((module[i] & spv::OpCodeMask) != spv::OpDecorate) continue;
    if (module[i + 2] != spv::DecorationBinding) continue;
    variables.emplace_back(module[i + 1], dispatch.bindings[module[i + 3]].memory);
    insert_at = i;
  }
  ast::SpirvWords decorations;
  for (const auto& [variable, memory] : variables) {
    const auto ways =
        std::ranges::count(variables, memory, [](const auto& each) { return each.second; }) +
        std::ranges::count(dispatch.push_constants.pointers, memory, &Pointer::target);
    if (ways > 1) ast::encode(decorations, spv::OpDecorate, {variable, spv::DecorationAliased});
  }
  module.insert(module.begin() + insert_at, decorations.begin(), decorations.end());
}

// Vulkan allows subgroup scope only with a subgroup capability, which glslang does not declare.
void declare_subgroups(ast::SpirvWords& module, const ast::Shader& shader) {
  bool found = false;
  ast::for_each_statement(shader.main, [&](const ast::Statement& statement) {
    if (const auto* access = std::get_if<ast::Access>(&statement)) {
      found |= access->sharing >= Sharing::coherent && access->scope == Scope::subgroup;
    } else if (const auto* barrier = std::get_if<ast::Barrier>(&statement)) {
      found |= barrier->scope == Scope::subgroup;
    }
  });
  if (!found) return;
  ast::SpirvWords capability;
  ast::encode(capability, spv::OpCapability, {spv::CapabilityGroupNonUniform});
  module.insert(module.begin() + spirv_header_words, capability.begin(), capability.end());
}

}  // namespace

Result<ast::SpirvWords> compile_glsl(const ast::Shader& shader, const Dispatch& dispatch) {
  return ast::print_glsl(shader).map([&](const std::string& source) {
    ast::SpirvWords module = run_shaderc(source, shader.stage);
    declare_aliases(module, dispatch);
    declare_subgroups(module, shader);
    return module;
  });
}

}  // namespace litmus::generators
