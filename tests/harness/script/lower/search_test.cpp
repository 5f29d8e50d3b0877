// The operational search on shaders of real sizes, and its reductions against having none.
#include <fmt/format.h>

#include <random>

#include "tests/harness/script/lower/explored.h"

namespace litmus::script::testing {
namespace {

using operational::Outcomes;
using operational::Reductions;

constexpr std::string_view coherent_words =
    "layout(binding = 1) coherent buffer C { uint c[]; };\n";

Explored searched(const std::string& text, unsigned invocations, unsigned groups) {
  return Explored(
      glsl(std::string(coherent_words) + text, invocations, {.groups = std::to_string(groups)}));
}

std::vector<std::uint64_t> bits_of(const std::vector<operational::Scalar>& values) {
  std::vector<std::uint64_t> bits;
  bits.reserve(values.size());
  for (const operational::Scalar& value : values) bits.push_back(value.bits);
  return bits;
}

TEST(Search, AtomicsWhoseResultsAreUnusedNeedOneExecution) {
  const Explored found =
      searched("void main() { atomicAdd(o[0], id); atomicMax(o[1], id); atomicExchange(o[2], 7); }",
               1024, 3);
  EXPECT_THAT(found.words(3), ElementsAre(3 * 523776, 1023, 7));
  EXPECT_EQ(found.outcomes.visited, 0);
}

TEST(Search, UnusedAtomicsThatDifferAreStillOrdered) {
  const Explored found = searched(
      "void main() { if (id == 0) atomicAdd(o[0], 2); else atomicXor(o[0], 3); "
      "atomicExchange(o[1], id); }",
      2, 1);
  EXPECT_THAT(bits_of(found.values(0)), ElementsAre(1, 5));
  EXPECT_THAT(bits_of(found.values(1)), ElementsAre(0, 1));
}

TEST(Search, ALimitKeepsTheStatesFoundBeforeIt) {
  const Lowered lowered =
      lower_script(glsl("void main() { o[1 + id] = atomicExchange(o[0], id + 1); }", 24)).value();
  const operational::Watch last{0, operational::ObjectId{0}, {0, 4}};
  try {
    explore(lowered.workload, {.watched = {last}, .most_steps = 3'000'000});
    ADD_FAILURE() << "the search ended";
  } catch (const operational::CutShort& limit) {
    ASSERT_FALSE(limit.states.empty());
    for (const operational::State& state : limit.states)
      EXPECT_THAT(state.at(0).bits, ::testing::AllOf(::testing::Ge(1), ::testing::Le(24)));
  }
}

TEST(Search, InvocationsThatAreAlikeTakeALockInOneOrder) {
  const Explored found = searched(R"(void main() {
    while (atomicCompSwap(c[0], 0, 1) != 0) {}
    memoryBarrierBuffer(); c[1] += 1; memoryBarrierBuffer();
    atomicExchange(c[0], 0);
  })",
                                  64, 2);
  EXPECT_THAT(found.words(2, 1), ElementsAre(0, 128));
  EXPECT_LT(found.outcomes.visited, 1000);
}

TEST(Search, InvocationsThatWroteDifferentWordsAreNotAlike) {
  // Only when invocation 2 does not come last does another read its word.
  EXPECT_THAT(
      searched("void main() { c[1 + id] = 1; if (atomicAdd(c[0], 1) == 2) o[0] = c[3]; }", 3, 1)
          .fault(),
      HasSubstr("race on c[3]"));
}

TEST(Search, EveryInvocationCanTakeEveryTicket) {
  const Explored found = searched("void main() { o[atomicAdd(c[0], 1)] = id; }", 64, 1);
  EXPECT_EQ(found.fault(), "");
  EXPECT_EQ(found.values(0).size(), 64);
  EXPECT_EQ(found.values(63).size(), 64);
}

