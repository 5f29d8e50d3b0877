// The reduced search against the plain one, on seeded random programs.
#include <gtest/gtest.h>

#include <algorithm>
#include <random>

#include "tests/harness/interpreter/rig.h"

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
      if (phase == 1) shader.everyone(wait() + fence() + rendezvous());
      for (unsigned t = 0; t < threads; ++t) {
        const unsigned accesses = has_barrier || t == 2 ? 1 : 2 + (t + threads == 2);
        shader.thread(places[(first + t) % places.size()], thread(accesses));
      }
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

  std::mt19937 random_;
};

TEST(Reductions, FindTheSameOutcomesAndFaultsAsThePlainSearch) {
  // --gtest_random_seed gives other programs.
  RandomShaders shaders(GTEST_FLAG_GET(random_seed));
  constexpr std::uint64_t too_many_for_the_plain_search = 30;
  std::uint64_t plain_states = 0;
  std::uint64_t reduced_states = 0;
  unsigned spins = 0;
  for (int round = 0; round < 300; ++round) {
    const Shader shader = shaders.next();
    const Exploration reduced = shader.run();
    if (reduced.states > too_many_for_the_plain_search) continue;
    const Exploration plain = shader.run(Reductions::off);
    const std::string listing = agx::disassemble(shader.launch().main);
    ASSERT_EQ(reduced.outcomes, plain.outcomes) << listing;
    ASSERT_EQ(reduced.fault.has_value(), plain.fault.has_value()) << listing;
    ASSERT_TRUE(!plain.fault || plain.fault->never_ends) << plain.fault->what;
    spins += plain.fault.has_value();
    plain_states += plain.states;
    reduced_states += reduced.states;
  }
  EXPECT_GT(spins, 10);
  EXPECT_LT(spins, 150);
  EXPECT_LT(reduced_states * 20, plain_states);
}

}  // namespace
}  // namespace litmus::interpreter::rig
