#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <spirv-tools/libspirv.hpp>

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

// Constant %cN is hexadecimal N. Line 29 of a Vulkan module is the body's first.
std::string assembly(std::string_view preamble, std::string_view body,
                     std::string_view types = "") {
  std::string constants;
  for (const int number :
       {0, 1, 2, 3, 0x4, 0x10, 0x208, 0x488, 0x108, 0x2104, 0x4102, 0x102, 0x48, 0x1008, 0x6}) {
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

TEST(FrontEnd, KeepsTheUnequalSemanticsApart) {
  EXPECT_EQ(
      translated(vulkan, "%r = OpAtomicCompareExchange %uint %shared %c1 %c108 %c102 %c2 %c3"),
      "rmw compare_exchange device acquire release shared unequal acquire shared @shared0[0], 2, "
      "3");
}

// Two buffers of two words each, %a and %b, and a function %store that writes through a pointer.
std::string with_buffers(std::string_view decorations, std::string_view body) {
  std::string text = assembly(
      fmt::format(R"(OpCapability VariablePointers
        {} {}
        OpDecorate %block Block
        OpMemberDecorate %block 0 Offset 0
        OpMemberDecorate %block 1 Offset 4
        OpDecorate %a Binding 0
        OpDecorate %b Binding 1)",
                  glsl450, decorations),
      fmt::format("%a0 = OpAccessChain %word %a %c0\n %b0 = OpAccessChain %word %b %c0\n{}", body),
      R"(
        %bool = OpTypeBool
        %true = OpConstantTrue %bool
        %block = OpTypeStruct %uint %uint
        %whole = OpTypePointer StorageBuffer %block
        %word = OpTypePointer StorageBuffer %uint
        %takes_word = OpTypeFunction %void %word
        %a = OpVariable %whole StorageBuffer
        %b = OpVariable %whole StorageBuffer)");
  text.insert(text.find("%shared"), "%a %b ");
  text += R"(
    %store = OpFunction %void None %takes_word
    %target = OpFunctionParameter %word
    %start = OpLabel
    OpStore %target %c1
    OpReturn
    OpFunctionEnd)";
  return print(SpirvSource("t.spvasm", text).translate());
}

template <typename Error, typename Translate>
void expect_refusal(Translate translate, const std::string& naming) {
  EXPECT_THAT(translate, ThrowsMessage<Error>(HasSubstr(naming)));
}

TEST(Glsl450, OnlyWorkgroupCoherentAndVolatileMemoryIsShared) {
  EXPECT_EQ(translated(glsl450, "OpStore %shared %c1\n OpMemoryBarrier %c2 %c108"),
            "store coherent workgroup @shared0[0], 1; barrier workgroup acquire release shared");
  const std::string both = "OpStore %a0 %c1\n OpStore %b0 %c1";
  EXPECT_THAT(with_buffers("OpDecorate %a Coherent", both),
              HasSubstr("store coherent queue_family @buffer0[0], 1\n  store @buffer1[0], 1"));
  EXPECT_THAT(
      with_buffers("OpDecorate %b Volatile", both),
      HasSubstr("store @buffer0[0], 1\n  store volatile coherent queue_family @buffer1[0]"));
}

TEST(Glsl450, EachMemberOfAWholeStructureKeepsItsOwnDecoration) {
  EXPECT_THAT(with_buffers("OpMemberDecorate %block 1 Coherent", "%r = OpLoad %block %a"),
              HasSubstr("load @buffer0[0]\n  %1 = load coherent queue_family @buffer0[4]"));
}

TEST(Glsl450, AParameterIsCoherentOnlyIfItSaysSo) {
  const auto passing = [](const char* decorations) {
    return with_buffers(decorations, "%r = OpFunctionCall %void %store %a0");
  };
  EXPECT_THAT(passing("OpDecorate %a Coherent"), ::testing::Not(HasSubstr("coherent")));
  EXPECT_THAT(passing("OpDecorate %target Coherent"), HasSubstr("store coherent"));
}

