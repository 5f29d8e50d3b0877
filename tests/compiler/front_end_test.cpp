#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "compiler/pipeline.h"
#include "compiler/spirv/source.h"
#include "tests/compiler/ir_text.h"

namespace litmus::compiler {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;
using ::testing::ThrowsMessage;

constexpr std::string_view vulkan = R"(OpCapability Shader
OpCapability VulkanMemoryModel
OpCapability VulkanMemoryModelDeviceScope
OpMemoryModel Logical Vulkan
OpEntryPoint GLCompute %main "main" %shared
OpExecutionMode %main LocalSize 1 1 1)";

constexpr std::string_view glsl450 = R"(OpCapability Shader
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" %shared
OpExecutionMode %main LocalSize 1 1 1)";

constexpr std::string_view opencl = R"(OpCapability Addresses
OpCapability Kernel
OpCapability GenericPointer
OpMemoryModel Physical64 OpenCL
OpEntryPoint Kernel %main "main" %shared)";

// Constant %cN is hexadecimal N. Line 25 of a Vulkan module is the body's first.
std::string assembly(std::string_view preamble, std::string_view body,
                     std::string_view types = "") {
  std::string constants;
  for (const int number : {0, 1, 2, 3, 0x4, 0x10, 0x208, 0x488, 0x108, 0x2104, 0x4102}) {
    constants += fmt::format("%c{:x} = OpConstant %uint {}\n", number, number);
  }
  return fmt::format(R"({}
%void = OpTypeVoid
%function = OpTypeFunction %void
%uint = OpTypeInt 32 0
%pointer = OpTypePointer Workgroup %uint {}
{}%shared = OpVariable %pointer Workgroup
%main = OpFunction %void None %function
%entry = OpLabel
{}
OpReturn
OpFunctionEnd)",
                     preamble, types, constants, body);
}

std::string translated(std::string_view preamble, std::string_view body,
                       std::string_view types = "") {
  const Shader shader = SpirvSource("t.spvasm", assembly(preamble, body, types)).translate();
  std::string lines;
  for (Instruction in : shader.entry().blocks[0].instructions) {
    in.results.clear();
    lines += (lines.empty() ? "" : "; ") + print(shader, in);
  }
  return lines;
}

TEST(FrontEnd, ReadsScopeAndSemanticsFromEveryAtomic) {
  EXPECT_EQ(translated(vulkan, "OpAtomicStore %shared %c2 %c2104 %c1"),
            "store atomic workgroup release available shared @shared0[0], 1");
  EXPECT_EQ(translated(vulkan, "%r = OpAtomicIDecrement %uint %shared %c3 %c4102"),
            "rmw sub subgroup acquire visible shared @shared0[0], 1");
  EXPECT_EQ(translated(vulkan, "%r = OpAtomicCompareExchange %uint %shared %c1 %c108 %c0 %c2 %c3"),
            "rmw compare_exchange device acquire release shared @shared0[0], 2, 3");
}

TEST(FrontEnd, ReadsMemoryOperands) {
  EXPECT_EQ(translated(vulkan, "OpStore %shared %c1"), "store @shared0[0], 1");
  EXPECT_EQ(translated(vulkan, "OpStore %shared %c1 Volatile|NonPrivatePointer"),
            "store volatile non_private @shared0[0], 1");
  EXPECT_EQ(
      translated(vulkan,
                 "%r = OpLoad %uint %shared Aligned|MakePointerVisible|NonPrivatePointer 4 %c2"),
      "load coherent workgroup @shared0[0]");
}

TEST(FrontEnd, ImpliesAvailabilityOutsideTheVulkanModel) {
  EXPECT_EQ(translated(glsl450, "OpStore %shared %c1\n OpMemoryBarrier %c2 %c108"),
            "store non_private @shared0[0], 1; barrier workgroup acquire release available visible "
            "shared");
}

TEST(FrontEnd, TakesCrossWorkgroupMemoryForGlobalMemoryOnlyInAKernel) {
  EXPECT_EQ(translated(vulkan, "OpControlBarrier %c2 %c2 %c208\n OpMemoryBarrier %c2 %c488"),
            "barrier gather(workgroup)");
  EXPECT_EQ(translated(opencl, "OpControlBarrier %c2 %c2 %c208"),
            "barrier gather(workgroup) workgroup acquire release available visible buffer");
}

TEST(FrontEnd, KeepsTheVariableBehindAGenericPointer) {
  EXPECT_EQ(
      translated(opencl, "%g = OpPtrCastToGeneric %generic %shared\n OpAtomicStore %g %c2 %c10 %c1",
                 "%generic = OpTypePointer Generic %uint"),
      "store atomic workgroup acquire release sequential available visible @shared0[0], 1");
}

TEST(FrontEnd, KeepsCoherentThroughAChoiceOfPointers) {
  EXPECT_EQ(translated("OpCapability VariablePointers\n" + std::string(glsl450) +
                           "\nOpDecorate %shared Coherent",
                       "%p = OpSelect %pointer %true %shared %shared\n OpStore %p %c1",
                       "%bool = OpTypeBool\n %true = OpConstantTrue %bool"),
            "store coherent device @shared0[0], 1");
}

