// A workload as a program for the axiomatic search, against the operational search on the same.
#include "litmus/operational/to_program.h"

#include <fmt/format.h>

#include <random>

#include "litmus/search/outcomes.h"
#include "tests/harness/script/lower/explored.h"

namespace litmus::script::testing {
namespace {

using operational::ScalarTable;
using FinalStates = std::set<operational::State>;

constexpr std::size_t watched_words = 6;

class Converted {
 public:
  // Binding 1 has the coherent words `c`.
  Converted(const std::string& body, unsigned invocations, const char* groups = "1")
      : workload_(lower_script(glsl("layout(binding = 1) coherent buffer C { uint c[]; };\n"
                                    "shared uint s[2];\nvoid main() {\n" +
                                        body + "}",
                                    invocations,
                                    {.groups = groups, .buffers = {"0=0,0,0,0,0,0", "1=0,0,0,0"}}))
                      .value()
                      .workload) {
    for (operational::Object& object : workload_.objects) object.grows = false;
    for (std::size_t word = 0; word < watched_words; ++word)
      watched_.push_back({0, operational::ObjectId{0}, {4 * word, 4}});
    program = to_program(workload_, watched_, table_);
  }

  model::Outcomes axiomatically() const {
    return find_outcomes(program.value(), {.listed = watched_words});
  }
  operational::Outcomes by_running() const {
    return explore(workload_, {.watched = watched_, .most_steps = 2'000'000});
  }

  FinalStates states_in(const model::Outcomes& found) const {
    FinalStates states;
    for (const State& values : found.states) {
      operational::State state;
      for (const Value value : values) state.push_back(table_.scalar_of(value));
      states.insert(state);
    }
    return states;
  }
  FinalStates states() const { return states_in(axiomatically()); }

  std::optional<model::Program> program;

 private:
  operational::Workload workload_;
  std::vector<operational::Watch> watched_;
  ScalarTable table_;
};

operational::State starting_with(std::uint64_t first, std::uint64_t second = 0) {
  return {{first}, {second}, {}, {}, {}, {}};
}

TEST(ToProgram, OnlyTheInvocationsThatTouchMemoryAreThreads) {
  const Converted converted("if (id == 70) o[gl_WorkGroupID.x] = 0xF0000000u + id;", 128, "2");
  EXPECT_EQ(converted.program.value().agents.size(), 2);
  EXPECT_THAT(converted.states(), ElementsAre(starting_with(0xF0000046, 0xF0000046)));
}

TEST(ToProgram, EachWorkgroupHasItsOwnMemory) {
  const Converted converted(
      "if (id == 0) s[1] = 5 + gl_WorkGroupID.x; barrier(); "
      "if (id == 1) o[gl_WorkGroupID.x] = s[1];",
      2, "2");
  EXPECT_FALSE(converted.axiomatically().race);
  EXPECT_THAT(converted.states(), ElementsAre(starting_with(5, 6)));
}

TEST(ToProgram, AValueThatIsReadMayHaveSixtyFourBitsAndPickAnAddress) {
  const Converted converted(
      "if (id == 0) atomicAdd(c[0], 1); else { uint64_t wide = uint64_t(atomicAdd(c[0], 2)) << 40; "
      "o[uint(wide >> 40)] = uint(wide >> 38) + 1; }",
      2);
  EXPECT_THAT(converted.states(), ElementsAre(starting_with(0, 5), starting_with(1, 0)));
}

TEST(ToProgram, ASubgroupOperationMustHaveOneLane) {
  const std::string sum = "o[id / 32] = subgroupAdd(id + 1);";
  EXPECT_THAT(Converted("if (id % 32 == 3) " + sum, 64).states(),
              ElementsAre(starting_with(4, 36)));
  EXPECT_FALSE(Converted("if (id < 2) " + sum, 64).program);
}

TEST(ToProgram, RefusesABarrierThatOnlySomeReach) {
  EXPECT_FALSE(Converted("if (id == 0) barrier();", 2).program);
}

TEST(ToProgram, AnAccessPastTheEndStrays) {
  EXPECT_TRUE(Converted("o[6 + atomicAdd(c[0], 1)] = 1;", 1).axiomatically().stray_access);
}

TEST(ToProgram, AnInexactValueIsNeverStored) {
  EXPECT_THROW(Converted("o[0] = floatBitsToUint(sin(float(id + 1)));", 1), ScalarTable::Inexact);
}

TEST(ToProgram, BothSearchesAgreeOnRandomShaders) {
  std::mt19937 dice(14);
  std::size_t compared = 0;
  std::size_t racy = 0;
  for (int round = 0; round < 60; ++round) {
    std::string body = "uint r = 0;\n";
    for (int role = 0; role < 3; ++role) {
      body += fmt::format("if (gl_GlobalInvocationID.x == {}) {{\n", role);
      for (int line = 0; line < 2; ++line) {
        const unsigned word = dice() % 2;
        const std::array choices{fmt::format("r += atomicAdd(c[{}], 0x80000001u);", word),
                                 fmt::format("r ^= atomicExchange(c[{}], {});", word, 1 + role),
                                 fmt::format("r += atomicCompSwap(c[{}], 0, r + 7);", word),
                                 std::string("r += atomicMax(c[r & 1], 2);"),
                                 std::string("memoryBarrierBuffer();"),
                                 fmt::format("if (r == {}) c[2] += 1;", word)};
        body += choices[dice() % choices.size()] + '\n';
      }
      body += fmt::format("o[{}] = r; }}\n", role);
    }
    SCOPED_TRACE(body);
    const Converted converted(body, 2, "2");
    const model::Outcomes found = converted.axiomatically();
    try {
      const operational::Outcomes run = converted.by_running();
      // Only the axiomatic search has the executions that justify themselves.
      if (run.race) {
        EXPECT_TRUE(found.race);
        ++racy;
      } else if (!found.race) {
        EXPECT_EQ(converted.states_in(found), run.states);
        ++compared;
      }
    } catch (const operational::Undecided&) {
      continue;
    } catch (const LimitExceeded&) {
      continue;
    }
  }
  EXPECT_GT(compared, 30);
  EXPECT_GT(racy, 0);
}

}  // namespace
}  // namespace litmus::script::testing
