// The operational search against the axiomatic one, with which it shares no rule, and against
// itself without its reductions.
#include "litmus/search/by_running.h"

#include <gtest/gtest.h>

#include "generators/suite/random.h"
#include "litmus/format/format.h"
#include "litmus/operational/from_program.h"
#include "litmus/search/search.h"
#include "litmus/variables.h"
#include "tests/litmus/program_dice.h"

namespace litmus {
namespace {

using testing::seed_count;

// Programs like compute shaders: mostly the same code in each thread, with counters, locks, spins
// and barriers. Each has its own habits, so that many are race-free.
class ShaderDice {
 public:
  explicit ShaderDice(unsigned seed) : engine_(seed) {}

  Test roll(unsigned most_threads) {
    flaws_ = one_in(2) ? 1000 : 6;
    uses_semantics_ = one_in(3);
    const unsigned count = 2 + below(most_threads - 1);
    const unsigned workgroups = 1 + below(count);
    scope_ = workgroups == 1 && one_in(2) ? "wg" : "dv";
    std::vector<std::string> threads;
    threads.reserve(count);
    for (unsigned i = 0; i < count; ++i)
      threads.push_back(fmt::format("sg {}, wg {}: LC0:;", below(2), i % workgroups));
    for (unsigned phase = 0, phases = 1 + below(3); phase < phases; ++phase) {
      const std::string barrier =
          fmt::format("cbar{} {};", one_in(flaws_) ? ".wg" : semantics("acq_rel", "wg", ""), phase);
      const bool has_barrier = phase > 0 && !one_in(3);
      const std::string common = one_in(4) ? "" : part();
      for (std::string& text : threads)
        text += (has_barrier ? barrier : "") + (one_in(4) ? part() : common);
    }
    return testing::make_test(threads, "", "{x=0; c=0; l=0; f=0}");
  }

 private:
  unsigned below(std::size_t bound) { return engine_() % bound; }
  bool one_in(unsigned odds) { return below(odds) == 0; }
  std::string pick(std::initializer_list<const char*> options) {
    return options.begin()[below(options.size())];
  }
  std::string scope() { return one_in(2 * flaws_) ? pick({"sg", "wg", "dv"}) : scope_; }

  std::string semantics(const std::string& order, const std::string& at,
                        const std::string& storage) {
    std::string text = fmt::format(".{}.{}{}", order, at, storage);
    if (order == "rlx") return text;
    text += one_in(flaws_) ? ".semsc1" : ".semsc0";
    if (order != "acq" && uses_semantics_ && !one_in(flaws_)) text += ".semav";
    if (order != "rel" && uses_semantics_ && !one_in(flaws_)) text += ".semvis";
    return text;
  }
  std::string atomic(const std::string& order) {
    return semantics(one_in(flaws_) ? "rlx" : order, scope(), ".sc0");
  }
  std::string any_order() { return atomic(pick({"rlx", "rlx", "acq_rel", "rel", "acq"})); }
  std::string plain(const char* opcode, const char* coherent) {
    if (uses_semantics_ != one_in(flaws_)) return fmt::format("{}.nonpriv.sc0", opcode);
    return fmt::format("{}.{}.{}.sc0", opcode, coherent, scope());
  }
  std::string increment() {
    return fmt::format("{} r1, x; add r1, r1, 1; {} x, r1;", plain("ld", "vis"), plain("st", "av"));
  }
  std::string fence() { return fmt::format("membar{};", semantics("acq_rel", scope(), "")); }

  std::string lock(unsigned label) {
    const bool has_fences = one_in(2);
    const std::string taking = atomic(has_fences ? "rlx" : "acq");
    std::string text = fmt::format("LC{}:;", label);
    if (one_in(4)) text += fmt::format("ld.atom{} r2, l; bne r2, 0, LC{};", atomic("rlx"), label);
    text += one_in(2) ? fmt::format("rmw{}.xchg r2, l, 1;", taking)
                      : fmt::format("rmw{}.cas r2, l, 0, 1;", taking);
    text += fmt::format("bne r2, 0, LC{};", label);
    text += has_fences ? fence() + increment() + fence() : increment();
    if (one_in(4 * flaws_)) return text;
    const std::string giving = atomic(has_fences ? "rlx" : "rel");
    return text + (one_in(2) ? fmt::format("st.atom{} l, 0;", giving)
                             : fmt::format("rmw{}.xchg r9, l, 0;", giving));
  }

