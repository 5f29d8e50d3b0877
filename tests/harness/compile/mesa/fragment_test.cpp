// Fragment shaders all the way: drawn by Honeykrisp, and run on the interpreter.
#include "compiler/agx/encoding.h"
#include "harness/execute/interpreter/explore.h"
#include "tests/harness/compile/mesa/mesa_test.h"

namespace litmus::mesa {
namespace {

using generators::Dispatch;
using generators::MemoryId;
using ::testing::Each;
using ::testing::ElementsAre;

// Two quads, of which the second lacks its last pixel. Each pixel has a word of `a` and a texel.
Dispatch drawing(const std::string& body) {
  Dispatch dispatch{
      .stage = ShaderStage::fragment,
      .spirv = testing::glslc("frag", R"(
                      #extension GL_EXT_terminate_invocation : require
                      layout(binding = 0) buffer A { uint a[]; };
                      layout(binding = 1, r32ui) uniform uimage2D image;
                      void main() {
                        uint x = uint(gl_FragCoord.x), y = uint(gl_FragCoord.y);
                        uint id = x / 2 * 4 + y * 2 + x % 2;)" +
                                          body + "}"),
      .workgroups = 2,
      .quad_coverage = {0b1111, 0b0111},
      .memories = {{std::vector<std::uint32_t>(8)}, {std::vector<std::uint32_t>(8), 8}},
      .bindings = {{MemoryId{0}}, {MemoryId{1}, 1}}};
  for (std::uint32_t word = 0; word < 8; ++word) dispatch.probes.push_back({MemoryId{0}, word});
  return dispatch;
}

interpreter::Outcome only_outcome(const harness::Executable& code) {
  const interpreter::Exploration found = interpreter::explore(code.launch, code.probes);
  EXPECT_FALSE(found.fault) << found.fault->what;
  EXPECT_EQ(found.outcomes.size(), 1);
  return found.outcomes.at(0);
}

class Fragments : public WithMesa {
 protected:
  harness::Executable compiled(const Dispatch& dispatch) {
    return compiler->compile(dispatch, harness::Stages::checkpoints).value().code.value();
  }

  // Shaded by the pixel, and by the sample. The shader must ask for that as well as the pipeline,
  // or Mesa 26.1.6 lets its helpers store.
  std::vector<interpreter::Outcome> both_ways(const std::string& body, MemoryId probed = {}) {
    std::vector<interpreter::Outcome> outcomes;
    for (const bool by_sample : {false, true}) {
      Dispatch dispatch = drawing((by_sample ? "id += gl_SampleID;" : "") + body);
      dispatch.sample_shading = by_sample;
      for (generators::Probe& probe : dispatch.probes) probe.memory = probed;
      outcomes.push_back(only_outcome(compiled(dispatch)));
    }
    return outcomes;
  }
};

TEST_F(Fragments, KnowTheirPositionAndSample) {
  EXPECT_THAT(both_ways("a[id] = uint(dot(gl_FragCoord, vec4(2, 20, 7, 100)));"),
              Each(ElementsAre(111, 113, 131, 133, 115, 117, 135, 0)));
  EXPECT_THAT(
      both_ways("a[id] = gl_SampleID + gl_SampleMaskIn[0] + uint(4 * gl_SamplePosition.y);"),
      Each(ElementsAre(3, 3, 3, 3, 3, 3, 3, 0)));
}

TEST_F(Fragments, ThatAreHelpersWriteNothing) {
  const auto live = Each(ElementsAre(1, 0, 1, 1, 1, 1, 1, 0));
  const std::string demote = "if (id == 1) demote;";
  EXPECT_THAT(both_ways(demote + "a[id] = 1;"), live);
  EXPECT_THAT(both_ways(demote + "atomicAdd(a[id], 1);"), live);
  EXPECT_THAT(both_ways(demote + "imageStore(image, ivec2(id, 0), uvec4(1));", MemoryId{1}), live);
  EXPECT_THAT(both_ways(demote + "imageAtomicAdd(image, ivec2(id, 0), 1u);", MemoryId{1}), live);
  EXPECT_THAT(both_ways(demote + "atomicAdd(a[0], 1);"), Each(ElementsAre(6, 0, 0, 0, 0, 0, 0, 0)));
}

TEST_F(Fragments, ThatAreHelpersStillFeedDerivatives) {
  EXPECT_THAT(both_ways(R"(
                if (id == 1) demote;
                float v = helperInvocationEXT() ? 50 : id;
                a[id] = uint(dFdxFine(v) + 100 * abs(dFdyFine(v)));)"),
              Each(ElementsAre(250, 0, 201, 4701, 201, 4501, 244, 0)));
}

TEST_F(Fragments, ThatTerminateLeaveTheirLoopAndWriteNoMore) {
  EXPECT_THAT(both_ways(R"(
                for (uint turn = 0; turn < id || id == 2; ++turn) {
                  if (id == 2 && turn == 1) terminateInvocation;
                  atomicAdd(a[id], 10);
                }
                atomicAdd(a[id], 1);)"),
              Each(ElementsAre(1, 11, 10, 31, 41, 51, 61, 0)));
}

TEST_F(Fragments, ThatDoNothingLeaveMemoryAlone) { EXPECT_THAT(both_ways(""), Each(Each(0))); }

// The interpreter is no kinder to Mesa's code than to any other.
TEST_F(Fragments, WriteAsHelpersOnceTheDemoteIsTakenOutOfTheCode) {
  harness::Executable code = compiled(drawing("if (id == 1) demote; a[id] = 1;"));
  for (const agx::Decoded& line : agx::decode_program(code.launch.main)) {
    if (line.instruction.op != agx::Op::sample_mask) continue;
    std::vector<std::uint8_t> no_samples;
    agx::encode({.op = agx::Op::sample_mask, .src = {agx::immediate(0), agx::immediate(0)}},
                no_samples);
    std::ranges::copy(no_samples, &code.launch.main[line.offset]);
  }
  EXPECT_THAT(only_outcome(code), ElementsAre(1, 1, 1, 1, 1, 1, 1, 0));
}

}  // namespace
}  // namespace litmus::mesa
