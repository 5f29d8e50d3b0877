#include <fmt/core.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "generators/suite/random.h"
#include "litmus/format/format.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"
#include "tests/litmus/plain_model.h"
#include "tests/litmus/program_dice.h"

namespace litmus {
namespace {

using testing::ProgramDice;
using testing::seed_count;

bool includes(const std::vector<State>& larger, const auto& smaller) {
  return std::includes(larger.begin(), larger.end(), smaller.begin(), smaller.end());
}

TEST(ModelProperty, TheSearchAgreesWithPlainEnumeration) {
  unsigned race_free = 0;
  for (unsigned seed = 0; seed < seed_count(3000); ++seed) {
    ProgramDice dice(seed);
    const litmus::Test test = dice.roll();
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, write_litmus(test)));
    const bool chains = seed % 4 != 0;
    // With fewer variables the search prunes more.
    std::vector<Variable> observed = observed_variables(test);
    if (seed % 3 == 0)
      observed.erase(observed.begin(), observed.begin() + seed / 3 % observed.size());
    const Analysis analysis = analyse(test, observed, {.chains = chains});
    if (analysis.has_thin_air) continue;
    const testing::PlainAnalysis plain = testing::analyse_plainly(test, observed, chains);
    const std::vector<State> plainly_allowed(plain.allowed.begin(), plain.allowed.end());
    if (dice.has_spin && plain.is_racy) {
      // What a racing access reads from a futile iteration is left out; see docs/model.md.
      EXPECT_TRUE(includes(plainly_allowed, analysis.allowed));
    } else {
      EXPECT_EQ(analysis.allowed, plainly_allowed);
    }
    EXPECT_EQ(analysis.race.has_value(), plain.is_racy);
    race_free += plain.is_racy ? 0 : 1;
  }
  EXPECT_GT(race_free, 50);
}

TEST(ModelProperty, EveryInterleavingIsAllowed) {
  for (unsigned seed = 0; seed < seed_count(500); ++seed) {
    ProgramDice dice(seed);
    const litmus::Test test = dice.roll();
    if (dice.has_system_order) continue;
    const std::vector<Variable> observed = observed_variables(test);
    EXPECT_TRUE(includes(analyse(test, observed).allowed, testing::interleave(test, observed)))
        << write_litmus(test);
  }
}

void strengthen(Instruction& instruction, unsigned how) {
  const bool is_barrier = instruction.opcode == Opcode::memory_barrier;
  if (!instruction.accesses_memory() && !is_barrier) return;
  if (how == 0 || (!is_barrier && instruction.sharing != Sharing::atomic)) {
    instruction.scope = Scope::device;
    instruction.sharing = std::max(instruction.sharing, Sharing::coherent);
    return;
  }
  const Order order = instruction.opcode == Opcode::load    ? Order::acquire
                      : instruction.opcode == Opcode::store ? Order::release
                                                            : Order::acquire_release;
  instruction.semantics = {order,
                           {StorageClass::buffer, StorageClass::workgroup},
                           order != Order::acquire,
                           order != Order::release};
}

// The specification's own exception: a store ends a release sequence only if it is mutually-ordered
// with the head, which a wider scope can make it.
bool may_break_a_release_sequence(const litmus::Test& test, const Instruction& store) {
  const auto updates_it = [&](const Instruction& each) {
    return each.opcode == Opcode::read_modify_write && each.reference == store.reference;
  };
  return store.opcode == Opcode::store && store.sharing == Sharing::atomic &&
         std::ranges::any_of(test.threads, [&](const Thread& thread) {
           return std::ranges::any_of(thread.instructions, updates_it);
         });
}

TEST(ModelProperty, StrengtheningAddsNoOutcomeAndNoRace) {
  unsigned narrowed = 0;
  for (unsigned seed = 0; seed < seed_count(4000); ++seed) {
    litmus::Test test = ProgramDice(seed).roll();
    const std::vector<Variable> observed = observed_variables(test);
    const Analysis weak = analyse(test, observed);
    SCOPED_TRACE(fmt::format("seed {}, strengthened from\n{}", seed, write_litmus(test)));
    std::mt19937 engine(seed);
    for (Thread& thread : test.threads) {
      for (Instruction& instruction : thread.instructions) {
        const unsigned how = engine() % 3;
        if (how == 1 || (how == 0 && !may_break_a_release_sequence(test, instruction)))
          strengthen(instruction, how);
      }
    }
    const Analysis strong = analyse(test, observed);
    EXPECT_TRUE(includes(weak.allowed, strong.allowed)) << write_litmus(test);
    EXPECT_TRUE(weak.race || !strong.race) << write_litmus(test);
    narrowed += strong.allowed.size() < weak.allowed.size() ? 1 : 0;
  }
  EXPECT_GT(narrowed, 300);
}

TEST(FormatProperty, WritingThenParsingGivesTheTestBack) {
  for (unsigned seed = 0; seed < seed_count(500); ++seed) {
    for (const litmus::Test& test : {ProgramDice(seed).roll(), generators::random_test(seed)}) {
      EXPECT_TRUE(parse_litmus(write_litmus(test), "t") == test) << write_litmus(test);
    }
  }
}

}  // namespace
}  // namespace litmus
