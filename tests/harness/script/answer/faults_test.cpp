#include "tests/harness/script/answer/answers.h"

namespace litmus::script {
namespace {

using enum Finding::Kind;

const std::string vulkan_model =
    "#extension GL_KHR_memory_scope_semantics : require\n#pragma use_vulkan_memory_model\n";

// Workgroup 0 writes `data` and then does `send`. Workgroup 1 reads it if `receive` gives 1.
Answer passing(const std::string& model, const std::string& qualifier, const std::string& send,
               const std::string& receive) {
  return glsl_answer(model + "layout(binding = 0) buffer F { uint flag, seen; };\n" +
                     "layout(binding = 1) " + qualifier + " buffer D { uint data; };\n" +
                     "void send() { " + send + " }\nuint receive() { " + receive + R"( }
    void main() {
      if (gl_WorkGroupID.x == 0) { data = 1; send(); }
      else if (receive() == 1) seen = data;
    })");
}

Answer passing_by_semantics(const std::string& qualifier, const std::string& scope,
                            const std::string& storage, const std::string& release = "0",
                            const std::string& acquire = "0") {
  const std::string both = "gl_Scope" + scope + ", gl_StorageSemantics" + storage;
  return passing(vulkan_model, qualifier,
                 "atomicStore(flag, 1u, " + both + ", gl_SemanticsRelease | " + release + ");",
                 "return atomicLoad(flag, " + both + ", gl_SemanticsAcquire | " + acquire + ");");
}

Answer passing_by_barriers(const std::string& qualifier, const std::string& barrier) {
  return passing("", qualifier, barrier + "; atomicExchange(flag, 1);",
                 "uint got = atomicOr(flag, 0); " + barrier + "; return got;");
}

TEST(Faults, ARaceNamesItsLinesVariableAndInvocations) {
  const Answer found = glsl_answer(R"(layout(local_size_x = 8) in;
    layout(binding = 0) buffer B { uint seen[]; };
    shared uint sums[8];
    void main() {
      if (gl_LocalInvocationIndex == 3) sums[3] = 1;
      if (gl_LocalInvocationIndex == 4) seen[gl_WorkGroupID.x] = sums[3];
    })");
  EXPECT_EQ(kind_of(found), race);
  EXPECT_THAT(found.text, HasSubstr("\na.comp:6: sums[3], invocation 3 writes while invocation 4 "
                                    "reads at a.comp:7\n  Nothing orders them: they need barrier() "
                                    "in between.\n"));
  EXPECT_THAT(found.text, AllOf(HasSubstr("2 workgroups of 8 invocations, in subgroups of 32"),
                                Not(HasSubstr("Final values")), Not(HasSubstr("race-free"))));
}

TEST(Faults, InvocationsOfAGridAreNamedByTheirCoordinates) {
  const Answer found = glsl_answer(R"(layout(local_size_x = 4, local_size_y = 2) in;
    layout(binding = 0) buffer B { uint word; };
    void main() { if (gl_LocalInvocationIndex == 6 && gl_WorkGroupID.x == 1) word = 1; })",
                                   {.groups = "2,2"});
  EXPECT_THAT(found.text, AllOf(HasSubstr("invocation (2, 1) of workgroup (1, 0) writes"),
                                HasSubstr("invocation (2, 1) of workgroup (1, 1) writes"),
                                HasSubstr("2 x 2 workgroups of 4 x 2 invocations")));
}

TEST(Faults, AGlsl450PairLacksCoherentOrAMemoryBarrier) {
  EXPECT_EQ(kind_of(passing_by_barriers("coherent", "memoryBarrierBuffer()")), std::nullopt);
  EXPECT_THAT(
      passing_by_barriers("", "memoryBarrierBuffer()").text,
      AllOf(HasSubstr("invocation 0 of workgroup 0 writes while invocation 0 of workgroup 1"),
            HasSubstr("must be `coherent`"), Not(HasSubstr("memoryBarrier"))));
  EXPECT_THAT(passing_by_barriers("coherent", "").text,
              AllOf(HasSubstr("memoryBarrierBuffer()"), Not(HasSubstr("coherent"))));
  EXPECT_THAT(passing_by_barriers("coherent", "groupMemoryBarrier()").text,
              HasSubstr("a.comp:4 has only workgroup scope, and may need a wider scope"));
}

TEST(Faults, AVulkanPairLacksAScopeAStorageClassOrAvailability) {
  EXPECT_EQ(kind_of(passing_by_semantics("coherent", "Device", "Buffer")), std::nullopt);
  EXPECT_THAT(passing_by_semantics("coherent", "Workgroup", "Buffer").text,
              HasSubstr("wider scope"));
  EXPECT_THAT(passing_by_semantics("coherent", "Device", "Shared").text,
              HasSubstr("gl_StorageSemanticsBuffer"));
  EXPECT_THAT(passing_by_semantics("", "Device", "Buffer").text, HasSubstr("must be `coherent`"));
  EXPECT_THAT(passing_by_semantics("nonprivate", "Device", "Buffer").text,
              HasSubstr("gl_SemanticsMakeAvailable"));
  EXPECT_THAT(
      passing_by_semantics("nonprivate", "Device", "Buffer", "gl_SemanticsMakeAvailable").text,
      HasSubstr("gl_SemanticsMakeVisible"));
}

TEST(Faults, ABarrierWithoutSemanticsIsNamed) {
  EXPECT_THAT(glsl_answer(vulkan_model + R"(layout(local_size_x = 2) in;
    shared uint last;
    void main() {
      if (gl_LocalInvocationIndex == 0) last = 0;
      controlBarrier(gl_ScopeWorkgroup, gl_ScopeWorkgroup, 0, 0);
      if (gl_LocalInvocationIndex == 1) last = 1;
    })")
                  .text,
              HasSubstr("The barrier at a.comp:8 has no memory semantics"));
}

TEST(Faults, ABarrierThatOnlySomeReachIsDivergent) {
  const Answer skipped = glsl_answer(R"(layout(local_size_x = 2) in;
    void main() { if (gl_LocalInvocationIndex == 1) barrier(); })",
                                     {.groups = "1"});
  EXPECT_EQ(kind_of(skipped), divergent_barrier);
  EXPECT_THAT(skipped.text, HasSubstr("a.comp:3: divergent barrier, invocation 1 waits here while "
                                      "invocation 0 ends without reaching it"));
  EXPECT_THAT(
      glsl_answer(R"(layout(local_size_x = 2) in;
    void main() {
      if (gl_LocalInvocationIndex == 1) barrier();
      else barrier();
    })")
          .text,
      AllOf(HasSubstr("waits at another barrier"), HasSubstr("a.comp:4"), HasSubstr("a.comp:5")));
}

