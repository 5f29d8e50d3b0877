#include "tests/harness/script/lower/explored.h"

namespace litmus::script::testing {
namespace {

std::string passing(const std::string& qualifier, const std::string& between) {
  return fault(glsl("layout(binding = 1) " + qualifier +
                        " buffer B { uint x; };\n"
                        "void main() { if (id == 0) x = 1;\n" +
                        between + "\nif (id == 1) o[0] = x; }",
                    2));
}

TEST(LowerGlsl450, ABufferNeedsCoherentAndAMemoryBarrier) {
  EXPECT_EQ(passing("coherent", "memoryBarrierBuffer(); barrier();"), "");
  EXPECT_EQ(passing("volatile", "groupMemoryBarrier(); barrier();"), "");
  EXPECT_EQ(passing("coherent", "memoryBarrierBuffer();\nmemoryBarrierShared();\nbarrier();"), "");
  EXPECT_EQ(passing("", "memoryBarrierBuffer(); barrier();"), "race on x");
  EXPECT_EQ(passing("coherent", "barrier();"), "race on x");
  EXPECT_EQ(passing("coherent", "memoryBarrierImage(); barrier();"), "race on x");
}

TEST(LowerGlsl450, AnAccessPartsAMemoryBarrierFromTheControlBarrier) {
  EXPECT_EQ(passing("coherent", "memoryBarrierBuffer(); o[id + 1] = 1; barrier();"), "race on x");
}

TEST(LowerGlsl450, CoherentCountsOnlyOnItsMember) {
  const auto through = [](const std::string& member) {
    return fault(
        glsl("layout(binding = 1) buffer B { coherent uint a; uint b; } s;\n"
             "void main() { if (id == 0) s." +
                 member + " = 1; memoryBarrier(); barrier(); o[id] = s." + member + "; }",
             2));
  };
  EXPECT_EQ(through("a"), "");
  EXPECT_EQ(through("b"), "race on s.b");
}

TEST(LowerVulkanModel, ScopesAndSemanticsDecide) {
  const auto message = [](const std::string& qualifier, const std::string& scope) {
    return fault(glsl("#pragma use_vulkan_memory_model\n#define SCOPE " + scope +
                          "\nlayout(binding = 1) buffer B { uint flag; " + qualifier +
                          R"( uint x; };
      void main() {
        if (gl_WorkGroupID.x == 0) {
          x = 1;
          atomicStore(flag, 1u, SCOPE, gl_StorageSemanticsBuffer, gl_SemanticsRelease);
        } else if (atomicLoad(flag, SCOPE, gl_StorageSemanticsBuffer, gl_SemanticsAcquire) == 1) {
          o[0] = x;
        }
      })",
                      1, {.groups = "2"}));
  };
  EXPECT_EQ(message("devicecoherent", "gl_ScopeDevice"), "");
  EXPECT_EQ(message("workgroupcoherent", "gl_ScopeDevice"), "race on x");
  EXPECT_EQ(message("nonprivate", "gl_ScopeDevice"), "race on x");
  EXPECT_EQ(message("devicecoherent", "gl_ScopeWorkgroup"), "race on flag");
}

TEST(LowerAtomics, EachKindUpdates) {
  EXPECT_THAT(results(glsl(R"(void main() {
    atomicAdd(o[0], id); atomicMax(o[1], id); atomicOr(o[2], 1 << id); atomicCompSwap(o[3], 0, 9);
    })",
                           4),
                      4),
              ElementsAre(6, 3, 15, 9));
  EXPECT_THAT(results(assembled({.body = R"(
    %a = OpAtomicIIncrement %uint %o0 %c1 %c0
    %b = OpAtomicIDecrement %uint %o1 %c1 %c0
    %c = OpAtomicISub %uint %o2 %c1 %c0 %c3)",
                                 .invocations = 2}),
                      3),
              ElementsAre(2, -2, -6));
}

TEST(LowerAtomics, AtInvocationScopeTheyRace) {
  const std::string body = R"(
    %a = OpAtomicIAdd %uint %o0 %c4 %c0 %c3
    %b = OpAtomicCompareExchange %uint %o0 %c4 %c0 %c0 %c7 %c3
    %c = OpAtomicCompareExchange %uint %o0 %c4 %c0 %c0 %c9 %c3)";
  EXPECT_THAT(Explored(assembled({.body = body})).words(1), ElementsAre(7));
  EXPECT_EQ(Explored(assembled({.body = body, .invocations = 2})).fault(), "race on %out[0][0]");
}

TEST(LowerBarriers, InstancesAreToldApart) {
  const auto of = [](const std::string& body) {
    return Explored(glsl("void wait() { barrier(); } void main() {" + body + "}", 2)).fault();
  };
  EXPECT_EQ(of("for (uint i = 0; i < 3; ++i) { for (uint j = 0; j < id; ++j) {} wait(); }"), "");
  EXPECT_EQ(of("for (uint i = 0; i < 2 + id; ++i) if (i == 1) wait(); wait();"), "");
  EXPECT_EQ(of("if (id == 0) wait(); else wait();"), "divergence");
  EXPECT_EQ(of("for (uint i = 0; i < 2; ++i) if (i == id) wait();"), "divergence");
  EXPECT_EQ(of("for (uint i = 0; i < 2; ++i) for (uint j = 0; j < 2; ++j) if (i == id && j != id) "
               "wait();"),
            "divergence");
}

TEST(LowerBarriers, ASpinRoundABarrierRepeatsItsState) {
  EXPECT_THAT(results(glsl(R"(
    shared uint seen;
    void main() {
      if (gl_WorkGroupID.x == 0) { atomicExchange(o[0], 1); return; }
      do { barrier(); if (id == 0) seen = atomicOr(o[0], 0); barrier(); } while (seen == 0);
      o[1 + id] = seen;
    })",
                           2, {.groups = "2"}),
                      3),
              ElementsAre(1, 1, 1));
}

}  // namespace
}  // namespace litmus::script::testing
