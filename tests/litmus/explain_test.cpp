#include "litmus/explain/explain.h"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <algorithm>

#include "generators/suite/random.h"
#include "litmus/format/format.h"
#include "litmus/shrink.h"
#include "litmus/variables.h"
#include "tests/litmus/columns.h"

namespace litmus {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using testing::make_test;

std::optional<Explanation> explain_named(const Test& test, const State& state) {
  return explain_state(test, named_variables(test), state);
}

std::vector<std::string> marked_edges(const Explanation& explanation) {
  std::vector<std::string> marked;
  for (const Explanation::Edge& edge : explanation.edges) {
    if (!edge.is_marked) continue;
    marked.push_back(explanation.events[edge.from].label + ' ' +
                     std::string(name_of(edge.relation)) + ' ' + explanation.events[edge.to].label);
  }
  return marked;
}

Test message_passing(const std::string& store, const std::string& load,
                     const std::string& release = "rel.dv.sc0.semsc0") {
  return make_test({store + " x, 1; st.atom." + release + " y, 1",
                    "ld.atom.acq.dv.sc0.semsc0 r0, y; " + load + " r1, x"},
                   "filter P1:r0 == 1 exists P1:r1 == 0");
}

TEST(ExplainState, GivesTheCycleOfMessagePassing) {
  const auto explanation = explain_named(message_passing("st.av.dv.sc0", "ld.vis.dv.sc0"), {1, 0});
  ASSERT_TRUE(explanation);
  EXPECT_THAT(marked_edges(*explanation), ElementsAre("a location-ordered d", "d from-reads a"));
  EXPECT_THAT(
      explanation->reasons,
      ElementsAre(HasSubstr("No cycle may exist"),
                  "a is location-ordered before d: a makes the write available to the "
                  "queue family instance domain, a happens-before d (b synchronizes-with c), "
                  "and d makes it visible.",
                  "d from-reads a: it reads the initial value, which a overwrites."));
  EXPECT_EQ(explanation->events[3].thread, "P1");
  EXPECT_EQ(explanation->events[3].instruction, "ld.vis.dv.sc0 r1, x");
  EXPECT_EQ(explanation->events[3].effect, "reads x = 0");
}

TEST(ExplainState, PrefersTheCycleThatTheOutcomeItselfNeeds) {
  const auto test = make_test(
      {"st.atom.dv.sc0 x, 1; st.atom.dv.sc0 x, 2", "ld.atom.dv.sc0 r0, x; ld.atom.dv.sc0 r1, x"},
      "locations [P1:r0; P1:r1]");
  EXPECT_THAT(marked_edges(explain_named(test, {2, 1}).value()),
              ElementsAre("b reads-from c", "c location-ordered d", "d from-reads b"));
}

TEST(ExplainState, CoversFinalValuesAndSequentialConsistency) {
  const auto overwrite = make_test({"st.sc0 x, 1; st.sc0 x, 2"}, "locations [x]");
  EXPECT_THAT(marked_edges(explain_named(overwrite, {1}).value()),
              ElementsAre("a location-ordered b"));
  EXPECT_FALSE(explain_named(overwrite, {2}));
  EXPECT_THAT(explain_named(overwrite, {7}).value().reasons,
              ElementsAre(HasSubstr("No execution")));

  const auto buffering = make_test({"st.atom.seq_cst.dv.sc0 x, 1; ld.atom.seq_cst.dv.sc0 r0, y",
                                    "st.atom.seq_cst.dv.sc0 y, 1; ld.atom.seq_cst.dv.sc0 r0, x"},
                                   "locations [P0:r0; P1:r0]", "{} {stage kernel}");
  EXPECT_EQ(marked_edges(explain_named(buffering, {0, 0}).value()).size(), 4);
}

TEST(ExplainState, ExplainsExactlyTheForbiddenStatesOfRandomTests) {
  int cycles = 0;
  for (std::uint64_t seed = 0; seed < 300; ++seed) {
    litmus::Test test = generators::random_test(seed);
    test.filter.reset();
    const std::vector<Variable> observed = observed_variables(test);
    const std::vector<State> allowed = analyse(test, observed).allowed;
    if (allowed.empty()) continue;
    State mixed(observed.size());
    for (std::size_t i = 0; i < mixed.size(); ++i) mixed[i] = allowed[seed * i % allowed.size()][i];
    const auto explanation = explain_state(test, observed, mixed);
    EXPECT_NE(explanation.has_value(), std::ranges::binary_search(allowed, mixed)) << seed;
    if (explanation && !marked_edges(*explanation).empty()) ++cycles;
  }
  EXPECT_GT(cycles, 5);
}

TEST(ExplainRace, SaysWhatThePairLacks) {
  const auto last_reason = [](const litmus::Test& test) {
    return explain_race(test).value().reasons.back();
  };
  EXPECT_FALSE(explain_race(message_passing("st.av.dv.sc0", "ld.vis.dv.sc0")));
  EXPECT_THAT(last_reason(message_passing("st.sc0", "ld.vis.dv.sc0")), HasSubstr("a is private"));
  EXPECT_THAT(last_reason(message_passing("st.av.wg.sc0", "ld.vis.dv.sc0")),
              HasSubstr("no availability chain takes a to the queue family instance domain"));
  EXPECT_THAT(last_reason(message_passing("st.av.dv.sc0", "ld.nonpriv.sc0")),
              HasSubstr("no visibility chain"));
  EXPECT_THAT(last_reason(message_passing("st.av.dv.sc1", "ld.vis.dv.sc1")),
              HasSubstr("b synchronizes-with c, but they do not both have"));
  EXPECT_THAT(last_reason(message_passing("st.av.dv.sc0", "ld.vis.dv.sc0", "dv.sc0")),
              HasSubstr("c reads from b, but that needs a release"));
  EXPECT_THAT(explain_race(make_test({"st.atom.wg.sc0 x, 1", "st.atom.dv.sc0 x, 2"}))->reasons[1],
              HasSubstr("not mutually-ordered"));
}

TEST(ExplainHang, ShowsTheExecutionAndWhoNeverEnds) {
  const std::string lock = "LC0:; rmw.dv.sc0 r0, l, 1; bne r0, 0, LC0;";
  const Explanation hang = explain_hang(make_test({lock, lock})).value();
  EXPECT_EQ(hang.events.size(), 2);
  EXPECT_THAT(hang.reasons, ElementsAre(HasSubstr("for ever"), HasSubstr("fair scheduling")));
  EXPECT_FALSE(explain_hang(make_test({lock})));
}

TEST(Shrink, LeavesOnlyWhatThePredicateNeeds) {
  const auto test = make_test(
      {"sg 0, wg 0: st.atom.dv.sc0 z, 1; cbar.wg 1",
       "sg 1, wg 0: call; st.sc0 x, 1; endcall; cbar.wg 1; st.atom.dv.sc0 y, 1",
       "ld.atom.dv.sc0 r0, y; beq r0, 0, LC0; rmw.atom.acq.dv.sc0.semsc0.add r1, x, 2; LC0:"},
      "exists (P2:r0 == 1 /\\ P2:r1 == 0 /\\ z == 1)",
      "{z=3; y=0; x=0} {word x 1; readonly_loads}");
  const auto is_racy = [](const litmus::Test& smaller) {
    return analyse(smaller, {}).race.has_value();
  };
  EXPECT_EQ(write_litmus(shrink(test, is_racy)), R"(Vulkan test
{ x=0; }
 P1@sg 1, wg 0, qf 0 | P2@sg 0, wg 102, qf 0    ;
 st.sc0 x, 1         | rmw.atom.dv.sc0 r1, x, 2 ;
exists (P2:r1 == 0)
)");
}

TEST(Shrink, ShowsOnlyWellFormedTests) {
  for (std::uint64_t seed = 0; seed < 30; ++seed) {
    int shown = 0;
    shrink(generators::random_test(seed), [&](const litmus::Test& smaller) {
      EXPECT_TRUE(parse_litmus(write_litmus(smaller), "t") == smaller);
      return ++shown % 3 == 0;
    });
    EXPECT_GT(shown, 2);
  }
}

}  // namespace
}  // namespace litmus
