#include "harness/compile/rusticl/kernel_stages.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdlib>

#include "harness/compile/nir/pass_log.h"

namespace litmus::rusticl {
namespace {

// RUSTICL_DEBUG=nir prints under these headings, in any build. Only the first tells anything new.
constexpr std::string_view rusticl_heading = "=== ";
constexpr std::string_view first_heading_end = "after spirv_to_nir";
constexpr std::string_view function_start = "\ndecl_function ";

std::string adding_to(const char* variable, std::string_view flags) {
  const char* own = std::getenv(variable);
  return fmt::format("{}={},{}", variable, flags, own != nullptr ? own : "");
}

std::string declared_arguments(std::string_view shader) {
  constexpr std::string_view start = "\ndecl_var uniform ";
  std::string lines;
  for (std::size_t at = 0; (at = shader.find(start, at)) != std::string_view::npos; ++at) {
    lines += shader.substr(at, shader.find('\n', at + 1) - at);
  }
  return lines;
}

// Rusticl drops the functions that it has inlined, and prints nothing. The next pass's diff would
// be full of them.
void keep_only_entry_point(std::string& shader) {
  const std::size_t mark = shader.find(" (entrypoint)\n");
  if (mark == std::string::npos) return;
  const std::size_t first = shader.find(function_start);
  const std::size_t entry = shader.rfind(function_start, mark);
  if (entry == std::string::npos) return;
  shader.resize(std::min(shader.size(), shader.find(function_start, mark)));
  shader.erase(first, entry - first);
}

}  // namespace

process::Runtime printing_passes(process::Runtime runtime) {
  runtime.variables.push_back(adding_to("NIR_DEBUG", "print_ks,print_cs"));
  runtime.variables.push_back(adding_to("RUSTICL_DEBUG", "nir"));
  return runtime;
}

std::vector<harness::AfterPass<std::string>> stages_in(std::string_view log) {
  std::vector<harness::AfterPass<std::string>> stages;
  std::string arguments;
  for (auto& [pass, shader] : mesa::split_pass_log(log, ShaderStage::compute)) {
    const bool is_first = pass.ends_with(first_heading_end);
    if (!is_first && (stages.empty() || pass.starts_with(rusticl_heading))) continue;
    // Only their declarations say where the arguments lie, so those stay when Mesa drops them.
    if (std::string own = declared_arguments(shader); !own.empty()) {
      arguments = std::move(own);
    } else if (const std::size_t at = shader.find(function_start); at != std::string::npos) {
      shader.insert(at, arguments);
    }
    if (pass == "nir_inline_functions") keep_only_entry_point(shader);
    stages.push_back({is_first ? "spirv_to_nir" : pass, std::move(shader)});
  }
  if (stages.size() == 1) stages.clear();
  return stages;
}

}  // namespace litmus::rusticl
