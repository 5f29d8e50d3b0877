#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>

#include "litmus/explain/explain.h"
#include "litmus/format/format.h"
#include "litmus/model/relation.h"
#include "litmus/variables.h"
#include "tests/litmus/columns.h"
#include "tests/litmus/program_dice.h"

namespace litmus {
namespace {

using ::testing::Contains;
using Kind = Explanation::Relation;

Predicate exactly(const std::vector<Variable>& variables, const State& state) {
  std::vector<Predicate> terms;
  terms.reserve(state.size());
  for (std::size_t i = 0; i < state.size(); ++i) terms.push_back(equals(variables[i], state[i]));
  return all_of(std::move(terms));
}

bool has_forbidden_cycle(const Explanation& witness) {
  model::Relation order(witness.events.size());
  for (const Explanation::Edge& edge : witness.edges) {
    if (edge.relation == Kind::reads_from || edge.relation == Kind::modification_order ||
        edge.relation == Kind::from_reads || edge.relation == Kind::location_ordered) {
      order[edge.from].insert(edge.to);
    }
  }
  order = transitive_closure(order);
  for (const model::EventId event : order.domain()) {
    if (order(event, event)) return true;
  }
  return false;
}

TEST(Witness, PutsTheFinalWriteLastInModificationOrder) {
  const litmus::Test test = testing::make_test(
      {"st.atom.dv.sc0 x, 1", "st.atom.dv.sc0 x, 2", "st.atom.dv.sc0 x, 3; ld.atom.dv.sc0 r0, x"},
      "");
  const auto reasons = [&](const char* outcome) {
    return explain_allowed(test, parse_outcome(test, outcome, "")).value().reasons;
  };
  EXPECT_THAT(reasons("x=1 P2:r0=2"), Contains("The modification order of x is c, b, a."));
  EXPECT_THAT(reasons("x=2 P2:r0=1"), Contains("The modification order of x is c, a, b."));
  EXPECT_FALSE(explain_allowed(test, parse_outcome(test, "x=3 P2:r0=1", "")));
}

TEST(Witness, DrawsTheFromReadsOfAReadOfTheInitialValue) {
  const litmus::Test test = testing::make_test({"st.atom.dv.sc0 x, 1", "ld.atom.dv.sc0 r0, x"}, "");
  const Explanation witness = explain_allowed(test, parse_outcome(test, "P1:r0=0", "")).value();
  ASSERT_EQ(witness.edges.size(), 1);
  EXPECT_EQ(witness.edges[0].relation, Kind::from_reads);
}

TEST(Witness, ExistsForTheAllowedStatesAndNoOthers) {
  unsigned forbidden = 0;
  for (unsigned seed = 0; seed < testing::seed_count(300); ++seed) {
    litmus::Test test = testing::ProgramDice(seed).roll();
    test.filter.reset();
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, write_litmus(test)));
    const std::vector<Variable> variables = observed_variables(test);
    const Analysis analysis = analyse(test, variables);
    if (analysis.has_thin_air) continue;
    const std::size_t step = 1 + analysis.allowed.size() / 8;
    for (std::size_t i = 0; i < analysis.allowed.size(); i += step) {
      State state = analysis.allowed[i];
      const auto witness = explain_allowed(test, exactly(variables, state));
      ASSERT_TRUE(witness);
      EXPECT_FALSE(has_forbidden_cycle(*witness));

      state[i % state.size()] = analysis.allowed.back()[i % state.size()];
      const bool is_allowed = std::ranges::binary_search(analysis.allowed, state);
      EXPECT_EQ(explain_allowed(test, exactly(variables, state)).has_value(), is_allowed);
      forbidden += is_allowed ? 0 : 1;
    }
  }
  EXPECT_GT(forbidden, 50);
}

}  // namespace
}  // namespace litmus
