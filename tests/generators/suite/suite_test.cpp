#include "generators/suite/suite.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <fstream>
#include <set>
#include <unordered_map>
#include <unordered_set>

#include "generators/suite/cycles.h"
#include "generators/suite/names.h"
#include "generators/suite/random.h"
#include "litmus/format/format.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"
#include "tests/generators/suite/audit.h"
#include "tests/generators/suite/coverage.h"
#include "tests/support/files.h"

namespace litmus::generators {
namespace {

using ::testing::IsEmpty;
using Names = std::vector<std::string>;
using NameSet = std::unordered_set<std::string>;

constexpr std::string_view release_acquire_mp =
    "mp.place_cross_wg.scope_dv.sync_atomic.payload_buffer.flag_buffer.mask_buffer.avail_sem";

Names names_of(Suite suite) {
  Names names;
  for_each_name(suite, [&](std::string_view name) { names.emplace_back(name); });
  return names;
}

NameSet set_of(const Names& names) { return {names.begin(), names.end()}; }

Names missing_from(const NameSet& present, const Names& wanted) {
  Names missing;
  for (const std::string& name : wanted) {
    if (!present.contains(name)) missing.push_back(name);
  }
  return missing;
}

std::string condition_of(const litmus::Test& test) {
  return write_condition(test, *test.condition);
}

// The construction rules claim all this without asking the model. Here they are held to it.
void audit(Suite suite, std::size_t one_in) {
  std::size_t position = 0;
  for_each_name(suite, [&](std::string_view name) {
    if (position++ % one_in != 0) return;
    const Generated generated = generate(name).value();
    const litmus::Test& test = generated.test;
    EXPECT_EQ(fault_under_model(generated), "") << name;
    EXPECT_EQ(fault_under_environment(test), "") << name;
    EXPECT_TRUE(parse_litmus(write_litmus(test), name) == test) << name;
    if (generated.twin.empty()) return;
    const Generated twin = generate(generated.twin).value();
    EXPECT_TRUE(twin.is_twin) << name;
    EXPECT_EQ(condition_of(twin.test), condition_of(test)) << name;
  });
}

void expect_distinct_programs(Suite suite) {
  std::unordered_map<std::uint64_t, std::string> seen;
  for_each_name(suite, [&](std::string_view name) {
    const auto [first, is_new] = seen.emplace(program_hash(generate(name)->test), name);
    EXPECT_TRUE(is_new) << name << " is the same program as " << first->second;
  });
}

TEST(Cycles, AreAsManyAsDiyLists) {
  std::map<std::size_t, int> by_threads;
  for (const suite::Cycle& cycle : suite::critical_cycles()) {
    if (cycle.locations() > 1) ++by_threads[cycle.threads.size()];
  }
  EXPECT_EQ(by_threads, (std::map<std::size_t, int>{{2, 6}, {3, 17}, {4, 45}}));
}

TEST(Generate, SpellsMessagePassingWithItsPayloadGuarded) {
  const Generated generated = generate(release_acquire_mp).value();
  const litmus::Test expected = parse_litmus(fmt::format("Vulkan {}", release_acquire_mp) + R"(
    { x=0; y=0; }
    P0@sg 0, wg 0, qf 0                  | P1@sg 0, wg 1, qf 0                    ;
    st.nonpriv.sc0 x, 1                  | ld.atom.acq.dv.sc0.semsc0.semvis r0, y ;
    st.atom.rel.dv.sc0.semsc0.semav y, 1 | bne r0, 1, LC0                         ;
                                         | ld.nonpriv.sc0 r1, x                   ;
                                         | LC0:                                   ;
    exists (P1:r0 == 1 /\ P1:r1 == 0))",
                                             "expected");
  EXPECT_EQ(write_litmus(generated.test), write_litmus(expected));
  EXPECT_EQ(generated.twin,
            "mp.place_cross_wg.scope_dv.sync_relaxed.payload_buffer.flag_buffer.avail_atomic");
  EXPECT_THAT(generated.axes,
              ::testing::IsSupersetOf(Coordinates{
                  {"family", "cycle"}, {"shape", "mp"}, {"scope", "dv"}, {"form", "plain"}}));
}

TEST(Generate, RefusesAllButTheOneSpellingOfAValidChoice) {
  const std::string name(release_acquire_mp);
  const std::string too_narrow = std::string(name).replace(name.find("_dv"), 3, "_wg");
  const std::string never_forbidden = "sb" + name.substr(2);
  for (const std::string& wrong :
       Names{"", "mp", name + ".", name + ".form_plain", name + ".addr_opaque.form_spin",
             too_narrow, never_forbidden}) {
    EXPECT_FALSE(generate(wrong)) << wrong;
  }
}

TEST(Suites, HaveTheirSizesAndEachHoldsTheOneBefore) {
  const Names smoke = names_of(Suite::smoke);
  const Names gate = names_of(Suite::gate);
  const Names full = names_of(Suite::full);
  const NameSet in_full = set_of(full);
  EXPECT_THAT(smoke.size(), ::testing::AllOf(::testing::Ge(200U), ::testing::Le(500U)));
  EXPECT_GE(gate.size(), 20'000U);
  EXPECT_GE(in_full.size(), 250'000U);
  EXPECT_EQ(in_full.size(), full.size());
  EXPECT_THAT(missing_from(set_of(gate), smoke), IsEmpty());
  EXPECT_THAT(missing_from(in_full, gate), IsEmpty());
  for (const std::string& name : gate) {
    ASSERT_EQ(name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_."), name.npos) << name;
  }
}

TEST(Suites, HoldTheTwinsOfTheirTestsAndNoOthers) {
  for (const Suite suite : {Suite::smoke, Suite::gate}) {
    NameSet twins;
    NameSet wanted;
    for_each_name(suite, [&](std::string_view name) {
      const Generated generated = generate(name).value();
      if (generated.is_twin) twins.emplace(name);
      if (!generated.twin.empty()) wanted.insert(generated.twin);
    });
    EXPECT_TRUE(twins == wanted);
  }
}

// Walks every valid choice of a family, and notes each pair of values that is not yet covered.
class PairCover {
 public:
  explicit PairCover(const suite::Family& family)
      : family_(family), axes_(family.axes), path_(axes_.size()) {
    list_family(family, Suite::gate, [&](std::string_view name) {
      const suite::Choice choice = suite::parse_name(name, every_family()).value().choice;
      for (std::size_t depth = 0; depth < axes_.size(); ++depth) {
        path_[depth] = key(depth, axes_[depth].value_in(choice));
        for (std::size_t above = 0; above < depth; ++above) covered_[pair(above, depth)] = 1;
      }
    });
    can_complete({.stage = family.stage, .memory_model = family.memory_model}, 0);
  }

  const Names& uncovered() const { return uncovered_; }

 private:
  static constexpr std::size_t most_values = 128;
  static constexpr std::size_t most_keys = 16 * most_values;

  std::size_t key(std::size_t depth, const suite::AxisValue& value) const {
    return depth * most_values + static_cast<std::size_t>(&value - axes_[depth].values.data());
  }
  std::size_t pair(std::size_t above, std::size_t depth) const {
    return path_[above] * most_keys + path_[depth];
  }

  bool can_complete(suite::Choice choice, std::size_t depth) {
    if (depth == axes_.size()) return is_test(family_, choice);
    const suite::Axis& axis = axes_[depth];
    bool found = false;
    for (const suite::AxisValue& value : axis.values) {
      axis.set(choice, value.code);
      path_[depth] = key(depth, value);
      if ((axis.fits != nullptr && !axis.fits(choice)) || !can_complete(choice, depth + 1))
        continue;
      found = true;
      for (std::size_t above = 0; above < depth; ++above) {
        if (std::exchange(covered_[pair(above, depth)], 1) == 1) continue;
        uncovered_.push_back(fmt::format("{} {} with {} {}", axes_[above].name,
                                         axes_[above].value_in(choice).word, axis.name,
                                         value.word));
      }
    }
    return found;
  }

  const suite::Family& family_;
  const std::vector<suite::Axis>& axes_;
  std::vector<std::size_t> path_;
  std::vector<char> covered_ = std::vector<char>(most_keys * most_keys);
  Names uncovered_;
};

TEST(Gate, CoversEveryPairOfValuesThatCanOccurTogether) {
  for (const suite::Family& family : every_family()) {
    EXPECT_THAT(PairCover(family).uncovered(), IsEmpty()) << family.name;
  }
}

TEST(Gate, HasNoProgramTwice) { expect_distinct_programs(Suite::gate); }

TEST(Gate, KeepsItsTestsWhenAnAxisGainsAValue) {
  const suite::Family after = suite::lock_family();
  suite::Family before = after;
  std::erase_if(std::ranges::find(before.axes, "form", &suite::Axis::name)->values,
                [](const suite::AxisValue& value) { return value.word == "call_payload"; });
  Names old_names;
  NameSet new_names;
  list_family(before, Suite::gate, [&](std::string_view name) { old_names.emplace_back(name); });
  list_family(after, Suite::gate, [&](std::string_view name) { new_names.emplace(name); });
  // A test that was there only to cover a rare pair may give way to a new one that covers it.
  EXPECT_LT(missing_from(new_names, old_names).size(), old_names.size() / 20);
}

TEST(Gate, HoldsTheSmallestTestForEachKnownKindOfFault) {
  const std::string across = ".place_cross_wg.scope_dv.sync_atomic";
  const std::string buffers = ".payload_buffer.flag_buffer.mask_buffer";
  const std::string barrier = ".place_same_wg.scope_wg.sync_barrier";
  EXPECT_THAT(
      missing_from(set_of(names_of(Suite::gate)),
                   {"mp" + across + ".payload_image.flag_buffer.mask_image.avail_access",
                    "s" + across + buffers + ".avail_sem.form_writeonly",
                    "mp" + across + buffers + ".avail_unused_load",
                    "mp.place_cross_wg.scope_dv.sync_fence" + buffers + ".avail_sem.form_spin",
                    "barrier_overwrite" + barrier + ".payload_buffer.mask_buffer.avail_sem",
                    "barrier_publish" + barrier +
                        ".payload_workgroup.mask_workgroup.avail_sem.form_call_payload",
                    "store_rmw_store.payload_buffer.avail_plain.op_add",
                    "components.place_same_wg.payload_buffer.avail_plain.form_vector"}),
      IsEmpty());
}

TEST(Audit, Smoke) { audit(Suite::smoke, 1); }
TEST(Audit, Gate) { audit(Suite::gate, 1); }
TEST(Audit, SampleOfFull) { audit(Suite::full, 61); }

TEST(Audit, AllOfFull) {
  audit(Suite::full, 1);
  expect_distinct_programs(Suite::full);
}

TEST(Audit, RejectsATestThatLostItsRelease) {
  Generated generated = generate(release_acquire_mp).value();
  Instruction& release = generated.test.threads[0].instructions.back();
  release.semantics.order = Order::relaxed;
  EXPECT_THAT(fault_under_model(generated), ::testing::StartsWith("races"));
  EXPECT_NE(fault_under_environment(generated.test), "");
}

TEST(RandomTest, IsRunnableVariedAndMostlyRaceFree) {
  constexpr std::uint64_t seeds = 500;
  std::uint64_t racy = 0;
  std::set<std::uint64_t> programs;
  for (std::uint64_t seed = 0; seed < seeds; ++seed) {
    const litmus::Test test = random_test(seed);
    EXPECT_EQ(fault_under_environment(test), "") << test.name;
    EXPECT_TRUE(parse_litmus(write_litmus(test), test.name) == test) << test.name;
    const Analysis analysis = analyse(test, observed_variables(test));
    EXPECT_THAT(analysis.allowed, ::testing::Not(IsEmpty())) << test.name;
    racy += analysis.race ? 1 : 0;
    programs.insert(program_hash(test));
  }
  EXPECT_LT(racy, seeds / 10);
  EXPECT_EQ(programs.size(), seeds);
}

TEST(RandomTest, OfTheOtherKindsIsRunnableAndHasItsName) {
  for (const RandomKind kind : {RandomKind::atomics, RandomKind::rounds}) {
    constexpr std::uint64_t seeds = 100;
    std::uint64_t racy = 0;
    for (std::uint64_t seed = 0; seed < seeds; ++seed) {
      const litmus::Test test = random_test(seed, kind);
      EXPECT_TRUE(random_test_named(test.name) == test) << test.name;
      EXPECT_TRUE(parse_litmus(write_litmus(test), test.name) == test) << test.name;
      const Analysis analysis = analyse(test, observed_variables(test));
      EXPECT_FALSE(analysis.hang) << test.name;
      racy += analysis.race ? 1 : 0;
    }
    EXPECT_LT(racy, seeds / 10);
  }
  for (const char* wrong : {"random.", "random.01", "random.rounds", "random.other.1"})
    EXPECT_FALSE(random_test_named(wrong)) << wrong;
}

// A seed in a bug report must mean the same program to whoever reads it.
TEST(RandomTest, IsTheSameWithEveryCompiler) {
  std::uint64_t all = 0;
  for (std::uint64_t seed = 0; seed < 100; ++seed) all ^= program_hash(random_test(seed));
  EXPECT_EQ(all, 11130263683948169422U);
}

TEST(Docs, HaveTheCurrentTables) {
  constexpr std::string_view begin = "<!-- generated: begin -->\n";
  const std::filesystem::path path = testing::source_root() / "docs/suite.md";
  const std::string page = testing::read_file(path);
  const std::string current = page.substr(0, page.find(begin) + begin.size()) + coverage_tables() +
                              page.substr(page.find("<!-- generated: end -->"));
  if (std::getenv("LITMUS_UPDATE_DOCS") != nullptr) {
    std::ofstream(path) << current;
  } else {
    EXPECT_EQ(page, current) << "run this test with LITMUS_UPDATE_DOCS=1 to rewrite the tables";
  }
}

}  // namespace
}  // namespace litmus::generators
