// Values that hang on reads whose sources are not chosen yet. With them a thread runs on past a
// read, which is what lets a read see a write that comes after it in every interleaving.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <optional>
#include <span>
#include <vector>

#include "litmus/model/relation.h"
#include "litmus/program/program.h"

namespace litmus::model {

struct Term {
  static constexpr std::uint32_t no_node = std::numeric_limits<std::uint32_t>::max();

  Value constant = 0;
  std::uint32_t node = no_node;

  bool operator==(const Term&) const = default;
};

class Terms {
 public:
  using Operands = std::array<Term, 3>;

  std::size_t size() const { return nodes_.size(); }
  std::optional<Value> value(Term term) const {
    return term.node == Term::no_node ? term.constant : nodes_[term.node].value;
  }

  Term apply(Function function, const Operands& operands);

  // The value of a read: first unknown, then tied to its event, then to what its source wrote.
  Term unknown();
  void name_reader(Term read, EventId event) { nodes_[read.node].reader = event; }
  void bind(Term read, Term written);

  // Takes a value on trust. `settle` checks it once it can be computed.
  void assume(Term term, Value value);

  // Computes all that can be. False if that refutes an assumption.
  bool settle();

  // The reads with no source yet on which the terms, or the unchecked assumptions, depend.
  EventSet reads_behind(std::span<const Term> terms);

  // Once every read is bound: one whose value depends on itself.
  std::optional<Term> circular_read() const;

  // What comes back to a circular read that is given `value`.
  Value round_trip(Term read, Value value) const;

 private:
  struct Node {
    Function function;
    Operands operands;
    std::optional<Value> value;
    std::optional<EventId> reader;
    bool is_bound = true;
    bool is_settled = false;
    bool is_marked = false;
  };

  Term add(const Node& node);
  Term origin(Term term) const;
  std::optional<Value> evaluate(Function function, const Operands& operands) const;
  void mark_reads(Term term, EventSet& reads);

  std::vector<Node> nodes_;
};

}  // namespace litmus::model