  std::string look(const std::string& result) {
    const std::string location = pick({"f", "c"});
    if (one_in(2)) return fmt::format("rmw{}.or {}, {}, 0;", any_order(), result, location);
    return fmt::format("ld.atom{} {}, {};", atomic(pick({"rlx", "acq"})), result, location);
  }

  std::string part() {
    const unsigned label = ++labels_;
    switch (below(10)) {
      case 0:
      case 1: return lock(label);
      case 2:
      case 3:
        return fmt::format("rmw{}.{} r9, c, {};", any_order(),
                           pick({"add", "add", "add", "or", "xchg"}), 1 + below(2));
      case 4:
        return fmt::format("rmw{}.add r3, c, 1; bne r3, {}, LC{};{}LC{}:;", any_order(), below(3),
                           label, increment(), label);
      case 5:
        return fmt::format("st.atom{} {}, {};", atomic(pick({"rlx", "rel"})), pick({"f", "f", "c"}),
                           pick({"1", "1", "2", "r3"}));
      case 6: return look(pick({"r3", "r4"}));
      case 7:
        return fmt::format("LC{}:; {} blt r5, {}, LC{};", label, look("r5"), 1 + below(2), label);
      case 8:
        return one_in(2) ? fence()
                         : fmt::format("{} r6, {};", plain("ld", "vis"), pick({"x", "x", "c"}));
      default: return "";
    }
  }

  std::mt19937 engine_;
  unsigned flaws_ = 0;  // the odds against each
  bool uses_semantics_ = false;
  std::string scope_;
  unsigned labels_ = 0;
};

// Looks for a cycle of reads-from and of program order in threads whose writes may depend on reads.
class SelfJustification final : public model::Goal {
 public:
  bool wants(const model::Candidate&) override { return !is_found; }
  void found(const model::Candidate& finished) override {
    const model::Structure& s = *finished.execution.structure;
    model::Relation causes = reads_from(finished.execution);
    for (const model::EventId read : s.reads) {
      if (std::ranges::any_of(finished.program->agents[index(s.events[read].thread)].steps,
                              may_depend)) {
        causes[read] |= s.program_order[read];
      }
    }
    for (const model::EventId barrier : s.control_barriers) {
      for (const model::EventId other : s.control_barriers) {
        if (s.events[other].barrier == s.events[barrier].barrier)
          causes[barrier] |= s.program_order[other];
      }
    }
    causes = transitive_closure(std::move(causes));
    for (const model::EventId read : s.reads) is_found = is_found || causes(read, read);
  }

  bool is_found = false;

