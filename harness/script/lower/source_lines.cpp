#include "harness/script/lower/source_lines.h"

#include <fmt/core.h>
#include <spirv/unified1/NonSemanticShaderDebugInfo100.h>

namespace litmus::script::lowering {
namespace {

struct StatedLine {
  Id file{};  // an OpString
  std::uint32_t number = 0;
};

bool is_debug_instruction(const SpirvModule& module, const Inst& in, std::uint32_t which) {
  return in.opcode() == spv::Op::OpExtInst && in.word(3) == which &&
         module.definition(in.id(2)).text(1) == "NonSemantic.Shader.DebugInfo.100";
}

std::optional<StatedLine> line_stated_by(const SpirvModule& module, const Inst& in) {
  if (in.opcode() == spv::Op::OpLine) return StatedLine{in.id(0), in.word(1)};
  if (!is_debug_instruction(module, in, NonSemanticShaderDebugInfo100DebugLine)) return {};
  const Inst& source = module.definition(in.id(4));
  const Constant* number = module.constant(in.id(5));
  if (!is_debug_instruction(module, source, NonSemanticShaderDebugInfo100DebugSource) ||
      number == nullptr || number->scalars.empty()) {
    return {};
  }
  return StatedLine{source.id(4), static_cast<std::uint32_t>(number->scalars[0].bits)};
}

}  // namespace

// A line holds past the end of its block, since glslang states one only when it changes.
SourceLines::SourceLines(const Shader& shader, const SpirvModule& module) : files_{shader.file} {
  std::unordered_map<Id, std::uint32_t> file_of;
  Line line;
  for (const Inst& in : module.instructions()) {
    if (lines_.size() < shader.lines.size()) {
      line = {0, shader.lines[lines_.size()]};
    } else if (const auto stated = line_stated_by(module, in)) {
      const auto [file, is_new] = file_of.try_emplace(stated->file, files_.size());
      if (is_new) {
        const std::string name = module.definition(stated->file).text(1);
        files_.push_back(name.empty() ? shader.file : name);
      }
      line = {file->second, stated->number};
    }
    line.word = in.position();
    lines_.push_back(line);
    if (in.opcode() == spv::Op::OpFunctionEnd) line = {};
  }
}

std::string SourceLines::of(std::size_t instruction) const {
  const Line& line = lines_[instruction];
  if (line.number == 0) return fmt::format("{}: word {}", files_[0], line.word);
  return fmt::format("{}:{}", files_[line.file], line.number);
}

}  // namespace litmus::script::lowering
