// The reduced search against the plain one, on seeded random programs.
#include <gmock/gmock.h>

#include <algorithm>
#include <functional>
#include <random>

#include "tests/harness/execute/interpreter/rig.h"

namespace litmus::interpreter::rig {
namespace {

class RandomShaders {
 public:
  explicit RandomShaders(unsigned seed) : random_(seed) {}

  Shader next() {
    constexpr std::array<Place, 4> places{{{0, 0, 0}, {0, 1, 0}, {1, 0, 0}, {0, 0, 1}}};
    Shader shader;
    const bool has_barrier = below(4) == 0;
    const unsigned threads = has_barrier ? 2 : 2 + below(2);
    const unsigned first = below(places.size());
    for (unsigned phase = 0; phase <= has_barrier; ++phase) {
      if (phase == 1) shader.everyone(wait() + fence() + execution_barrier());
      for (unsigned t = 0; t < threads; ++t) {
        const unsigned accesses = has_barrier || t == 2 ? 1 : 2 + (t + threads == 2);
        shader.thread(places[(first + t) % places.size()], thread(accesses));
      }
    }
    return shader.watch(x).watch(y);
  }

  // Each thread has that many accesses, all coherent and all to two words, as in the gate's cycles.
  Shader next_contended(const std::vector<unsigned>& accesses) {
    Shader shader;
    const unsigned in_first_threadgroup = 1 + below(accesses.size());
    for (unsigned t = 0; t < accesses.size(); ++t) {
      shader.thread(t < in_first_threadgroup ? Place{.group = t} : Place{.threadgroup = t},
                    contending_thread(t, accesses[t]));
    }
    return shader.watch(x).watch(y);
  }

 private:
  unsigned below(unsigned bound) { return random_() % bound; }

  Code fence() {
    switch (below(7)) {
      case 0: return threadgroup_fence();
      case 1:
      case 2: return device_fence();
      case 3:
        return (below(2) == 0 ? device_fence() : threadgroup_fence()) + image_words() + fence();
      case 4: return image_words();
      default: return {};
    }
  }

  Code access(Result result) {
    const auto location = static_cast<Location>(below(2));
    const bool coherent = below(4) != 0;
    const unsigned value = below(3);
    switch (below(14)) {
      case 0: return issue_atomic(result, agx::AtomicOp::add, location, value);
      case 1:
        return issue_atomic(result, agx::AtomicOp::compare_exchange, location, value, below(2));
      case 2: return local_store(location, value);
      case 3:
        return below(2) == 0 ? local_load(result, location)
                             : local_exchange(result, location, value);
      case 4: return image_write(location, value, coherent);
      case 5: return repeat_while_equal(result, 0, load(result, location, coherent) + fence());
      case 6: return image_load(result, location, coherent);
      case 7:
      case 8:
      case 9: return issue_store(location, value + 1, coherent);
      default: return issue_load(result, location, coherent);
    }
  }

  // What it reads is saved in one word, since every store multiplies the plain search's states.
  Code thread(unsigned accesses) {
    Code code;
    Code pack = wait();
    for (unsigned i = 0; i < accesses; ++i) {
      const auto result = static_cast<Result>(unsaved + i);
      const Code next = access(result);
      if (i > 0 && below(5) == 0) {
        code =
            code + wait() + if_equal(in(static_cast<Result>(result - 1)), below(2), next + wait());
      } else {
        code = code + next + (below(4) == 0 ? Code{} : wait()) + fence();
      }
      if (std::any_of(next.begin(), next.end(),
                      [&](const auto& each) { return each.dest == in(result); })) {
        pack.push_back(
            {.op = agx::Op::imad, .dest = in(r0), .src = {in(r0), agx::immediate(16), in(result)}});
      } else {
        code = set(in(result), 0) + code;
      }
    }
    return code + pack;
  }

  // Only its last access can be a load, since saving a result takes one more store.
  Code contending_thread(unsigned number, unsigned accesses) {
    Code code;
    for (unsigned i = 0; i < accesses; ++i) {
      const auto location = static_cast<Location>((number + i) % 2);
      const unsigned value = 1 + number + 4 * i;
      if (i > 0) code = code + wait();
      if (i == 1 && below(2) == 0)
        code = code + (below(2) == 0 ? device_fence() : threadgroup_fence());
      if (i > 0 && i + 1 == accesses && below(2) == 0) return code + issue_load(r0, location);
      code =
          code + (below(2) == 0 ? issue_store(location, value)
                                : issue_atomic(unsaved, agx::AtomicOp::exchange, location, value));
    }
    return code;
  }

  std::mt19937 random_;
};

struct Coverage {
  unsigned dropped = 0;  // for running the plain search past its limit
  unsigned spins = 0;
  std::uint64_t largest = 0;  // in states of the reduced search
  std::uint64_t plain_states = 0;
  std::uint64_t reduced_states = 0;
};

// --gtest_random_seed gives other programs.
Coverage compare_searches(unsigned programs, const std::function<Shader(RandomShaders&)>& next) {
  RandomShaders shaders(GTEST_FLAG_GET(random_seed));
  Coverage coverage;
  for (; programs > 0 && !::testing::Test::HasFailure(); --programs) {
    const Shader shader = next(shaders);
    const Exploration reduced = shader.run();
    Exploration plain;
    try {
      plain = shader.run(Reductions::off);
    } catch (const Undecided& cut_off) {
      EXPECT_THAT(cut_off.what(), ::testing::HasSubstr("cut off"));
      ++coverage.dropped;
      continue;
    }
    const std::string listing = agx::disassemble(shader.launch().main);
    EXPECT_EQ(reduced.outcomes, plain.outcomes) << listing;
    EXPECT_EQ(reduced.fault.has_value(), plain.fault.has_value()) << listing;
    EXPECT_TRUE(!plain.fault || plain.fault->kind == Finding::Kind::hang) << plain.fault->what;
    coverage.spins += plain.fault.has_value();
    coverage.largest = std::max(coverage.largest, reduced.states);
    coverage.plain_states += plain.states;
    coverage.reduced_states += reduced.states;
  }
  ::testing::Test::RecordProperty("dropped", static_cast<int>(coverage.dropped));
  ::testing::Test::RecordProperty("largest", static_cast<int>(coverage.largest));
  EXPECT_LT(coverage.reduced_states * 20, coverage.plain_states);
  return coverage;
}

TEST(Reductions, AgreeWithThePlainSearchOnEveryKindOfAccessAndOnSpins) {
  const Coverage coverage = compare_searches(300, &RandomShaders::next);
  EXPECT_EQ(coverage.dropped, 0);
  EXPECT_GT(coverage.spins, 10);
  EXPECT_LT(coverage.spins, 150);
}

// The gate's largest tests have four threads and some 2,000 reduced states. The plain search can
// finish programs that have either, but none that has both.
TEST(Reductions, AgreeWithThePlainSearchOnAsManyThreadsAsTheGateHas) {
  const Coverage coverage = compare_searches(
      8, [](RandomShaders& shaders) { return shaders.next_contended({2, 2, 1, 1}); });
  EXPECT_LE(coverage.dropped, 2);
  EXPECT_GE(coverage.largest, 50);
}

TEST(Reductions, AgreeWithThePlainSearchOnAsManyStatesAsTheGateHas) {
  const Coverage coverage =
      compare_searches(5, [](RandomShaders& shaders) { return shaders.next_contended({7, 7}); });
  EXPECT_LE(coverage.dropped, 1);
  EXPECT_GE(coverage.largest, 2000);
}

}  // namespace
}  // namespace litmus::interpreter::rig
