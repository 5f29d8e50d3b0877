#include <fmt/core.h>

#include <algorithm>

#include "harness/script/read/amber/amber.h"
#include "harness/script/read/descriptors.h"
#include "harness/script/read/load_shader.h"
#include "harness/script/read/module_edit.h"

namespace litmus::script::amber {
namespace {

std::string hexadecimal_bytes(const SourceText& source, std::string_view code) {
  constexpr std::string_view spaces = " \t\n";
  std::string bytes;
  for (std::size_t at = code.find_first_not_of(spaces); at != std::string_view::npos;) {
    const Token token = code.substr(at, code.find_first_of(spaces, at) - at);
    const auto byte =
        parse_word(fmt::format("0x{}", token.substr(token.starts_with("0x") ? 2 : 0)));
    if (!byte || *byte > 0xff)
      source.fail(token, "expected a hexadecimal byte, found " + in_quotes(token));
    bytes += static_cast<char>(*byte);
    at = code.find_first_not_of(spaces, at + token.size());
  }
  return bytes;
}

const char* amber_name(Binding::Kind kind) {
  switch (kind) {
    case Binding::Kind::storage: return "storage";
    case Binding::Kind::uniform: return "uniform";
    case Binding::Kind::image: return "storage_image";
    case Binding::Kind::storage_texel: return "storage_texel_buffer";
    case Binding::Kind::uniform_texel: return "uniform_texel_buffer";
  }
  return "";
}

class Builder {
 public:
  Builder(const SourceText& source, const LaunchOptions& options, const FileReader& read_file)
      : source_(source), options_(options), read_file_(read_file) {}

  Run prepare(const Pipeline& pipeline) {
    Run run{.shader = loaded(*pipeline.shader), .push_constants = pipeline.push_constants};
    run.shader.entry_point = pipeline.entry_point;
    specialise(run.shader, pipeline);
    bind(run, pipeline);
    if (pipeline.subgroup_size && options_.subgroup_size &&
        pipeline.subgroup_size != options_.subgroup_size) {
      source_.fail(pipeline.subgroup_size_at,
                   fmt::format("this size is required, so --subgroup-size {} cannot apply",
                               *options_.subgroup_size));
    }
    if (const auto size =
            pipeline.subgroup_size ? pipeline.subgroup_size : options_.subgroup_size) {
      run.subgroup_size = *size;
      run.requires_subgroup_size = true;
    }
    return run;
  }

 private:
  const Shader& loaded(const ShaderSource& shader) {
    auto found = loaded_.find(shader.name);
    if (found == loaded_.end()) found = loaded_.emplace(shader.name, load(shader)).first;
    return found->second;
  }

  Shader load(const ShaderSource& shader) const {
    if (shader.file.empty()) return load_text(shader, source_, shader.code);
    const std::string path = path_beside(source_.file(), shader.file);
    const std::string contents = read_named_file(source_, shader.file, read_file_);
    if (shader.language == ShaderSource::Language::binary) return load_binary(path, contents);
    const SourceText text(path, contents);
    return load_text(shader, text, text.text());
  }

  Shader load_text(const ShaderSource& shader, const SourceText& text,
                   std::string_view code) const {
    if (shader.language == ShaderSource::Language::glsl)
      return load_glsl(text, code, options_, read_file_);
    if (shader.language == ShaderSource::Language::assembly)
      return load_assembly(text, code, shader.environment);
    return load_binary(text.where(code), hexadecimal_bytes(text, code));
  }

  // In Vulkan, a value for a constant that the shader lacks has no effect.
  void specialise(Shader& shader, const Pipeline& pipeline) const {
    if (pipeline.constants.empty()) return;
    ModuleEdit edit(shader);
    for (const auto& [id, value] : pipeline.constants) {
      const Inst* constant = edit.spec_constant(id);
      if (constant == nullptr) continue;
      const ScalarType type = edit.module().type(constant->result_type()).scalar;
      if (type.bits != 32 && type.kind != ScalarType::Kind::boolean) {
        source_.fail(value.at, fmt::format("this constant is {}, but SPECIALIZE gives 32 bits",
                                           describe_scalar(type)));
      }
      edit.set_default(*constant, value.bits);
    }
    edit.apply();
  }

  void bind(Run& run, const Pipeline& pipeline) const {
    const SpirvModule module(run.shader.spirv);
    const EntryPoint* entry = module.compute_entry_point(pipeline.entry_point);
    if (entry == nullptr) {
      source_.fail(pipeline.attached_at, missing_entry_point(module, pipeline.entry_point));
    }
    if (const auto problem = find_bad_specialisation(module, *entry))
      source_.fail(pipeline.attached_at, *problem);
    for (const GlobalVariable* variable : module.variables_used_by(*entry)) {
      if (variable->descriptor)
        check_bound(*variable, variable_name(module, run.shader, *variable), pipeline);
      if (variable->storage == spv::StorageClass::PushConstant && !pipeline.push_constants) {
        source_.fail(pipeline.name,
                     "the shader uses push constants, but no buffer is bound AS push_constant");
      }
    }
    for (const Pipeline::Bound& each : pipeline.bindings) run.bindings.push_back(each.binding);
  }

  // An array of descriptors may be bound in part.
  void check_bound(const GlobalVariable& variable, const std::string& name,
                   const Pipeline& pipeline) const {
    const auto bound = std::ranges::find_if(pipeline.bindings, [&](const Pipeline::Bound& each) {
      return each.binding.set == variable.set && each.binding.binding == variable.binding;
    });
    if (bound == pipeline.bindings.end()) {
      source_.fail(
          pipeline.name,
          fmt::format("the shader uses {}, but nothing is bound at DESCRIPTOR_SET {} BINDING {}",
                      in_quotes(name), variable.set, *variable.binding));
    }
    if (bound->binding.kind != variable.descriptor) {
      source_.fail(bound->at,
                   fmt::format("the shader's {} must be bound AS {}, not {}", in_quotes(name),
                               amber_name(*variable.descriptor), amber_name(bound->binding.kind)));
    }
  }

  const SourceText& source_;
  const LaunchOptions& options_;
  const FileReader& read_file_;
  std::map<Token, Shader> loaded_;
};

}  // namespace

Script build_script(Recipe recipe, const SourceText& source, const LaunchOptions& options,
                    const FileReader& read_file) {
  Script script{.buffers = std::move(recipe.buffers),
                .claims = std::move(recipe.claims),
                .sets_its_launch = true};
  Builder builder(source, options, read_file);
  std::map<std::size_t, std::size_t> first_runs;  // by pipeline
  std::size_t words = 0;
  for (const Recipe::Dispatch& dispatch : recipe.dispatches) {
    const auto [first, is_new] = first_runs.emplace(dispatch.pipeline, script.runs.size());
    Run run =
        is_new ? builder.prepare(recipe.pipelines[dispatch.pipeline]) : script.runs[first->second];
    run.groups = dispatch.groups;
    words += run.shader.spirv.size();
    if (words > input_limits::module_words) {
      source.fail(dispatch.at, fmt::format("expected at most {} words of SPIR-V in all runs",
                                           input_limits::module_words));
    }
    script.runs.push_back(std::move(run));
  }
  return script;
}

}  // namespace litmus::script::amber
