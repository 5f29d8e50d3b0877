#include "litmus/search/terms.h"

#include <fmt/core.h>

#include <algorithm>

namespace litmus::model {

Term Terms::add(const Node& node) {
  if (nodes_.size() == limits::pending_values) {
    throw LimitExceeded(fmt::format("an execution computes more than {} values from its reads",
                                    limits::pending_values));
  }
  nodes_.push_back(node);
  return {.node = static_cast<std::uint32_t>(nodes_.size() - 1)};
}

// What a read has its value from, through any other reads. The walk is bounded, as they may circle.
Term Terms::origin(Term term) const {
  for (std::size_t walked = 0; walked < nodes_.size() && term.node != Term::no_node; ++walked) {
    const Node& node = nodes_[term.node];
    if (!node.reader || !node.is_bound) break;
    term = node.operands[0];
  }
  return term;
}

std::optional<Value> Terms::evaluate(Function function, const Operands& operands) const {
  const std::optional<Value> a = value(operands[0]);
  const std::optional<Value> b = value(operands[1]);
  const std::optional<Value> c = value(operands[2]);
  if (a && b && c) return function(*a, *b, *c);
  // A retry loop ends when it reads one write twice, even if that write's value is not known yet.
  const bool tests_equality = function == Function::of(Comparison::equal) ||
                              function == Function::of(Comparison::not_equal);
  if (tests_equality && origin(operands[0]) == origin(operands[1])) return function(0, 0, 0);
  return std::nullopt;
}

Term Terms::apply(Function function, const Operands& operands) {
  if (function == Function{}) return operands[0];
  if (function == Function::of(Operator::exchange)) return operands[1];
  if (const std::optional<Value> known = evaluate(function, operands)) return {*known};

  // Spin loops read with these, and must be seen to leave memory as it is.
  for (const Operator op : {Operator::add, Operator::sub, Operator::bit_or, Operator::bit_xor}) {
    if (function == Function::of(op) && value(operands[1]) == 0) return operands[0];
  }
  return add({.function = function, .operands = operands});
}

Term Terms::unknown() { return add({.is_bound = false}); }

void Terms::bind(Term read, Term written) {
  nodes_[read.node].operands[0] = written;
  nodes_[read.node].is_bound = true;
}

void Terms::assume(Term term, Value assumed) {
  Node& node = nodes_[term.node];
  node.value = assumed;
  const Comparison implies_equal = assumed != 0 ? Comparison::equal : Comparison::not_equal;
  if (node.function != Function::of(implies_equal)) return;
  const std::optional<Value> left = value(node.operands[0]);
  const std::optional<Value> right = value(node.operands[1]);
  if (left && !right) assume(node.operands[1], *left);
  if (right && !left) assume(node.operands[0], *right);
}

bool Terms::settle() {
  for (bool progressed = true; progressed;) {
    progressed = false;
    for (Node& node : nodes_) {
      if (node.is_settled || !node.is_bound) continue;
      const std::optional<Value> computed = evaluate(node.function, node.operands);
      if (!computed) continue;
      if (node.value && node.value != computed) return false;
      node.value = computed;
      node.is_settled = progressed = true;
    }
  }
  return true;
}

void Terms::mark_reads(Term term, EventSet& reads) {
  if (term.node == Term::no_node) return;
  Node& node = nodes_[term.node];
  if (node.is_settled || node.is_marked) return;
  node.is_marked = true;
  if (!node.is_bound && node.reader) reads.insert(*node.reader);
  for (const Term operand : node.operands) mark_reads(operand, reads);
}

EventSet Terms::reads_behind(std::span<const Term> terms) {
  EventSet reads;
  for (Node& node : nodes_) node.is_marked = false;
  for (const Term term : terms) mark_reads(term, reads);
  for (std::uint32_t i = 0; i < nodes_.size(); ++i) {
    if (nodes_[i].value) mark_reads({.node = i}, reads);
  }
  return reads;
}

std::optional<Term> Terms::circular_read() const {
  const auto start =
      std::find_if(nodes_.begin(), nodes_.end(), [](const Node& node) { return !node.value; });
  if (start == nodes_.end()) return std::nullopt;

  // Every unknown node has an unknown operand, so a walk as long as the list ends on a cycle.
  Term at{.node = static_cast<std::uint32_t>(start - nodes_.begin())};
  for (std::size_t walked = 0; walked < nodes_.size() || !nodes_[at.node].reader; ++walked) {
    const Operands& operands = nodes_[at.node].operands;
    at = *std::find_if(operands.begin(), operands.end(), [&](Term each) { return !value(each); });
  }
  return at;
}

Value Terms::round_trip(Term read, Value given) const {
  Terms trial = *this;
  for (Node& node : trial.nodes_) node.is_settled = node.value.has_value();
  const Term written = nodes_[read.node].operands[0];
  for (std::optional<Term> next = read; next; next = trial.circular_read()) {
    trial.nodes_[next->node].value = given;
    trial.nodes_[next->node].is_settled = true;
    trial.settle();
  }
  return *trial.value(written);
}

}  // namespace litmus::model
