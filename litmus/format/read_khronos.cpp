// A Khronos .test file: one directive, instruction or expectation a line.
#include <algorithm>

#include "litmus/format/draft.h"
#include "litmus/format/format.h"
#include "litmus/format/mnemonic.h"
#include "litmus/format/words.h"
#include "litmus/variables.h"

namespace litmus {
namespace format {
namespace {

void read_expected_property(Scanner& in, Expectation& expectation) {
  using Of = Expectation::Count::Of;
  const auto accept_predicate = [&](std::string_view name) {
    if (!in.accept_word(name)) return false;
    for (const std::string_view symbol : {"[", "X", "]"}) in.expect(symbol);
    return true;
  };
  if (accept_predicate("consistent")) {
    expectation.consistent = true;
  } else if (accept_predicate("racefree")) {
    expectation.counts.push_back({Of::races, Comparison::equal, 0});
  } else {
    if (!in.accept("#")) in.expected("'consistent[X]', 'racefree[X]' or a count, such as '#dr'");
    const std::optional<Of> counted = count_words.find(in.peek_word());
    if (!counted) in.expected("'dr', 'rs', 'rf' or 'RFINIT'");
    in.word("a count");
    const Comparison comparison = in.comparison();
    in.expect_on_this_line("a number");
    expectation.counts.push_back({*counted, comparison, in.value()});
  }
}

class KhronosReader {
 public:
  KhronosReader(std::string_view text, std::string_view file)
      : draft_(text, file), in_(draft_.in), test_(draft_.test) {
    test_.name = stem_of(file);
  }

  Test read() {
    while (!in_.at_end()) {
      read_line();
      if (!in_.at_line_start()) in_.expected("the end of the line");
    }
    if (test_.threads.empty()) in_.expected("a thread");
    draft_.finish_threads();
    if (test_.expectations.empty()) in_.expected("a SATISFIABLE or NOSOLUTION line");
    give_unstated_values();
    renumber_locations(test_);  // SLOC leaves some with no name
    if (!assumptions_.empty()) test_.filter = all_of(std::move(assumptions_));
    return std::move(test_);
  }

 private:
  void read_line() {
    const std::string_view word = in_.peek_word();
    if (word == "SATISFIABLE" || word == "NOSOLUTION") {
      test_.expectations.push_back(read_expectation(in_));
    } else if (in_.accept_word("NEWQF")) {
      close_group(Scope::queue_family);
    } else if (in_.accept_word("NEWWG")) {
      close_group(Scope::workgroup);
    } else if (in_.accept_word("NEWSG")) {
      close_group(Scope::subgroup);
    } else if (word == "NEWTHREAD") {
      const ThreadMention unnumbered = next_thread();
      in_.advance(word.size());
      open_thread(in_.at_line_start() ? unnumbered : draft_.read_thread());
    } else if (in_.accept_word("SSW")) {
      const ThreadMention first = read_thread();
      draft_.synchronized.emplace_back(first, read_thread());
    } else if (in_.accept_word("SLOC")) {
      read_same_location();
    } else {
      read_instruction();
    }
  }

  ThreadMention read_thread() {
    in_.expect_on_this_line("a thread's number");
    return draft_.read_thread();
  }

  ReferenceId read_reference() {
    in_.expect_on_this_line("a location");
    return draft_.read_reference();
  }

  Value read_value() {
    in_.expect_on_this_line("a number");
    return in_.value();
  }

  ThreadMention next_thread() const {
    return {test_.threads.empty() ? 0 : test_.threads.back().number + 1, in_.position()};
  }

  void close_group(Scope scope) { closed_ = std::max(closed_.value_or(scope), scope); }

  void open_thread(const ThreadMention& mention) {
    Placement placement;
    if (!test_.threads.empty()) {
      const auto [subgroup, workgroup, queue_family] = placement = test_.threads.back().placement;
      if (closed_ == Scope::subgroup) placement = {subgroup + 1, workgroup, queue_family};
      if (closed_ == Scope::workgroup) placement = {0, workgroup + 1, queue_family};
      if (closed_ == Scope::queue_family) placement = {0, 0, queue_family + 1};
    }
    draft_.add_thread(mention, placement);
    closed_.reset();
    next_register_ = 0;
  }

  void read_same_location() {
    const LocationId kept = test_.references[index(read_reference())].location;
    const LocationId merged = test_.references[index(read_reference())].location;
    for (Reference& reference : test_.references) {
      if (reference.location == merged) reference.location = kept;
    }
  }

  void read_access(Instruction& access) {
    const auto thread = static_cast<ThreadId>(test_.threads.size() - 1);
    access.reference = read_reference();
    if (access.reads()) access.result = RegisterId{next_register_++};
    const bool has_values = !in_.at_line_start() && in_.accept("=");
    if (has_values && access.reads()) {
      const Value assumed = read_value();
      largest_value_ = std::max(largest_value_, assumed);
      assumptions_.push_back(equals(ThreadRegister{thread, access.result}, assumed));
    }
    if (!access.writes()) return;
    if (has_values && (!access.reads() || !in_.at_line_start())) {
      access.value = read_value();
      largest_value_ = std::max(largest_value_, std::get<Value>(access.value));
    } else {
      unstated_.emplace_back(thread, test_.threads.back().instructions.size());
    }
  }

  void read_instruction() {
    if (test_.threads.empty() || closed_) open_thread(next_thread());
    const Scanner::Position where = in_.position();
    Instruction instruction = read_mnemonic(in_, Dialect::khronos);
    const Token token{where, in_.text_since(where)};
    if (instruction.op != Operator::exchange) in_.fail(where, "expected an rmw with no operation");
    if (instruction.accesses_memory()) read_access(instruction);
    if (instruction.opcode == Opcode::control_barrier) {
      instruction.barrier = static_cast<BarrierId>(read_value());
    }
    draft_.add_instruction(static_cast<ThreadId>(test_.threads.size() - 1), instruction, token);
  }

  // A write with no stated value gets one of its own, so that no assumption can mean it.
  void give_unstated_values() {
    auto fresh = static_cast<std::uint32_t>(largest_value_);
    for (const auto& [thread, position] : unstated_) {
      test_.threads[index(thread)].instructions[position].value = static_cast<Value>(++fresh);
    }
  }

  Draft draft_;
  Scanner& in_;
  Test& test_;
  std::optional<Scope> closed_;  // the widest group that has ended since the last thread began
  std::uint32_t next_register_ = 0;
  Value largest_value_ = 0;
  std::vector<Predicate> assumptions_;
  std::vector<std::pair<ThreadId, std::size_t>> unstated_;
};

}  // namespace

Expectation read_expectation(Scanner& in) {
  const Scanner::Position start = in.position();
  Expectation expectation;
  expectation.satisfiable = in.accept_word("SATISFIABLE");
  if (!expectation.satisfiable) in.expect_word("NOSOLUTION");
  expectation.chains = !in.accept_word("NOCHAINS");
  // With only conjunction, parentheses need only balance.
  std::size_t open = 0;
  do {
    in.expect_on_this_line("a property");
    while (in.accept("(")) ++open;
    read_expected_property(in, expectation);
    while (open > 0 && in.accept(")")) --open;
  } while (in.accept("&&"));
  if (open > 0) in.expected("')'");
  expectation.text = in.text_since(start);
  return expectation;
}

}  // namespace format

Test parse_khronos(std::string_view text, std::string_view file) {
  return format::KhronosReader(text, file).read();
}

}  // namespace litmus
