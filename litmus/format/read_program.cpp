#include <fmt/core.h>

#include <vector>

#include "litmus/format/draft.h"
#include "litmus/format/mnemonic.h"
#include "litmus/format/words.h"
#include "litmus/limits.h"

namespace litmus::format {
namespace {

// Reads the cells of one thread.
class ColumnReader {
 public:
  ColumnReader(Draft& draft, ThreadId thread) : draft_(draft), in_(draft.in), thread_(thread) {}

  void read_cell() {
    if (in_.peek() == '|' || in_.peek() == ';') return;
    token_ = {in_.position(), in_.peek_word()};
    const Instruction instruction = read_instruction();
    draft_.add_instruction(thread_, instruction, token_);
  }

 private:
  LabelId read_label() {
    token_ = {in_.position(), in_.peek_word()};
    std::uint32_t number = in_.numbered("LC", "a label, such as LC0");
    // LC1 and LC01 are two labels.
    while (spellings_.try_emplace(number, token_.text).first->second != token_.text) {
      number += limits::instructions + 1;
    }
    return LabelId{number};
  }

  Operand read_operand() {
    if (in_.at_value()) return in_.value();
    return draft_.read_register("a number or a register");
  }

  Operand read_next_operand() {
    in_.expect(",");
    return read_operand();
  }

  Instruction read_branch(Comparison comparison) {
    in_.word("a branch");
    Instruction branch{.opcode = Opcode::branch, .comparison = comparison};
    branch.value = read_operand();
    branch.second = read_next_operand();
    in_.expect(",");
    branch.label = read_label();
    return branch;
  }

  Instruction read_compute(Operator op) {
    in_.word("an operation");
    Instruction compute{.opcode = Opcode::compute, .result = draft_.read_register(), .op = op};
    compute.value = read_next_operand();
    compute.second = read_next_operand();
    return compute;
  }

  Instruction read_memory_operation() {
    Instruction operation = read_mnemonic(in_, dialect_of(draft_.test));
    token_.text = in_.text_since(token_.where);
    if (operation.reads()) {
      operation.result = draft_.read_register();
      in_.expect(",");
    }
    if (operation.accesses_memory()) operation.reference = draft_.read_reference();
    if (operation.op == Operator::compare_exchange) operation.second = read_next_operand();
    if (operation.writes()) operation.value = read_next_operand();
    if (operation.opcode == Opcode::control_barrier) {
      operation.barrier = static_cast<BarrierId>(in_.value());
      if (in_.peek() == ',') {
        in_.fail(in_.position(), "expected one number: named and quorum barriers are not Vulkan");
      }
    }
    return operation;
  }

  Instruction read_instruction() {
    const std::string_view word = in_.peek_word();
    if (word.empty()) in_.expected("an instruction");
    if (const auto opcode = opcode_words.find(word)) {
      if (*opcode < Opcode::jump) return read_memory_operation();
      in_.advance(word.size());
      return {.opcode = *opcode, .label = opcode == Opcode::jump ? read_label() : LabelId{}};
    }
    if (word.starts_with("LC")) {
      const LabelId label = read_label();
      in_.expect(":");
      return {.opcode = Opcode::label, .label = label};
    }
    if (in_.accept_word("bmay")) return free_branch(read_label());
    if (const auto comparison = branch_words.find(word)) return read_branch(*comparison);
    const auto op = operator_words.find(word);
    if (!op || *op >= Operator::exchange) in_.expected("an instruction");
    return read_compute(*op);
  }

  Draft& draft_;
  Scanner& in_;
  ThreadId thread_;
  Token token_;  // the instruction's label if it has one, and else its mnemonic
  std::map<std::uint32_t, std::string_view> spellings_;  // of the labels
};

void read_thread_heading(Draft& draft) {
  Scanner& in = draft.in;
  const auto group = [&](std::string_view separator, Scope scope) {
    in.expect(separator);
    in.expect_word(scope == Scope::queue_family && draft.test.has_devices ? "dev"
                                                                          : scope_words[scope]);
    return in.numbered("", "the group's number");
  };
  const ThreadMention thread = draft.read_thread();
  draft.add_thread(thread, {.subgroup = group("@", Scope::subgroup),
                            .workgroup = group(",", Scope::workgroup),
                            .queue_family = group(",", Scope::queue_family)});
}

void read_row(Scanner& in, std::vector<ColumnReader>& columns) {
  for (ColumnReader& column : columns) {
    column.read_cell();
    const std::string_view separator = &column == &columns.back() ? ";" : "|";
    if (in.accept(separator)) continue;
    in.expected(fmt::format("'{}' in a row of {} column{}", separator, columns.size(),
                            columns.size() == 1 ? "" : "s"));
  }
}

}  // namespace

void read_program(Draft& draft) {
  std::vector<ColumnReader> columns;
  do {
    read_thread_heading(draft);
    columns.emplace_back(draft, static_cast<ThreadId>(columns.size()));
  } while (draft.in.accept("|"));
  draft.in.expect(";");

  if (at_assertions(draft.in)) draft.in.expected("a row of instructions");
  while (!at_assertions(draft.in)) read_row(draft.in, columns);
}

}  // namespace litmus::format
