#include <fmt/core.h>

#include <algorithm>
#include <vector>

#include "litmus/format/draft.h"
#include "litmus/format/mnemonic.h"
#include "litmus/format/words.h"
#include "litmus/limits.h"

namespace litmus::format {
namespace {

// Reads the cells of one thread, and checks its labels and calls.
class ColumnReader {
 public:
  ColumnReader(Draft& draft, Thread& thread) : draft_(draft), in_(draft.in), thread_(thread) {}

  void read_cell() {
    if (in_.peek() == '|' || in_.peek() == ';') return;
    draft_.add_instruction(thread_, read_instruction());
  }

  void finish() const {
    if (!open_calls_.empty()) in_.fail(open_calls_.back(), "expected an 'endcall' for this call");
    for (const Label& label : labels_) {
      if (label.is_defined) continue;
      in_.fail(label.first_mention,
               fmt::format("expected a label of P{}, found {}", thread_.number, label.spelling));
    }
  }

 private:
  struct Label {
    std::string_view spelling;
    LabelId id{};
    Scanner::Position first_mention = 0;
    Scanner::Position function = 0;
    bool is_defined = false;
  };

  Scanner::Position current_function() const {
    return open_calls_.empty() ? 0 : open_calls_.back();
  }

  Label& read_label() {
    const Scanner::Position where = in_.position();
    const std::string_view spelling = in_.peek_word();
    std::uint32_t number = in_.numbered("LC", "a label, such as LC0");
    for (Label& known : labels_) {
      if (known.spelling != spelling) continue;
      if (known.function != current_function()) {
        in_.fail(where, "expected no branch into or out of a call");
      }
      return known;
    }
    // LC1 and LC01 are two labels.
    const auto has_number = [&](const Label& other) { return other.id == LabelId{number}; };
    while (std::any_of(labels_.begin(), labels_.end(), has_number))
      number += limits::instructions + 1;
    return labels_.emplace_back(Label{spelling, LabelId{number}, where, current_function()});
  }

  Instruction read_label_definition() {
    const Scanner::Position where = in_.position();
    Label& label = read_label();
    if (label.is_defined) {
      in_.fail(where, fmt::format("expected a new label, found {} again", label.spelling));
    }
    label.is_defined = true;
    in_.expect(":");
    return {.opcode = Opcode::label, .label = label.id};
  }

  Operand read_operand() {
    if (in_.at_value()) return in_.value();
    return RegisterId{in_.numbered("r", "a number or a register")};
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
    branch.label = read_label().id;
    return branch;
  }

  Instruction read_compute(Operator op) {
    in_.word("an operation");
    Instruction compute{.opcode = Opcode::compute, .result = draft_.read_register(), .op = op};
    compute.value = read_next_operand();
    compute.second = read_next_operand();
    return compute;
  }

  Instruction read_control(Opcode opcode) {
    if (opcode == Opcode::demote && draft_.test.stage != ShaderStage::fragment) {
      in_.fail(in_.position(), "expected 'demote' only under 'stage fragment'");
    }
    if (opcode == Opcode::call_begin) {
      if (open_calls_.size() == limits::nesting) {
        in_.fail(in_.position(), fmt::format("expected calls at most {} deep", limits::nesting));
      }
      open_calls_.push_back(in_.position());
    }
    if (opcode == Opcode::call_end) {
      if (open_calls_.empty()) in_.expected("a 'call' first");
      open_calls_.pop_back();
    }
    in_.word("an instruction");
    return {.opcode = opcode, .label = opcode == Opcode::jump ? read_label().id : LabelId{}};
  }

  Instruction read_memory_operation() {
    Instruction operation = read_mnemonic(in_, draft_.test.memory_model, Dialect::dartagnan);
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
      return *opcode >= Opcode::jump ? read_control(*opcode) : read_memory_operation();
    }
    if (word.starts_with("LC")) return read_label_definition();
    if (const auto comparison = branch_words.find(word)) return read_branch(*comparison);
    const auto op = operator_words.find(word);
    if (!op || *op >= Operator::exchange) in_.expected("an instruction");
    return read_compute(*op);
  }

  Draft& draft_;
  Scanner& in_;
  Thread& thread_;
  std::vector<Label> labels_;
  std::vector<Scanner::Position> open_calls_;
};

void read_thread_heading(Draft& draft) {
  Scanner& in = draft.in;
  const auto group = [&](std::string_view separator, Scope scope) {
    in.expect(separator);
    in.expect_word(scope_words[scope]);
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
  do {
    read_thread_heading(draft);
  } while (draft.in.accept("|"));
  draft.in.expect(";");

  std::vector<ColumnReader> columns;
  columns.reserve(draft.test.threads.size());
  for (Thread& thread : draft.test.threads) columns.emplace_back(draft, thread);
  if (at_assertions(draft.in)) draft.in.expected("a row of instructions");
  while (!at_assertions(draft.in)) read_row(draft.in, columns);
  for (const ColumnReader& column : columns) column.finish();
}

}  // namespace litmus::format
