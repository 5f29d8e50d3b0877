#include "harness/script/read/read_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "compiler/errors.h"
#include "harness/script/read/amber/amber.h"
#include "harness/script/read/bare_shader.h"
#include "harness/script/read/load_shader.h"
#include "litmus/format/format.h"
#include "litmus/format/scanner.h"
#include "litmus/limits.h"

namespace litmus::script {
namespace {

void refuse_launch_options(const Launch& launch, const std::string& path) {
  const char* given = launch.groups             ? "--groups"
                      : !launch.buffers.empty() ? "--buffer"
                      : !launch.specs.empty()   ? "--spec"
                      : launch.push             ? "--push"
                                                : nullptr;
  if (given == nullptr) return;
  throw ParseError(fmt::format("{} does not apply to {}, since an Amber script sets its own launch",
                               given, path));
}

// Tools write binaries and assembly under either extension.
bool is_binary_module(std::string_view contents) {
  return contents.starts_with("\x03\x02\x23\x07") || contents.starts_with("\x07\x23\x02\x03");
}

Script parse_any(std::string_view contents, const std::string& path, const LaunchOptions& options,
                 const FileReader& read_file) {
  const Launch launch = parse_launch(options);
  const bool is_spirv = has_extension(path, ".spv") || has_extension(path, ".spvasm");
  if (is_spirv && !options.defines.empty()) {
    throw ParseError(fmt::format("-D does not apply to {}, which is already compiled", path));
  }
  if (is_spirv && is_binary_module(contents)) {
    return launch_shader(load_binary(path, contents), launch, nullptr);
  }
  if (has_extension(path, ".spv") && contents.find("OpCapability") == std::string_view::npos) {
    throw ParseError(fmt::format("{}: word 0: expected a SPIR-V header", path));
  }
  const SourceText source(path, contents);
  if (is_spirv) {
    Shader shader = load_assembly(source, source.text());
    const CommentedShader commented(source, shader);
    return launch_shader(std::move(shader), launch,
                         commented.comments().empty() ? nullptr : &commented);
  }
  if (has_extension(path, ".amber")) {
    refuse_launch_options(launch, path);
    return amber::build_script(amber::parse_recipe(source, read_file), source, options, read_file);
  }
  return launch_shader(load_glsl(source, source.text(), options, read_file), launch, nullptr);
}

}  // namespace

bool has_script_extension(std::string_view path) {
  return has_extension(path, ".comp") || has_extension(path, ".spv") ||
         has_extension(path, ".spvasm") || has_extension(path, ".amber");
}

Script read_script(const std::string& path, const LaunchOptions& options) {
  return parse_script(read_bounded(path, input_limits::file_bytes), path, options);
}

Script parse_script(std::string_view contents, const std::string& path,
                    const LaunchOptions& options) {
  std::vector<std::string> files{path};
  const FileReader read_file = [&](const std::string& other) -> std::optional<std::string> {
    // Reading a pipe or a terminal could wait for ever.
    if (std::error_code ignored; !std::filesystem::is_regular_file(other, ignored))
      return std::nullopt;
    if (std::ranges::count(files, other) == 0) files.push_back(other);
    return read_bounded(other, input_limits::file_bytes);
  };
  try {
    Script script = parse_any(contents, path, options, read_file);
    script.name = format::stem_of(path);
    script.files = std::move(files);
    return script;
  } catch (const ParseError& error) {
    throw UnreadableScript(error.what(), files);
  } catch (const compiler::SpirvError& error) {
    throw UnreadableScript(fmt::format("{}:1:1: {}", path, error.what()), files);
  } catch (const LimitExceeded& error) {
    throw UnreadableScript(fmt::format("{}:1:1: {}", path, error.what()), files);
  }
}

}  // namespace litmus::script