TEST(Search, TicketsThatMeetInNoRotationStillRace) {
  EXPECT_THAT(searched(R"(void main() {
    uint ticket = atomicAdd(c[0], 1);
    if (id == ticket / 3 && ticket % 3 == 0) o[0] = id;
  })",
                       6, 1)
                  .fault(),
              HasSubstr("race on o[0]"));
}

TEST(Search, OneOfManyWinsACompareExchange) {
  const Explored found =
      searched("void main() { if (atomicCompSwap(c[0], 0, id + 1) == 0) o[0] = id; }", 64, 1);
  EXPECT_EQ(found.fault(), "");
  EXPECT_EQ(found.values(0).size(), 64);
}

TEST(Search, APollOrdersWhatALoadWouldNot) {
  const Explored found = searched(R"(void main() {
    atomicExchange(c[id], 1); memoryBarrierBuffer();
    if (atomicOr(c[1 - id], 0) == 0) o[0] += 1;
  })",
                                  2, 1);
  EXPECT_EQ(found.fault(), "");
  EXPECT_THAT(bits_of(found.values(0)), ElementsAre(0, 1));
}

TEST(Search, ARelaxedReadCanTakeAWriteThatComesAfterIt) {
  const std::string shader = R"(void main() {
    uint seen = atomicLoad(c[id], gl_ScopeDevice, 0, 0);
    BETWEEN
    atomicStore(c[1 - id], 1u, gl_ScopeDevice, 0, 0);
    if (seen == 1) o[0] = id;
  })";
  EXPECT_EQ(searched("#define BETWEEN\n" + shader, 2, 1).fault(), "race on o[0]");
  EXPECT_EQ(searched("#define BETWEEN memoryBarrierBuffer();\n" + shader, 2, 1).fault(), "");
}

// barrier() does not order buffers, so either later update, or both, may come first.
TEST(Search, AReadCanFollowSeveralPromisesInEitherOrder) {
  const Explored found = searched(R"(void main() {
    if (id == 2) o[0] = atomicXor(c[0], 2);
    barrier();
    if (id == 0) atomicMax(c[0], 5);
    if (id == 1) atomicAdd(c[0], 6);
  })",
                                  3, 1);
  EXPECT_THAT(bits_of(found.values(0, 1)), ElementsAre(4, 5, 8, 9, 11, 13));
}

TEST(Search, AWorkgroupCanSpinRoundABarrier) {
  const auto waiting_for = [](unsigned wanted) {
    return searched(fmt::format(R"(shared uint seen;
      void main() {{
        if (id == 0) atomicAdd(c[0], 1);
        for (bool done = false; !done;) {{
          if (id == 0) seen = atomicAdd(c[0], 0);
          barrier(); done = seen == {}; barrier();
        }}
      }})",
                                wanted),
                    64, 3)
        .fault();
  };
  EXPECT_EQ(waiting_for(3), "");
  EXPECT_EQ(waiting_for(2), "hang");  // one may miss the count as it goes by
  EXPECT_EQ(waiting_for(4), "hang");
}