 private:
  static bool may_depend(const model::Step& step) {
    return step.has_target() ||
           (step.has_operation() && std::holds_alternative<RegisterId>(step.operands[0]));
  }
};

bool justifies_itself(const model::Program& program) {
  SelfJustification goal;
  search(program, goal);
  search(program, goal, model::Ending::some_thread_is_stuck);
  return goal.is_found;
}

struct Tally {
  unsigned race_free = 0;
  unsigned racy = 0;
  unsigned hanging = 0;
  unsigned undecided = 0;
};

// Fewer probes let the search merge more states, and find more threads alike.
std::vector<Variable> some_variables(const Test& test, unsigned seed) {
  std::vector<Variable> observed = observed_variables(test);
  std::erase_if(observed, [&](const Variable& variable) {
    const auto* held = std::get_if<ThreadRegister>(&variable);
    return held != nullptr &&
           (index(held->id) == 9 || seed % 3 == 0 || (seed % 3 == 1 && index(held->thread) != 0));
  });
  return observed;
}

void compare_searches(const Test& test, unsigned seed, Tally& tally) {
  const std::vector<Variable> observed = some_variables(test, seed);
  model::Program program = model::to_program(test, observed, seed % 4 != 0);
  program.thin_air_values.clear();
  const model::Question question{.listed = observed.size(), .variables = observed};
  const std::optional<model::Outcomes> run = find_outcomes_by_running(program, question);
  if (!run) {
    tally.undecided += operational::to_workload(program) ? 1 : 0;
    return;
  }
  model::Outcomes expected;
  try {
    expected = find_outcomes_axiomatically(program, question, limits::search_steps / 200);
  } catch (const LimitExceeded&) {
    return;
  }
  const bool differs = run->race.has_value() != expected.race.has_value() ||
                       (!run->race && (run->states != expected.states ||
                                       run->hang.empty() != expected.hang.empty()));
  if (differs && !run->race && justifies_itself(program)) return;
  const auto context = [&] { return fmt::format("seed {}\n{}", seed, write_litmus(test)); };
  // Only the operational search counts a race in an execution that never ends.
  if (run->race ? expected.hang.empty() : !run->is_partial) {
    EXPECT_EQ(run->race.has_value(), expected.race.has_value()) << context();
  }
  if (run->race) {
    ++tally.racy;
    return;
  }
  EXPECT_EQ(run->hang.empty(), expected.hang.empty()) << context();
  if (run->is_partial) return;
  EXPECT_EQ(run->states, expected.states) << context();
  ++(run->hang.empty() ? tally.race_free : tally.hanging);
}

TEST(RunningProperty, AgreesWithTheAxiomaticSearchOnLoosePrograms) {
  Tally tally;
  for (unsigned seed = 0; seed < seed_count(6000); ++seed)
    compare_searches(testing::ProgramDice(seed).roll(), seed, tally);
  EXPECT_GT(tally.race_free, 200);
  EXPECT_LT(tally.undecided, tally.race_free / 3);
  EXPECT_GT(tally.racy, 200);
}

TEST(RunningProperty, AgreesWithTheAxiomaticSearchOnTheFuzzersPrograms) {
  Tally tally;
  for (unsigned seed = 0; seed < seed_count(6000) / 6; ++seed)
    compare_searches(generators::random_test(seed), seed, tally);
  EXPECT_GT(tally.race_free, 200);
  EXPECT_LT(tally.undecided, tally.race_free / 3);
}

TEST(RunningProperty, AgreesWithTheAxiomaticSearchOnLocksCountersAndSpins) {
  Tally tally;
  for (unsigned seed = 0; seed < seed_count(6000) / 12; ++seed)
    compare_searches(ShaderDice(seed).roll(3), seed, tally);
  EXPECT_GT(tally.race_free, 100);
  EXPECT_LT(tally.undecided, tally.race_free / 3);
  EXPECT_GT(tally.racy, 50);
  EXPECT_GT(tally.hanging, 10);
}

TEST(RunningProperty, ReductionsChangeNoAnswer) {
  using operational::Reductions;
  unsigned halved = 0;
  for (unsigned seed = 0; seed < seed_count(6000) / 12; ++seed) {
    const litmus::Test test = ShaderDice(seed).roll(5);
    const auto converted =
        operational::to_workload(model::to_program(test, some_variables(test, seed), true)).value();
    const auto search = [&](Reductions reductions) -> std::optional<operational::Outcomes> {
      try {
        return explore(
            converted.workload,
            {.watched = converted.probes, .reductions = reductions, .most_steps = 4'000'000});
      } catch (const std::runtime_error&) {
        return std::nullopt;
      }
    };
    const auto plain = search(Reductions::off);
    const auto reduced = search(Reductions::on);
    if (!plain || !reduced || (!plain->is_complete && !plain->race) ||
        (!reduced->is_complete && !reduced->race))
      continue;
    SCOPED_TRACE(fmt::format("seed {}\n{}", seed, write_litmus(test)));
    EXPECT_EQ(reduced->race.has_value(), plain->race.has_value());
    if (plain->race) continue;
    EXPECT_EQ(reduced->hang.empty(), plain->hang.empty());
    EXPECT_EQ(reduced->states, plain->states);
    halved += 2 * reduced->visited < plain->visited ? 1 : 0;
  }
  EXPECT_GT(halved, 50);
}

}  // namespace
}  // namespace litmus
