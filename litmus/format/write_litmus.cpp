#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "litmus/format/format.h"
#include "litmus/format/mnemonic.h"
#include "litmus/format/words.h"
#include "litmus/value_type.h"
#include "litmus/variables.h"

namespace litmus {
namespace {

using namespace format;

std::string in_quotes(std::string_view text) {
  std::string result = "\"";
  for (const char c : text) {
    if (c == '"' || c == '\\' || c == '\n' || c == '\r') result += '\\';
    result += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
  }
  return result + '"';
}

std::string write_name(const std::string& name) {
  const auto is_plain = [](char c) { return c > ' ' && c <= '~' && c != '"' && c != '{'; };
  const bool opens_comment =
      name.starts_with("//") || name.starts_with("(*") || name.starts_with("<<");
  const bool stands_alone =
      !name.empty() && !opens_comment && std::all_of(name.begin(), name.end(), is_plain);
  return stands_alone ? name : in_quotes(name);
}

std::string write_operand(const Test& test, const Operand& operand) {
  if (const auto* constant = std::get_if<Value>(&operand)) return std::to_string(*constant);
  return name_of(test, std::get<RegisterId>(operand));
}

std::string write_access(const Test& test, const Instruction& access) {
  std::vector<std::string> operands;
  if (access.reads()) operands.push_back(write_operand(test, access.result));
  operands.push_back(test.references[index(access.reference)].name);
  if (access.opcode == Opcode::read_modify_write && access.op == Operator::compare_exchange) {
    operands.push_back(write_operand(test, access.second));
  }
  if (access.writes()) operands.push_back(write_operand(test, access.value));
  return fmt::format("{} {}", write_mnemonic(access, dialect_of(test)), fmt::join(operands, ", "));
}

std::string write_term(const Test& test, const Predicate::Term& term) {
  if (const auto* constant = std::get_if<Value>(&term)) return std::to_string(*constant);
  const std::string name = name_of(test, std::get<Variable>(term));
  return name == "not" || name == "true" || name == "false" ? fmt::format("[{}]", name) : name;
}

std::string write_predicate(const Test& test, const Predicate& predicate) {
  if (predicate.kind == Predicate::Kind::compare) {
    return fmt::format("{} {} {}", write_term(test, predicate.left),
                       comparison_words[predicate.comparison], write_term(test, predicate.right));
  }
  const bool is_negation = predicate.kind == Predicate::Kind::negation;
  std::vector<std::string> operands;
  for (const Predicate& operand : predicate.operands) {
    const bool is_bare = operand.kind == Predicate::Kind::negation ||
                         (operand.kind == Predicate::Kind::compare && !is_negation);
    const std::string text = write_predicate(test, operand);
    operands.push_back(is_bare ? text : fmt::format("({})", text));
  }
  if (is_negation) return "~" + operands.front();
  const bool is_conjunction = predicate.kind == Predicate::Kind::all_of;
  if (operands.empty()) return is_conjunction ? "true" : "false";
  return fmt::to_string(fmt::join(operands, is_conjunction ? " /\\ " : " \\/ "));
}

std::vector<std::string> initial_values(const Test& test) {
  std::vector<std::string> entries;
  std::vector<const Reference*> first_names(test.locations.size());
  for (const Reference& reference : test.references) {
    const std::size_t location = index(reference.location);
    if (first_names[location] != nullptr) {
      entries.push_back(fmt::format("{} aliases {}", reference.name, first_names[location]->name));
      continue;
    }
    first_names[location] = &reference;
    entries.push_back(fmt::format("{}={}", reference.name, test.locations[location].initial));
  }
  for (const Thread& thread : test.threads) {
    for (const auto& [id, value] : thread.initial_registers) {
      entries.push_back(fmt::format("P{}:r{}={}", thread.number, index(id), value));
    }
  }
  return entries;
}

std::vector<std::string> directives(const Test& test) {
  std::vector<std::string> entries;
  if (test.memory_model == MemoryModel::opencl) entries.emplace_back("stage kernel");
  if (test.has_devices) entries.emplace_back("devices");
  for (const auto& [id, name] : test.register_names) {
    entries.push_back(fmt::format("name r{} {}", index(id), name));
  }
  if (test.stage != Test{}.stage) {
    entries.push_back(fmt::format("stage {}", properties_of(test.stage).name));
  }
  for (const Thread& thread : test.threads) {
    if (thread.starts_as_helper) entries.push_back(fmt::format("helper P{}", thread.number));
  }
  std::vector<bool> is_declared(test.locations.size());
  for (const Reference& reference : test.references) {
    const std::size_t location = index(reference.location);
    if (!is_declared[location]) {
      const auto& [initial, word, type, host_visible] = test.locations[location];
      if (word) entries.push_back(fmt::format("word {} {}", reference.name, *word));
      if (type != ValueType::u32) {
        entries.push_back(fmt::format("type {} {}", reference.name, properties_of(type).name));
      }
      if (host_visible) entries.push_back("host_visible " + reference.name);
    }
    is_declared[location] = true;
    if (reference.physical) entries.push_back(fmt::format("physical {}", reference.name));
  }
  for (const auto& [word, flag] : spelling_words) {
    if (test.spelling.*flag) entries.emplace_back(word);
  }
  for (const auto& [first, second] : test.system_synchronizes_with) {
    entries.push_back(fmt::format("ssw {} {}", test.threads[index(first)].number,
                                  test.threads[index(second)].number));
  }
  for (const Expectation& expectation : test.expectations) {
    entries.push_back("expect " + in_quotes(expectation.text));
  }
  return entries;
}

std::string write_block(const std::vector<std::string>& entries) {
  return entries.empty() ? "{ }\n" : fmt::format("{{ {}; }}\n", fmt::join(entries, "; "));
}

std::string write_columns(const Test& test) {
  std::size_t height = 2;  // the headings, and a row even if it is empty
  for (const Thread& thread : test.threads) {
    height = std::max(height, thread.instructions.size() + 1);
  }
  std::vector<std::string> rows(height);
  for (const Thread& thread : test.threads) {
    const auto [subgroup, workgroup, queue_family] = thread.placement;
    std::vector<std::string> cells = {fmt::format("P{}@sg {}, wg {}, {} {}", thread.number,
                                                  subgroup, workgroup,
                                                  test.has_devices ? "dev" : "qf", queue_family)};
    std::size_t width = cells.back().size();
    for (const Instruction& instruction : thread.instructions) {
      width = std::max(width, cells.emplace_back(write_instruction(test, instruction)).size());
    }
    cells.resize(height);
    const char separator = &thread == &test.threads.back() ? ';' : '|';
    for (std::size_t row = 0; row < height; ++row) {
      rows[row] += fmt::format(" {:{}} {}", cells[row], width, separator);
    }
  }
  return fmt::format("{}\n", fmt::join(rows, "\n"));
}

}  // namespace

std::string write_instruction(const Test& test, const Instruction& instruction) {
  const std::size_t label = index(instruction.label);
  switch (instruction.opcode) {
    case Opcode::load:
    case Opcode::store:
    case Opcode::read_modify_write: return write_access(test, instruction);
    case Opcode::memory_barrier: return write_mnemonic(instruction, dialect_of(test));
    case Opcode::control_barrier:
      return fmt::format("{} {}", write_mnemonic(instruction, dialect_of(test)),
                         index(instruction.barrier));
    case Opcode::compute:
      return fmt::format("{} {}, {}, {}", operator_words[instruction.op],
                         name_of(test, instruction.result), write_operand(test, instruction.value),
                         write_operand(test, instruction.second));
    case Opcode::label: return fmt::format("LC{}:", label);
    case Opcode::jump: return fmt::format("goto LC{}", label);
    case Opcode::branch:
      if (instruction.is_free_choice) return fmt::format("bmay LC{}", label);
      return fmt::format("{} {}, {}, LC{}", branch_words[instruction.comparison],
                         write_operand(test, instruction.value),
                         write_operand(test, instruction.second), label);
    default: return std::string(opcode_words[instruction.opcode]);
  }
}

std::string write_instruction(const Test& test, ThreadId thread, std::size_t position) {
  const Thread& owner = test.threads[index(thread)];
  return fmt::format("P{}: {}", owner.number,
                     write_instruction(test, owner.instructions[position]));
}

std::string write_condition(const Test& test, const Condition& condition) {
  return fmt::format("{} ({})", quantifier_words[condition.quantifier],
                     write_predicate(test, condition.predicate));
}

std::string write_litmus(const Test& test) {
  std::string text = fmt::format("Vulkan {}\n", write_name(test.name));
  for (const std::string& comment : test.comments) text += in_quotes(comment) + '\n';
  text += write_block(initial_values(test));
  if (const auto entries = directives(test); !entries.empty()) text += write_block(entries);
  text += write_columns(test);
  if (!test.listed.empty()) {
    std::vector<std::string> names;
    names.reserve(test.listed.size());
    for (const Variable& variable : test.listed) names.push_back(name_of(test, variable));
    text += fmt::format("locations [{};]\n", fmt::join(names, "; "));
  }
  if (test.filter) text += fmt::format("filter ({})\n", write_predicate(test, *test.filter));
  if (test.condition) text += write_condition(test, *test.condition) + '\n';
  return text;
}

}  // namespace litmus
