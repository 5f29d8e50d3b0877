#include "harness/compile/nir/pass_log.h"

#include <fmt/format.h>
#include <algorithm>
#include <set>
#include <spirv/unified1/spirv.hpp11>
#include <utility>

#include "compiler/spirv/reader.h"

namespace litmus::mesa {
namespace {

constexpr std::string_view shader_start = "\nshader: MESA_SHADER_";
constexpr std::string_view function_end = "\n}\n";
// Follows the name of a pass that ran other passes.
constexpr std::string_view finished = " (finished)";

// A kernel becomes a compute shader when Rusticl hands it to the driver.
bool names_stage(std::string_view text, ShaderStage stage) {
  switch (stage) {
    case ShaderStage::compute: return text.starts_with("COMPUTE\n") || text.starts_with("KERNEL\n");
    case ShaderStage::vertex: return text.starts_with("VERTEX\n");
    case ShaderStage::fragment: break;
  }
  return text.starts_with("FRAGMENT\n");
}

}  // namespace

std::vector<harness::AfterPass<std::string>> split_pass_log(std::string_view log,
                                                            ShaderStage stage) {
  std::vector<harness::AfterPass<std::string>> stages;
  for (std::size_t start = log.find(shader_start); start != std::string_view::npos;) {
    std::string_view pass = log.substr(0, start);
    pass.remove_prefix(pass.rfind('\n') + 1);
    if (pass.ends_with(finished)) pass.remove_suffix(finished.size());

    const std::size_t next = log.find(shader_start, start + 1);
    const std::string_view rest = log.substr(start, next - start);
    const std::size_t end = rest.rfind(function_end);
    if (end != std::string_view::npos && names_stage(rest.substr(shader_start.size()), stage)) {
      stages.push_back(
          {std::string(pass), std::string(rest.substr(1, end + function_end.size() - 1))});
    }
    start = next;
  }
  return stages;
}

std::string last_shader_under(std::string_view heading, std::string_view log, ShaderStage stage) {
  std::string last;
  for (auto& [line, shader] : split_pass_log(log, stage)) {
    if (!line.starts_with(heading)) continue;
    // The back end's own forms follow, and have braces too. NIR indents all inside a function.
    const std::size_t end = shader.find(function_end, shader.rfind("\nimpl "));
    if (end != std::string::npos) last = shader.substr(0, end + function_end.size());
  }
  return last;
}

std::vector<std::uint32_t> with_unused_initialiser(const std::vector<std::uint32_t>& spirv) {
  constexpr std::size_t header_words = 5;
  constexpr std::size_t bound_word = 3;
  constexpr auto local = static_cast<std::uint32_t>(spv::StorageClass::Function);
  std::vector<std::uint32_t> edited(spirv.begin(), spirv.begin() + header_words);
  const auto add = [&](spv::Op op, std::initializer_list<std::uint32_t> operands) {
    edited.push_back((operands.size() + 1) << spv::WordCountShift | static_cast<std::uint32_t>(op));
    edited.insert(edited.end(), operands);
  };
  std::uint32_t bound = spirv[bound_word];
  const std::uint32_t pointer = bound++;
  const std::uint32_t zero = bound++;
  std::uint32_t integer = 0;
  bool is_declared = false;
  bool is_first_block = false;
  for (auto at = spirv.begin() + header_words; at != spirv.end();) {
    const auto op = static_cast<spv::Op>(*at & spv::OpCodeMask);
    const std::ptrdiff_t words = *at >> spv::WordCountShift;
    if (words == 0 || words > spirv.end() - at) return spirv;
    if (op == spv::Op::OpTypeInt && words > 2 && at[2] == 32) integer = at[1];
    if (op == spv::Op::OpFunction && !std::exchange(is_declared, true)) {
      if (integer == 0) add(spv::Op::OpTypeInt, {integer = bound++, 32, 0});
      add(spv::Op::OpTypePointer, {pointer, local, integer});
      add(spv::Op::OpConstant, {integer, zero, 0});
    }
    is_first_block |= op == spv::Op::OpFunction;
    edited.insert(edited.end(), at, at + words);
    if (op == spv::Op::OpLabel && std::exchange(is_first_block, false)) {
      add(spv::Op::OpVariable, {pointer, bound++, local, zero});
    }
    at += words;
  }
  edited[bound_word] = bound;
  return edited;
}

std::vector<std::uint32_t> with_named_functions(std::vector<std::uint32_t> spirv) {
  using enum spv::Op;
  constexpr std::array before_annotations{OpCapability,      OpExtension,       OpExtInstImport,
                                          OpMemoryModel,     OpEntryPoint,      OpExecutionMode,
                                          OpExecutionModeId, OpString,          OpSourceExtension,
                                          OpSource,          OpSourceContinued, OpName,
                                          OpMemberName};
  std::set<std::uint32_t> named;
  std::vector<std::uint32_t> names;
  std::size_t place = 0;
  for (const compiler::spirv::Inst& in : compiler::spirv::read_instructions(spirv)) {
    if (place == 0 && std::ranges::count(before_annotations, in.opcode()) == 0)
      place = in.position();
    if (in.opcode() == OpName || in.opcode() == OpEntryPoint)
      named.insert(in.word(in.opcode() == OpName ? 0 : 1));
    if (in.opcode() != OpFunction || named.contains(in.word(1))) continue;
    // A string may have no whole word of padding after its end.
    const std::string text = fmt::format("f{}", in.word(1));
    std::vector<std::uint32_t> name(3 + text.size() / sizeof(std::uint32_t));
    name[0] = name.size() << spv::WordCountShift | static_cast<std::uint32_t>(OpName);
    name[1] = in.word(1);
    std::ranges::copy(text, reinterpret_cast<char*>(&name[2]));
    names.insert(names.end(), name.begin(), name.end());
  }
  spirv.insert(spirv.begin() + static_cast<std::ptrdiff_t>(place), names.begin(), names.end());
  return spirv;
}

}  // namespace litmus::mesa