TEST(Faults, ALockThatIsNeverReleasedHangs) {
  const Answer found = glsl_answer(R"(layout(binding = 0) buffer B { uint lock; };
    void main() {
      while (atomicExchange(lock, 1) != 0) {}
    })");
  EXPECT_EQ(kind_of(found), hang);
  EXPECT_THAT(found.text, HasSubstr("a.comp:4: hang, invocation 0 of workgroup"));
}

TEST(Faults, AnAccessOutOfBoundsNamesItsIndex) {
  const Answer index = glsl_answer(R"(layout(local_size_x = 4) in;
    shared uint sums[4];
    void main() { sums[gl_LocalInvocationIndex + 1] = 1; })",
                                   {.groups = "1"});
  EXPECT_EQ(kind_of(index), stray_access);
  EXPECT_THAT(index.text,
              HasSubstr("a.comp:4: sums, invocation 3 uses the index 4, which is out of "
                        "bounds\n  It has 4 elements."));
}

TEST(Faults, AResultMayNotDependOnUnwrittenWorkgroupMemory) {
  const std::string declarations =
      "layout(binding = 0) buffer B { uint seen[]; };\nshared uint sum;\n";
  const Answer found = glsl_answer(declarations + R"(void main() {
      sum += 1;
      seen[gl_WorkGroupID.x] = sum;
    })");
  EXPECT_EQ(kind_of(found), unwritten_memory);
  EXPECT_THAT(found.text, HasSubstr("a.comp:5: sum, invocation 0 of workgroup"));
  EXPECT_EQ(kind_of(glsl_answer(declarations + "void main() { sum += 1; }")), std::nullopt);
}

TEST(Faults, OpUnreachableMustNotBeReached) {
  const Answer found = answer_to(R"(OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint GLCompute %main "main"
    OpExecutionMode %main LocalSize 1 1 1
    %void = OpTypeVoid
    %type = OpTypeFunction %void
    %main = OpFunction %void None %type
    %entry = OpLabel
    OpUnreachable
    OpFunctionEnd)",
                                 "a.spvasm", {.groups = "1"});
  EXPECT_EQ(kind_of(found), unreachable);
  EXPECT_THAT(found.text, HasSubstr("a.spvasm:9: invocation 0 reaches OpUnreachable"));
}

}  // namespace
}  // namespace litmus::script