TEST(FrontEnd, LaysOutAKernelsStructureRoundTypesThatItLacks) {
  EXPECT_THAT(
      translated(
          "OpCapability Int8\nOpCapability Float64\n" + std::string(opencl),
          "%s = OpBitcast %to_record %shared\n %p = OpAccessChain %pointer %s %c3\n OpStore %p %c1",
          "%char = OpTypeInt 8 0\n %double = OpTypeFloat 64\n"
          "%record = OpTypeStruct %double %char %char %uint\n"
          "%to_record = OpTypePointer Workgroup %record"),
      HasSubstr("@shared0[12], 1"));
}

TEST(FrontEnd, TellsANullPointerFromTheFirstVariable) {
  Shader shader =
      SpirvSource("t.spvasm", assembly(opencl,
                                       "%is_null = OpPtrEqual %bool %shared %null\n %r = OpSelect "
                                       "%uint %is_null %c1 %c2\n OpStore %shared %r",
                                       "%bool = OpTypeBool\n %null = OpConstantNull %pointer"))
          .translate();
  run_ir_passes(shader, standard_pipeline());
  EXPECT_THAT(print(shader), HasSubstr("@shared0[0], 2"));
}

std::string bytes_of(const std::vector<Word>& words) {
  return {reinterpret_cast<const char*>(words.data()), 4 * words.size()};
}

TEST(SpirvSource, GivesLineAndColumnForEachKindOfFault) {
  const auto load = [](std::string_view body) {
    SpirvSource("t.spvasm", assembly(vulkan, body)).translate();
  };
  EXPECT_THAT([&] { load("  OpStorey %shared %c1"); },
              ThrowsMessage<InvalidSpirv>(StartsWith("t.spvasm:25:3: ")));
  EXPECT_THAT([&] { load("; OpNop\n OpStore %c1 %c1"); },
              ThrowsMessage<InvalidSpirv>(StartsWith("t.spvasm:26:2: ")));
  EXPECT_THAT(
      [&] { load("OpControlBarrier %c1 %c1 %c0"); },
      ThrowsMessage<UnsupportedSpirv>("t.spvasm:25:1: the bundled compiler does not support a "
                                      "control barrier wider than a workgroup"));
  EXPECT_THAT([] { SpirvSource("empty.spv", ""); },
              ThrowsMessage<InvalidSpirv>(StartsWith("empty.spv:1:1: ")));
}

TEST(SpirvSource, GivesTheWordOffsetInABinary) {
  std::vector<Word> words = SpirvSource("t.spvasm", assembly(vulkan, "")).words();
  words.back() += 1 << 16;
  EXPECT_THAT([&] { SpirvSource("t.spv", bytes_of(words)); },
              ThrowsMessage<InvalidSpirv>(
                  StartsWith(fmt::format("t.spv: word {}: expected", words.size() - 1))));
  EXPECT_THAT([&] { SpirvSource("t.spv", bytes_of(words) + '!'); },
              ThrowsMessage<InvalidSpirv>(HasSubstr("expected a whole word")));
}

TEST(SpirvSource, IsNotChangedByHowTheFileWasSaved) {
  const std::string clean = assembly(vulkan, "OpStore %shared %c1");
  const std::vector<Word> words = SpirvSource("t.spvasm", clean).words();
  std::string saved = "\xef\xbb\xbf; caf\xc3\xa9\r\n";
  for (const char c : clean) saved += c == '\n' ? " \t\r\n" : std::string(1, c);
  EXPECT_EQ(SpirvSource("t.spvasm", saved).words(), words);

  std::string swapped = bytes_of(words);
  for (auto word = swapped.begin(); word != swapped.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(SpirvSource("t.spv", swapped).words(), words);
}

TEST(FrontEnd, RefusesOrCompilesEveryDamagedModule) {
  const std::vector<Word> whole = SpirvSource("t.spvasm", assembly(vulkan, R"(
    OpBranch %loop
    %loop = OpLabel
    %count = OpPhi %uint %c0 %entry %more %loop
    %old = OpAtomicIAdd %uint %shared %c2 %c108 %count
    %more = OpUDiv %uint %old %c3
    %again = OpULessThan %bool %more %c10
    OpLoopMerge %done %loop None
    OpBranchConditional %again %loop %done
    %done = OpLabel)",
                                                                   "%bool = OpTypeBool"))
                                      .words();
  std::mt19937 random(1);
  int refused = 0;
  for (int round = 0; round < 5000; ++round) {
    std::vector<Word> words = whole;
    Word& damaged = words[random() % words.size()];
    damaged = round % 2 == 0 ? words[random() % words.size()] : damaged ^ 1U << random() % 32;
    try {
      compile(translate_spirv(words));
    } catch (const SpirvError&) {
      ++refused;
    }
  }
  EXPECT_GT(refused, 1000);
}

}  // namespace
}  // namespace litmus::compiler
