#include <fmt/format.h>

#include <span>

#include "compiler/ir/effects.h"
#include "compiler/ir/keywords.h"
#include "compiler/ir/text.h"

namespace litmus::compiler {
namespace {

std::string operand_text(const Shader& shader, Operand operand) {
  if (operand.is_value()) return fmt::format("%{}", operand.bits);
  if (operand.is_constant()) return std::to_string(operand.bits);
  return operand.bits < shader.variables.size() ? "@" + shader[operand.variable()].name : "@?";
}

template <typename Range>
std::string list_text(const Shader& shader, const Range& operands) {
  std::vector<std::string> texts;
  texts.reserve(operands.size());
  for (const Operand operand : operands) texts.push_back(operand_text(shader, operand));
  return fmt::to_string(fmt::join(texts, ", "));
}

template <typename Range>
std::string label_text(const Shader& shader, std::size_t block, const Range& values) {
  return values.empty() ? fmt::format("b{}", block)
                        : fmt::format("b{}({})", block, list_text(shader, values));
}

void add_word(std::string& line, std::string_view word) {
  if (!word.empty()) line.append(" ").append(word);
}

void add_semantics(std::string& line, const Semantics& semantics) {
  for (const auto& [word, member] : keywords::semantics) {
    if (semantics.*member) add_word(line, word);
  }
  for (std::size_t bit = 0; bit < keywords::mode_bits.size(); ++bit) {
    if (overlap(semantics.modes, Modes(1U << bit))) add_word(line, keywords::mode_bits[bit]);
  }
}

void add_memory_attributes(std::string& line, const Instruction& in) {
  if (in.execution != Scope::invocation) {
    add_word(line, fmt::format("gather({})", keywords::scopes[slot(in.execution)]));
  }
  if (in.is_volatile) add_word(line, "volatile");
  if (in.sharing != Sharing::unshared && in.op != Op::atomic) {
    add_word(line, keywords::sharings[slot(in.sharing)]);
  }
  if (in.scope != Scope::invocation) add_word(line, keywords::scopes[slot(in.scope)]);
  add_semantics(line, in.semantics);
  if (in.unequal.orders()) add_word(line, "unequal");
  add_semantics(line, in.unequal);
}

std::string address_text(const Shader& shader, const Instruction& in) {
  std::string text =
      fmt::format("{}[{}]", operand_text(shader, in.base()), operand_text(shader, in.offset()));
  if (in.is_pair()) {
    text += fmt::format(" words({}){}", fmt::join(in.pair.elements, ", "),
                        in.pair.times_64 ? " times_64" : "");
  }
  const auto values = std::span(in.operands).subspan(2);
  return values.empty() ? text : text + ", " + list_text(shader, values);
}

std::string exit_text(const Shader& shader, const Exit& exit) {
  std::string line(keywords::exits[slot(exit.kind)]);
  add_word(line, list_text(shader, exit.operands));
  for (const Edge& edge : exit.edges) {
    if (exit.kind == Exit::Kind::branch) line += ',';
    add_word(line, label_text(shader, slot(edge.target), edge.arguments));
  }
  return line;
}

std::string header_text(const Shader& shader) {
  std::string text = fmt::format("shader {} size({})", keywords::stages[slot(shader.stage)],
                                 fmt::join(shader.workgroup_size, ", "));
  if (shader.memory_model != MemoryModel::vulkan) {
    add_word(text, keywords::memory_models[slot(shader.memory_model)]);
  }
  for (const auto& [word, member] : keywords::shader_flags) {
    if (shader.*member) add_word(text, word);
  }
  text += '\n';
  for (const Variable& variable : shader.variables) {
    const bool bound = keywords::has_binding(variable.storage);
    text += fmt::format("{} @{} {}({}){}{}\n", keywords::storages[slot(variable.storage)],
                        variable.name, bound ? "binding" : "bytes",
                        bound ? variable.binding : variable.bytes,
                        variable.readable ? "" : " write_only", variable.aliased ? " aliased" : "");
  }
  return text;
}

}  // namespace

std::string print(const Shader& shader, const Instruction& in) {
  std::string line = in.results.empty() ? "" : list_text(shader, in.results) + " = ";
  line += effects_of(in.op).name;
  if (in.op == Op::atomic) add_word(line, keywords::atomics[slot(in.atomic)]);
  if (in.op == Op::input) add_word(line, keywords::inputs[slot(in.input)]);
  if (in.op == Op::call) add_word(line, shader.functions.at(slot(in.callee)).name);
  add_memory_attributes(line, in);
  add_word(line, is_access(in) && in.operands.size() >= 2 ? address_text(shader, in)
                                                          : list_text(shader, in.operands));
  return line;
}

std::string print(const Shader& shader) {
  std::string text = header_text(shader);
  for (const Function& function : shader.functions) {
    text += fmt::format("\nfunction {}\n", function.name);
    for (std::size_t position = 0; position < function.blocks.size(); ++position) {
      const Block& block = function.blocks[position];
      text += label_text(shader, position, block.parameters) + ":\n";
      for (const Instruction& in : block.instructions) text += "  " + print(shader, in) + '\n';
      text += "  " + exit_text(shader, block.exit) + '\n';
    }
  }
  return text;
}

}  // namespace litmus::compiler
