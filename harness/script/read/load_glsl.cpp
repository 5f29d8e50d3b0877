#include <fmt/core.h>

#include <algorithm>
#include <deque>
#include <filesystem>
#include <shaderc/shaderc.hpp>

#include "harness/script/read/glsl_macros.h"
#include "harness/script/read/glsl_messages.h"
#include "harness/script/read/glsl_text.h"
#include "harness/script/read/limits.h"
#include "harness/script/read/load_shader.h"
#include "litmus/format/format.h"

namespace litmus::script {
namespace {

std::string glsl_too_long() {
  return fmt::format("expected at most {} MiB of GLSL in one shader",
                     input_limits::glsl_bytes >> 20);
}

// The files that one shader includes.
class Includes {
 public:
  Includes(const LaunchOptions& options, const FileReader& read_file, std::size_t bytes)
      : folders_(options.include_folders), read_file_(read_file), bytes_(bytes) {}

  // No exception may pass through glslang, so a failure is an empty name with a message.
  shaderc_include_result* open(const char* name, shaderc_include_type type, const char* from,
                               std::size_t depth) {
    try {
      const SourceText& found = find(name, type, from_glslang_name(from), depth);
      const std::string& file = strings_.emplace_back(to_glslang_name(found.file()));
      const std::string& text = strings_.emplace_back(with_ascii_comments(found.text()));
      results_.push_back({file.data(), file.size(), text.data(), text.size()});
    } catch (const ParseError& error) {
      const std::string& problem = strings_.emplace_back(error.what());
      results_.push_back({"", 0, problem.data(), problem.size()});
    }
    return &results_.back();
  }

  // A failure is left to glslang, which knows whether an #if leaves the file out.
  const SourceText* preview(std::string_view bracketed, const std::string& from) {
    try {
      return &find(
          std::string(bracketed.substr(1, bracketed.size() - 2)),
          bracketed[0] == '<' ? shaderc_include_type_standard : shaderc_include_type_relative, from,
          0);
    } catch (const ParseError&) {
      return nullptr;
    }
  }

  const std::deque<SourceText>& files() const { return files_; }

 private:
  const SourceText& find(std::string name, shaderc_include_type type, const std::string& from,
                         std::size_t depth) {
    if (depth > input_limits::nesting || results_.size() >= input_limits::includes) {
      throw ParseError(
          fmt::format("expected at most {} includes, at most {} deep; is a guard missing?",
                      input_limits::includes, input_limits::nesting));
    }
    std::ranges::replace(name, '\\', '/');
    std::vector<std::string> paths;
    if (type == shaderc_include_type_relative) paths.push_back(path_beside(from, name));
    for (const std::string& folder : folders_)
      paths.push_back(std::filesystem::path(folder) / name);
    for (const std::string& path : paths) {
      const auto known = std::ranges::find(files_, path, &SourceText::file);
      if (known != files_.end()) return *known;
      const std::optional<std::string> contents = read_file_(path);
      if (!contents) continue;
      bytes_ += contents->size();
      if (bytes_ > input_limits::glsl_bytes) throw ParseError(glsl_too_long());
      // glslang puts a directive after the text, which must not join its last line.
      return files_.emplace_back(path, *contents + '\n');
    }
    throw ParseError(fmt::format("cannot read {}; give its folder with -I", in_quotes(name)));
  }

  const std::vector<std::string>& folders_;
  const FileReader& read_file_;
  std::size_t bytes_;
  std::deque<SourceText> files_;
  std::deque<std::string> strings_;
  std::deque<shaderc_include_result> results_;
};

// shaderc takes this over, and the Includes outlive it.
class Includer : public shaderc::CompileOptions::IncluderInterface {
 public:
  explicit Includer(Includes& includes) : includes_(includes) {}

  shaderc_include_result* GetInclude(const char* name, shaderc_include_type type, const char* from,
                                     std::size_t depth) override {
    return includes_.open(name, type, from, depth);
  }
  void ReleaseInclude(shaderc_include_result*) override {}

 private:
  Includes& includes_;
};

}  // namespace

Shader load_glsl(const SourceText& source, std::string_view code, const LaunchOptions& options,
                 const FileReader& read_file) {
  if (code.size() > input_limits::glsl_bytes) source.fail(code, glsl_too_long());
  const std::string_view version = find_version(source, code);
  Includes previewed(options, read_file, code.size());
  check_expansion(source, code, options.defines,
                  [&](std::string_view name, const SourceText& from) {
                    return previewed.preview(name, from.file());
                  });
  // Blank lines put every line at its number in the file, and GLSL ES wants #version on the first.
  const std::string_view rest(version.end(), code.end());
  const std::string text =
      std::string(version).append(source.line_of(rest) - 1, '\n').append(with_ascii_comments(rest));

  Includes includes(options, read_file, code.size());
  shaderc::CompileOptions settings;
  // SPIR-V 1.5 has subgroups, the Vulkan memory model and device addresses with no extension.
  settings.SetTargetEnvironment(shaderc_target_env_vulkan, shaderc_env_version_vulkan_1_2);
  settings.SetGenerateDebugInfo();
  settings.SetSuppressWarnings();
  settings.SetIncluder(std::make_unique<Includer>(includes));
  for (const std::string& define : options.defines) {
    const std::size_t equals = define.find('=');
    settings.AddMacroDefinition(define.substr(0, equals),
                                equals == std::string::npos ? "1" : define.substr(equals + 1));
  }

  // glslang builds its symbol tables for the first compiler object, and frees them with the last.
  thread_local const shaderc::Compiler compiler;
  const auto result = compiler.CompileGlslToSpv(text, shaderc_compute_shader,
                                                to_glslang_name(source.file()).c_str(), settings);
  if (result.GetCompilationStatus() != shaderc_compilation_status_success) {
    fail_with_glslang_log(result.GetErrorMessage(), source, version, includes.files());
  }
  Shader shader{.file = source.file(), .spirv = {result.begin(), result.end()}};
  validate_glsl_module(shader, source, version, includes.files());
  complete_glsl_module(shader);
  return shader;
}

}  // namespace litmus::script