TEST(Glsl450, AChoiceOfPointersMustAgreeOnCoherent) {
  const std::string choice = "%p = OpSelect %word %true %a0 %b0\n OpStore %p %c1";
  EXPECT_THAT(with_buffers("OpDecorate %a Coherent\n OpDecorate %b Coherent", choice),
              HasSubstr("store coherent"));
  expect_refusal<UnsupportedSpirv>([&] { with_buffers("OpDecorate %a Coherent", choice); },
                                   "may or may not be Coherent");
}

TEST(Glsl450, AMemoryBarrierStraightBeforeAControlBarrierOrdersBothSides) {
  const std::string fence = "barrier device acquire release buffer";
  const std::string meeting = "barrier gather(workgroup) workgroup acquire release shared";
  const std::string straight = "OpMemoryBarrier %c1 %c48\n OpControlBarrier %c2 %c2 %c108";
  EXPECT_EQ(translated(glsl450, straight), fence + "; " + meeting + "; " + fence);
  EXPECT_EQ(translated(vulkan, straight), fence + "; " + meeting);
  EXPECT_THAT(translated(glsl450,
                         "OpMemoryBarrier %c1 %c48\n OpStore %shared %c1\n"
                         "OpControlBarrier %c2 %c2 %c108"),
              ::testing::EndsWith(meeting));
}

TEST(FrontEnd, RefusesAnAccessThatItsDeclarationRulesOut) {
  expect_refusal<InvalidSpirv>([] { with_buffers("OpDecorate %a NonWritable", "OpStore %a0 %c1"); },
                               "NonWritable");
  expect_refusal<InvalidSpirv>(
      [] {
        with_buffers("OpMemberDecorate %block 0 NonReadable",
                     "%r = OpAtomicIAdd %uint %a0 %c1 %c0 %c1");
      },
      "NonReadable");
}

TEST(FrontEnd, RefusesByNameWhatBearsOnOrderingAndIsNotModelled) {
  const auto refuses = [](const std::string& text, const std::string& naming) {
    std::vector<Word> words;
    ASSERT_TRUE(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_5).Assemble(text, &words)) << naming;
    expect_refusal<UnsupportedSpirv>([&] { translate_spirv(words); }, naming);
  };
  const auto replacing = [](std::string text, std::string_view old, std::string_view with) {
    return text.replace(text.find(old), old.size(), with);
  };
  const std::string plain(vulkan);
  refuses(assembly(vulkan, "OpMemoryBarrier %c2 %c1008"), "OutputMemory");
  refuses(assembly(vulkan, "OpMemoryBarrier %c6 %c108"), "ShaderCallKHR");
  refuses(assembly(vulkan, "OpStore %shared %c1 NoAliasINTELMask %c1"), "NoAliasINTEL");
  refuses(assembly(plain + "\nOpDecorate %shared RestrictPointer", ""), "RestrictPointer");
  refuses(assembly(plain + "\nOpExecutionMode %main PixelInterlockOrderedEXT", ""),
          "PixelInterlockOrderedEXT");
  refuses(assembly(replacing(plain, "Logical Vulkan", "Logical Simple"), ""), "Simple");
  refuses(assembly(vulkan, "OpLoopMerge %entry %entry DependencyInfinite"), "DependencyInfinite");
  refuses(replacing(assembly(vulkan, "OpStore %shared %c1"), "%void None", "%void Pure"), "Pure");
}

TEST(FrontEnd, ReadsAKernelByTheOpenClVersionThatItDeclares) {
  const auto model_of = [](const std::string& source) {
    return SpirvSource("t", assembly(std::string(opencl) + source, "")).translate().memory_model;
  };
  EXPECT_EQ(model_of(""), MemoryModel::opencl);
  EXPECT_EQ(model_of("\nOpSource OpenCL_C 300000"), MemoryModel::opencl);
  EXPECT_EQ(model_of("\nOpSource OpenCL_C 301000"), MemoryModel::opencl_3_1);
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
              ThrowsMessage<InvalidSpirv>(StartsWith("t.spvasm:29:3: ")));
  EXPECT_THAT([&] { load("; OpNop\n OpStore %c1 %c1"); },
              ThrowsMessage<InvalidSpirv>(StartsWith("t.spvasm:30:2: ")));
  EXPECT_THAT(
      [&] { load("OpControlBarrier %c1 %c1 %c0"); },
      ThrowsMessage<UnsupportedSpirv>("t.spvasm:29:1: the bundled compiler does not support a "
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
