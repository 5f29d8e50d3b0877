#include <fmt/core.h>

#include "litmus/format/draft.h"
#include "litmus/format/format.h"
#include "litmus/limits.h"
#include "litmus/variables.h"

namespace litmus {
namespace format {
namespace {

class AssertionReader {
 public:
  explicit AssertionReader(Draft& draft) : draft_(draft), in_(draft.in), test_(draft.test) {}

  void read() {
    if (in_.accept_word("locations")) read_listed();
    if (in_.accept_word("filter")) test_.filter = read_statement();
    if (in_.at_end()) return;
    const Quantifier quantifier = read_quantifier();
    test_.condition = Condition{quantifier, read_statement()};
    if (in_.accept_word("with")) skip_other_models();
    if (!in_.at_end()) in_.expected("the end of the file after the condition");
  }

  Predicate read_outcome() {
    reads_states_ = true;
    Predicate outcome = read_statement();
    if (!in_.at_end()) in_.expected("the end of the outcome");
    return outcome;
  }

 private:
  // A state sets its values side by side, or with marks between them.
  bool accept_and() {
    if (in_.accept("/\\")) return true;
    if (!reads_states_) return false;
    if (in_.accept("&&") || in_.accept(",")) return true;
    in_.accept(";");
    return in_.peek() == '[' || !in_.peek_word().empty();
  }

  bool accept_not() { return in_.accept("~") || in_.accept_word("not"); }

  Quantifier read_quantifier() {
    if (in_.accept_word("forall")) return Quantifier::for_all;
    if (in_.accept_word("final")) return Quantifier::exists;
    const bool negated = accept_not();
    if (!in_.accept_word("exists")) in_.expected("'exists', '~exists' or 'forall'");
    return negated ? Quantifier::not_exists : Quantifier::exists;
  }

  // `with tso: ~exists;` records what other memory models say.
  void skip_other_models() {
    do {
      in_.identifier("the name of a model");
      in_.expect(":");
      read_quantifier();
      in_.expect(";");
    } while (!in_.at_end());
  }

  void read_listed() {
    in_.expect("[");
    while (!in_.accept("]")) {
      test_.listed.push_back(read_variable());
      if (in_.peek() != ']') in_.expect(";");
    }
    in_.accept(";");
  }

  Variable read_variable() {
    if (in_.accept("[")) {
      const ReferenceId reference = draft_.read_known_reference();
      in_.expect("]");
      return reference;
    }
    if (!draft_.at_thread_register()) return draft_.read_known_reference();

    const ThreadId thread = draft_.resolve(draft_.read_thread());
    in_.expect(":");
    const Scanner::Position where = in_.position();
    const Thread& owner = test_.threads[index(thread)];
    if (draft_.pointers.contains({thread, in_.peek_word()})) in_.expected("an integer variable");
    const RegisterId id = test_.memory_model == MemoryModel::opencl
                              ? draft_.read_register(fmt::format("a register of P{}", owner.number))
                              : draft_.read_register();
    if (!has_register(owner, id)) {
      in_.fail(where, fmt::format("expected a register of P{}, found {}", owner.number,
                                  name_of(test_, id)));
    }
    return ThreadRegister{thread, id};
  }

  Predicate::Term read_term() {
    if (in_.at_value() && !draft_.at_thread_register()) return in_.value();
    return read_variable();
  }

  // `0:x = 0` speaks of P0's parameter, which holds an address and so equals no number.
  std::optional<Predicate> read_pointer_comparison() {
    if (draft_.pointers.empty() || !draft_.at_thread_register()) return std::nullopt;
    const Scanner start = in_;
    const ThreadId thread = draft_.resolve(draft_.read_thread());
    in_.expect(":");
    if (!draft_.pointers.contains({thread, in_.peek_word()})) {
      in_ = start;
      return std::nullopt;
    }
    in_.word("a pointer");
    const Scanner at_comparison = in_;
    const Comparison comparison = in_.comparison();
    if (comparison > Comparison::not_equal) at_comparison.expected("= or != after a pointer");
    in_.value();
    return comparison == Comparison::equal ? any_of({}) : all_of({});
  }

  Predicate read_factor(std::size_t depth) {
    if (depth > limits::nesting) {
      in_.fail(in_.position(), fmt::format("expected nesting at most {} deep", limits::nesting));
    }
    if (accept_not()) {
      Predicate negation{.kind = Predicate::Kind::negation};
      negation.operands.push_back(read_factor(depth + 1));
      return negation;
    }
    if (in_.accept("(")) {
      Predicate inner = read_disjunction(depth + 1);
      in_.expect(")");
      return inner;
    }
    if (in_.accept_word("true")) return all_of({});
    if (in_.accept_word("false")) return any_of({});
    if (std::optional<Predicate> constant = read_pointer_comparison()) return *std::move(constant);
    Predicate comparison{.kind = Predicate::Kind::compare};
    comparison.left = read_term();
    comparison.comparison = in_.comparison();
    comparison.right = read_term();
    return comparison;
  }

  Predicate read_conjunction(std::size_t depth) {
    std::vector<Predicate> operands;
    do {
      operands.push_back(read_factor(depth));
    } while (accept_and());
    return all_of(std::move(operands));
  }

  Predicate read_disjunction(std::size_t depth) {
    std::vector<Predicate> operands;
    do {
      operands.push_back(read_conjunction(depth));
    } while (in_.accept("\\/"));
    return any_of(std::move(operands));
  }

  Predicate read_statement() {
    Predicate predicate = read_disjunction(0);
    in_.accept(";");
    return predicate;
  }

  Draft& draft_;
  Scanner& in_;
  Test& test_;
  bool reads_states_ = false;
};

}  // namespace

bool at_assertions(const Scanner& in) {
  const std::string_view word = in.peek_word();
  return in.at_end() || in.peek() == '~' || word == "locations" || word == "filter" ||
         word == "exists" || word == "not" || word == "forall" || word == "final";
}

void read_assertions(Draft& draft) { AssertionReader(draft).read(); }

}  // namespace format

Predicate parse_outcome(const Test& test, std::string_view text, std::string_view source) {
  format::Draft draft(text, source);
  draft.test = test;
  draft.test.register_names.clear();
  for (const auto& [id, name] : test.register_names) draft.name_register(id, name);
  return format::AssertionReader(draft).read_outcome();
}

}  // namespace litmus
