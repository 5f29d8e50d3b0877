#include <fmt/format.h>

#include "compiler/spirv/source.h"
#include "harness/script/read/load_shader.h"
#include "litmus/format/format.h"

namespace litmus::script {
namespace {

Shader load_module(const std::string& file, std::string_view contents,
                   const std::string& environment) {
  try {
    const compiler::SpirvSource source(file, contents,
                                       {.environment = environment, .is_lenient = true});
    return {.file = file,
            .spirv = source.words(),
            .lines = source.lines(),
            .id_names = source.id_names()};
  } catch (const compiler::SpirvError& error) {
    throw ParseError(error.what());
  }
}

std::string model_name(spv::ExecutionModel model) {
  const std::array<std::uint32_t, 3> operands{static_cast<std::uint32_t>(model), 1, 0};
  const std::string text = Inst(spv::Op::OpEntryPoint, operands, 0).disassembly();
  const std::size_t start = text.find(' ') + 1;
  return text.substr(start, text.find(' ', start) - start);
}

}  // namespace

Shader load_assembly(const SourceText& source, std::string_view code,
                     const std::string& environment) {
  if (code.find_first_not_of(" \t\n") == std::string_view::npos) {
    source.fail(code, "expected a SPIR-V instruction");
  }
  return load_module(source.file(), std::string(source.line_of(code) - 1, '\n').append(code),
                     environment);
}

Shader load_binary(const std::string& file, std::string_view bytes) {
  if (bytes.find('\0') == std::string_view::npos) {
    throw ParseError(fmt::format("{}: word 0: expected a SPIR-V header", file));
  }
  return load_module(file, bytes, {});
}

std::string missing_entry_point(const SpirvModule& module, const std::string& name) {
  std::vector<std::string> found;
  for (const EntryPoint& entry : module.entry_points()) {
    found.push_back(fmt::format("{} {}", model_name(entry.model), in_quotes(entry.name)));
  }
  if (found.empty()) found.emplace_back("none");
  return fmt::format("expected a GLCompute entry point{}, found {}",
                     name.empty() ? "" : " named " + in_quotes(name), fmt::join(found, ", "));
}

}  // namespace litmus::script