TEST(Search, PastItsLimitThereIsNoAnswer) {
  const Script script = glsl("void main() { for (uint i = 1; i != 0; ++i) o[0] += i; }");
  EXPECT_THROW(explore(lower_script(script)->workload, {.most_steps = 100'000}), LimitExceeded);
}

class ComputeDice {
 public:
  explicit ComputeDice(unsigned seed) : engine_(seed) {}

  Script roll() {
    const unsigned groups = 1 + below(2);
    const unsigned size = groups == 1 ? 3 + below(3) : 1 + below(3);
    const bool has_shared_memory = below(2) == 0;
    std::string text = fmt::format(
        "{}shared uint s[8];\nvoid main() {{ uint g = gl_GlobalInvocationID.x, t = 0;\n",
        coherent_words);
    if (has_shared_memory)
      text += "for (uint i = id; i < 8; i += gl_WorkGroupSize.x) s[i] = 0; barrier();\n";
    for (unsigned parts = 1 + below(3); parts > 0; --parts) {
      text += fmt::format("if ({}) {{ {} }}\n",
                          pick({"true", "true", "true", "id == 0", "g != 1", "t == 1"}),
                          part(has_shared_memory));
      text += pick({"", "", "", "memoryBarrierBuffer();", "barrier();",
                    "memoryBarrierBuffer(); barrier();"});
    }
    text += pick({"", "o[g] = t;", "o[t] = g;", "o[t] = 1;", "if (t == g) o[t] = 5;",
                  "if (t < 2) o[(t + g) % 4] = 1;", "if (t == 3) o[0] = c[4];"});
    source = text + "}";
    return glsl(source, size, {.groups = std::to_string(groups), .subgroup_size = 2});
  }

  std::string source;

 private:
  unsigned below(std::size_t bound) { return engine_() % bound; }
  std::string pick(std::initializer_list<const char*> options) {
    return options.begin()[below(options.size())];
  }

  std::string part(bool has_shared_memory) {
    const std::string word = has_shared_memory && below(2) == 0 ? pick({"s[0]", "s[g % 2]"})
                                                                : pick({"c[0]", "c[0]", "c[1]"});
    const std::string value = pick({"1", "1", "1", "g + 1"});
    switch (below(12)) {
      case 0:
        return fmt::format("atomic{}({}, {});", pick({"Add", "Max", "Exchange"}), word, value);
      case 1: return fmt::format("t = atomicOr({}, 0);", word);
      case 2: return fmt::format("t = atomicCompSwap({}, 0, {});", word, value);
      case 3: return fmt::format("atomicAdd({0}, 1); while (atomicAdd({0}, 0) < 2) {{}}", word);
      case 4:
        return "while (atomicExchange(c[2], 1) != 0) {} memoryBarrierBuffer(); t = c[3]++; "
               "memoryBarrierBuffer(); atomicExchange(c[2], 0);";
      case 5: return "c[4 + g] = 1;";
      case 6: return "t = subgroupAdd(t);";
      default: return fmt::format("t = atomicAdd({}, {});", word, value);
    }
  }

  std::mt19937 engine_;
};

std::optional<Outcomes> search_briefly(const operational::Workload& workload,
                                       Reductions reductions) {
  try {
    return explore(workload, {.reductions = reductions, .most_steps = 5'000'000});
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

// No word is watched, so that those written once are left out of the states.
TEST(SearchProperty, ReductionsChangeNoFaultAndNoFinalValue) {
  const char* wanted = std::getenv("LITMUS_SEEDS");
  unsigned racy = 0;
  unsigned halved = 0;
  for (unsigned seed = 0; seed < (wanted != nullptr ? std::stoul(wanted) : 400); ++seed) {
    ComputeDice dice(seed);
    const operational::Workload workload = lower_script(dice.roll())->workload;
    const std::optional<Outcomes> plain = search_briefly(workload, Reductions::off);
    const std::optional<Outcomes> reduced = search_briefly(workload, Reductions::on);
    if (!plain || !reduced) continue;
    SCOPED_TRACE(fmt::format("seed {}, {} x {}\n{}", seed, workload.dispatches[0].workgroups,
                             workload.dispatches[0].workgroup_size, dice.source));
    racy += plain->race ? 1 : 0;
    EXPECT_EQ(reduced->has_fault(), plain->has_fault());
    if (plain->has_fault() || reduced->has_fault()) continue;
    for (std::size_t object = 0; object < workload.objects.size(); ++object) {
      for (std::uint64_t offset = 0; offset < plain->endings[0][object].size(); offset += 4) {
        EXPECT_EQ(bits_of(reduced->endings[0][object].values({offset, 4})),
                  bits_of(plain->endings[0][object].values({offset, 4})))
            << "object " << object << ", byte " << offset;
      }
    }
    halved += 2 * reduced->visited < plain->visited ? 1 : 0;
  }
  EXPECT_GT(racy, 50);
  EXPECT_GT(halved, 50);
}

}  // namespace
}  // namespace litmus::script::testing
