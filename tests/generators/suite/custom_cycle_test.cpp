#include "generators/suite/custom_cycle.h"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <random>

#include "generators/suite/cycles.h"
#include "generators/suite/suite.h"
#include "litmus/format/format.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"

namespace litmus::generators {
namespace {

bool is_allowed(const CycleRequest& request) {
  const litmus::Test test = test_of_cycle(request);
  const Analysis analysis = analyse(test, observed_variables(test));
  EXPECT_FALSE(analysis.race || analysis.hang) << request.edges;
  return analysis.condition_holds;
}

std::string refusal_of(const CycleRequest& request) {
  try {
    test_of_cycle(request);
  } catch (const BadCycle& error) {
    return error.what();
  }
  return "";
}

TEST(CustomCycle, HasHerdsName) {
  for (const auto& [edges, name] : std::vector<std::pair<std::string, std::string>>{
           {"Rfe PodRR Fre PodWW", "MP"},
           {"[Fre, Pod**],Rfe\tPod*R", "MP"},
           {"PodWW Wse PodWW Coe", "2+2W"},
           {"Rfe PodRR Fre Rfe PodRR Fre", "IRIW"},
           {"ACFencedRR Fre ACFencedRR Fre", "IRIW+fences"},
           {"PodWR Fre FencedWR Fre", "SB+fence+po"},
           {"PodWW Rel Rfe Acq PodRR Fre", "MP+porlxrel+poacqrlx"},
           {"PodWWPRel RfeRelAcq PodRRAcqP Fre", "MP+porlxrel+poacqrlx"},
           {"Rfi PodRR Fre Rfi PodRR Fre", "SB+rfi-pos"},
           {"Rfe PosRR Fre PosWW", "MP+poss"},
           {"Rfe PosRR Fre", "CoRR"},
           {"PosWR Fri", "CoWR0"},
           {"PodWW Rfe Rmw Rfe PodRR Fre", "ISA2+po+rmw+po"},
           {"PodWW Rfe PodRW Rfe PodRW Rfe PodRR Fre", "WW+RW+RW+RR"}}) {
    EXPECT_EQ(test_of_cycle({edges}).name, name) << edges;
  }
}

TEST(CustomCycle, IsTheSuitesTestForEveryCriticalCycle) {
  for (const suite::Cycle& cycle : suite::critical_cycles()) {
    if (cycle.locations() == 1) continue;
    const auto letter = [](const suite::CycleAccess& each) { return each.writes ? 'W' : 'R'; };
    std::string edges;
    for (std::size_t i = 0; i < cycle.threads.size(); ++i) {
      const auto& thread = cycle.threads[i];
      const bool to_write = cycle.threads[(i + 1) % cycle.threads.size()].front().writes;
      if (thread.size() == 2)
        edges += fmt::format("Pod{}{} ", letter(thread[0]), letter(thread[1]));
      edges += !to_write ? "Rfe " : thread.back().writes ? "Coe " : "Fre ";
    }
    litmus::Test test = test_of_cycle({.edges = edges, .sync = "rmw_fence"});
    litmus::Test wanted = generate(cycle.name +
                                   ".place_cross_wg.scope_dv.sync_rmw_fence.payload_buffer.flag_"
                                   "buffer.mask_buffer.avail_atomic")
                              .value()
                              .test;
    EXPECT_TRUE(test.threads == wanted.threads) << edges;
    EXPECT_TRUE(test.condition == wanted.condition) << edges;
  }
}

TEST(CustomCycle, IsOrderedAsItsOptionsAndEdgesSay) {
  const std::string mp = "Rfe PodRR Fre PodWW";
  EXPECT_TRUE(is_allowed({mp}));
  for (const char* sync : {"atomic", "fence", "atomic_fence", "fence_atomic", "rmw", "rmw_fence",
                           "barrier", "sg_barrier", "fence_barrier"}) {
    for (const char* memory : {"buffer", "physical", "workgroup", "image"})
      EXPECT_FALSE(is_allowed({.edges = mp, .sync = sync, .memory = memory})) << sync << memory;
  }
  EXPECT_FALSE(
      is_allowed({.edges = mp, .sync = "fence", .payload = "image", .availability = "sem"}));
  EXPECT_TRUE(is_allowed({.edges = mp, .sync = "atomic", .payload = "image", .mask = "workgroup"}));
  EXPECT_FALSE(is_allowed({"FenceReldWW Rfe Acq PodRR Fre"}));
  EXPECT_TRUE(is_allowed({"FenceAcqdWW Rfe Acq PodRR Fre"}));
  EXPECT_FALSE(is_allowed({"PodWW Rel Rfe Rmw Rfe Acq PodRR Fre"}));
  EXPECT_TRUE(is_allowed({"FencedWR Fre FencedWR Fre"}));
  EXPECT_FALSE(is_allowed({"Rfe PosRR Fre"}));
}

// A read-modify-write between each two accesses makes a test sequentially consistent, which forbids
// every cycle. So a condition that it allowed would not be the cycle.
TEST(CustomCycle, IsNeverSequentiallyConsistent) {
  const std::vector<std::string> words{"Rfe",   "Fre",   "Coe",   "Rfi",     "Fri",
                                       "Coi",   "Rmw",   "PodRR", "PodRW",   "PodWR",
                                       "PodWW", "PosRR", "PosWW", "FencedWR"};
  std::mt19937 random(GTEST_FLAG_GET(random_seed));
  for (unsigned built = 0; built < 100;) {
    CycleRequest request{.sync = "rmw_fence"};
    for (std::size_t count = 2 + random() % 5; count > 0; --count)
      request.edges += words[random() % words.size()] + ' ';
    if (!refusal_of(request).empty()) continue;
    ++built;
    EXPECT_FALSE(is_allowed(request)) << request.edges;
    const litmus::Test test = test_of_cycle(request);
    EXPECT_TRUE(parse_litmus(write_litmus(test), test.name) == test) << request.edges;
  }
}

TEST(CustomCycle, IsRefusedWithTheEdgeAndItsPosition) {
  for (const auto& [edges, message] : std::vector<std::pair<std::string, std::string>>{
           {" , ", "expected edges"},
           {"Rfe PodRX Fre", "edge 2, `PodRX`, is unknown"},
           {"Rfe PodWR Fre PodWW",
            "edge 2, `PodWR`, begins at a write, but edge 1, `Rfe`, ends at a read"},
           {"Rfe Pod** Pod** Fre", "edge 3, `Pod**`, begins with *"},
           {"Rfe PodRW PodWW", "edge 1, `Rfe`, leaves its thread"},
           {"Rfe PodRR Fre", "edge 2, `PodRR`, leaves its location"},
           {"Rfe Fre", "communication alone"},
           {"PodWR PodRW", "program order alone"},
           {"Rfe Rel PodRR Fre PodWW", "edge 3, `PodRR`, begins at a read, which cannot release"},
           {"Rfe DpAddrdR Fre PodWW", "edge 2, `DpAddrdR`, has no meaning in Vulkan"},
           {"LwSyncdWW Rfe PodRR Fre", "edge 1, `LwSyncdWW`, has no meaning in Vulkan"},
           {"FenceScdWR Fre PodWR Fre", "edge 1, `FenceScdWR`, has no meaning in Vulkan"}}) {
    EXPECT_THAT(refusal_of({edges}), ::testing::HasSubstr(message)) << edges;
  }
  const std::string mp = "Rfe PodRR Fre PodWW";
  EXPECT_THAT(refusal_of({.edges = mp, .scope = "gpu"}), ::testing::HasSubstr("sg, wg, qf, dv"));
  EXPECT_NE(refusal_of({.edges = mp, .place = "cross_wg", .memory = "workgroup"}), "");
  EXPECT_NE(refusal_of({.edges = mp, .place = "cross_wg", .sync = "barrier"}), "");
}

}  // namespace
}  // namespace litmus::generators
