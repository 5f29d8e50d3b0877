#include "compiler/spirv/source.h"
#include "harness/script/module/spirv_module.h"
#include "tests/harness/script/read/reading.h"
#include "tests/support/files.h"

namespace litmus::script {
namespace {

const std::string kernel = R"(
  OpCapability Shader
  %clspv = OpExtInstImport "NonSemantic.ClspvReflection.5"
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "k" %19 %push %local
  OpExecutionMode %main LocalSize 4 2 1
  OpDecorate %n SpecId 3
  OpDecorate %size BuiltIn WorkgroupSize
  OpDecorate %19 DescriptorSet 0
  OpDecorate %19 Binding 0
  OpDecorate %Out Block
  OpDecorate %Push Block
  OpDecorate %rows ArrayStride 16
  OpMemberDecorate %Out 0 Offset 0
  OpMemberDecorate %Out 1 Offset 4
  OpMemberDecorate %Push 0 Offset 0
  OpMemberDecorate %Push 1 Offset 12
  %void = OpTypeVoid
  %uint = OpTypeInt 32 0
  %row = OpTypeVector %uint 3
  %rows = OpTypeRuntimeArray %row
  %c0 = OpConstant %uint 0
  %c1 = OpConstant %uint 1
  %c2 = OpConstant %uint 2
  %c4 = OpConstant %uint 4
  %c12 = OpConstant %uint 12
  %size = OpConstantComposite %row %c4 %c2 %c1
  %n = OpSpecConstant %uint 1
  %array = OpTypeArray %uint %n
  %Out = OpTypeStruct %uint %rows
  %Push = OpTypeStruct %row %uint
  %to_out = OpTypePointer StorageBuffer %Out
  %to_push = OpTypePointer PushConstant %Push
  %to_local = OpTypePointer Workgroup %array
  %19 = OpVariable %to_out StorageBuffer
  %push = OpVariable %to_push PushConstant
  %local = OpVariable %to_local Workgroup
  %function = OpTypeFunction %void
  %main = OpFunction %void None %function
  %entry = OpLabel
  OpReturn
  OpFunctionEnd
  %global_size = OpExtInst %void %clspv PushConstantGlobalSize %c0 %c12
)";

std::string commented(const std::string& comments) {
  return comments + "\n; Version: 1.6" + kernel;
}

Script with_comments(const std::string& comments, const LaunchOptions& options = {}) {
  Script script = parse_script(commented(comments), "a.spvasm", options);
  EXPECT_FALSE(compiler::find_invalid(script.runs.at(0).shader.spirv, {.is_lenient = true}));
  return script;
}

std::string replaced(std::string text, std::string_view from, std::string_view to) {
  return text.replace(text.find(from), from.size(), to);
}

TEST(Assembly, KeepsLinesAndSpellingsThroughEdits) {
  const Shader shader = with_comments("; @Config: 3, 2, 5").runs[0].shader;
  const SpirvModule module(shader.spirv);
  ASSERT_EQ(shader.lines.size(), module.instructions().size());
  EXPECT_EQ(shader.lines.front(), 3U);
  EXPECT_EQ(shader.lines.back(), 44U);
  EXPECT_EQ(shader.id_names.at(static_cast<std::size_t>(module.variables()[0].id)), "%19");
  EXPECT_EQ(shader.entry_point, "k");
}

TEST(Assembly, FindsAVersionAtWhichItIsValid) {
  const std::string old =
      "OpCapability Shader\nOpMemoryModel Logical GLSL450\nOpEntryPoint GLCompute %main \"main\"\n"
      "%void = OpTypeVoid\n%uint = OpTypeInt 32 0\n%to = OpTypePointer Workgroup %uint\n%x = "
      "OpVariable %to Workgroup\n"
      "%f = OpTypeFunction %void\n%main = OpFunction %void None %f\n%l = OpLabel\n%v = OpLoad "
      "%uint %x\nOpReturn\nOpFunctionEnd\n";
  EXPECT_EQ(parse_script(old, "a.spvasm", {}).runs[0].shader.spirv[1], 0x10300U);
  EXPECT_THAT(refusal(replaced(old, "OpLoad %uint %x", "OpLoad %uint %l"), "a.spvasm"),
              ::testing::AllOf(StartsWith("a.spvasm:11:6: "), HasSubstr("'%l'")));
  EXPECT_EQ(refusal(replaced(old, "GLCompute", "Vertex"), "a.spvasm"),
            "a.spvasm:1:1: expected a GLCompute entry point, found Vertex 'main'");
}

TEST(Binary, IsReadInEitherByteOrder) {
  const std::vector<std::uint32_t> words = with_comments("").runs[0].shader.spirv;
  std::string bytes(reinterpret_cast<const char*>(words.data()), 4 * words.size());
  EXPECT_EQ(parse_script(bytes, "a.spv", {}).runs[0].shader.spirv, words);
  EXPECT_THAT(refusal(bytes.substr(0, bytes.size() - 4), "a.spv"), StartsWith("a.spv: word "));
  for (auto word = bytes.begin(); word != bytes.end(); word += 4) std::reverse(word, word + 4);
  EXPECT_EQ(parse_script(bytes, "a.SPV", {}).runs[0].shader.spirv, words);
  EXPECT_EQ(refusal("", "a.spv"), "a.spv: word 0: expected a SPIR-V header");
}

TEST(Comments, ConfigSetsTheLaunchAndClspvsPushConstants) {
  const Script script = with_comments("; @Config: 3, 2, 5", {.push = "9"});
  const script::Run& run = script.runs[0];
  EXPECT_THAT(SpirvModule(run.shader.spirv).entry_points()[0].workgroup_size.value(),
              ElementsAre(6, 1, 1));
  EXPECT_THAT(run.groups, ElementsAre(5, 1, 1));
  EXPECT_TRUE(run.subgroup_size == 3 && script.sets_its_launch);
  EXPECT_THAT(values_in(script.buffers.at(1)), ElementsAre(30, 1, 1, 9));
  EXPECT_TRUE(script.buffers[0].grows);
  EXPECT_THAT(script.assumptions, ElementsAre("%local has 1024 elements (--spec 3=N)"));

  EXPECT_THAT(with_comments("; @Input: %n = 2").runs[0].groups, ElementsAre(1, 1, 1));
  EXPECT_THAT(with_comments("; @author me").runs[0].groups, ElementsAre(2, 1, 1));
}

TEST(Comments, InputsFollowTheLayout) {
  const Script script =
      with_comments("; @Input: %local={5, 0}, %19 = {-1, {{1, 2, 3}, {4, 5, 6}}}\n;@Input: %n=2");
  EXPECT_THAT(values_in(script.buffers[0]), ElementsAre(-1, 1, 2, 3, 0, 4, 5, 6, 0));
  EXPECT_FALSE(script.buffers[0].grows);
  const SpirvModule module(script.runs[0].shader.spirv);
  const Constant* initial = module.constant(module.variables().at(2).initialiser.value());
  ASSERT_EQ(initial->scalars.size(), 2U);
  EXPECT_EQ(initial->scalars[0].bits, 5U);
}

TEST(Comments, OutputsBecomeClaims) {
  const std::string text = commented(
      "; @Output: not exists (%19[0] == 1 or not %19[1][2][1] < -1 and 3 != %19[0])\n"
      "; @Output: exists (2 > 1)\n; @Filter: %19[0] >= %push[1]");
  const Script script = parse_script(as_windows_saves(text), "a.spvasm", {});
  const Claim& claim = script.claims.at(0);
  EXPECT_EQ(claim.quantifier, Quantifier::not_exists);
  EXPECT_EQ(claim.where, "a.spvasm:1");
  EXPECT_EQ(std::tie(claim.slots.at(1).name, claim.slots[1].offset),
            std::tuple("%19[1][2][1]", 40U));
  EXPECT_EQ(claim.slots[1].type.kind, ScalarType::Kind::signed_integer);
  EXPECT_EQ(script.buffers[0].bytes.size(), 44U);
  ASSERT_EQ(claim.predicate.kind, Predicate::Kind::any_of);
  const Predicate& both = claim.predicate.operands.at(1);
  ASSERT_EQ(both.kind, Predicate::Kind::all_of);
  EXPECT_EQ(both.operands.at(0).operands.at(0).right.bits, 0xffffffffU);
  EXPECT_EQ(both.operands.at(1).left.bits, 3U);
  EXPECT_EQ(script.claims.at(1).predicate.kind, Predicate::Kind::all_of);
  EXPECT_EQ(script.filter.value().predicate.right.slot, 1U);
}

TEST(Comments, PointAtMistakes) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"; @output: forall (1 == 1)", "1:3: expected @Input, @Output, @Filter or @Config"},
      {"; @Output forall (1 == 1)", "1:11: expected ':'"},
      {"; @Output: (1 == 1)", "1:12: expected forall"},
      {"; @Output: forall (%20[0] == 1)", "1:20: the module has no id '%20'"},
      {"; @Output: forall (%19[1] == 1)", "1:20: expected a scalar"},
      {"; @Output: forall (%19[2] == 1)", "1:20: the variable has no part %19[2]"},
      {"; @Output: forall (%local[0] == 1)", "1:20: %local is not in a buffer"},
      {"; @Output: forall " + std::string(1000, '('), "1:84: expected at most 64 levels"},
      {"; @Input: %19 = {0}", "1:17: expected 2 values in these braces, found 1"},
      {"; @Input: %c1 = 2", "1:11: expected a variable or a scalar specialisation constant"},
      {"; @Input: %19 = {0, {{1, 2, 3}}}\n; @Filter: %19[1][1][0] == 0",
       "2:12: %19[1][1][0] lies past the end"},
      {"; @Config: 1, 0, 1", "1:15: expected the subgroups in a workgroup"}};
  for (const auto& [comments, message] : cases) {
    EXPECT_THAT(refusal(commented(comments), "a.spvasm"), StartsWith("a.spvasm:" + message));
  }
  EXPECT_THAT(refusal(commented("; @Config: 1, 1, 1"), "a.spvasm", {.groups = "2"}),
              HasSubstr("so --groups cannot"));
  EXPECT_EQ(refusal(commented("; @Input: %n = 2"), "a.spvasm", {.specs = {"3=4"}}),
            "--spec 3=4: an @Input sets that constant");
}

TEST(Corpus, EveryShaderIsReadAndStaysValid) {
  SKIP_WITHOUT_CORPUS();
  std::size_t files = 0;
  for (const char* folder : {"shaders", "dartagnan-spirv"}) {
    for (const auto& entry :
         std::filesystem::recursive_directory_iterator(testing::corpus() / folder)) {
      if (!has_script_extension(entry.path().string())) continue;
      ++files;
      for (const script::Run& run : read_script(entry.path(), {}).runs) {
        EXPECT_FALSE(compiler::find_invalid(run.shader.spirv, {.is_lenient = true}))
            << entry.path();
      }
    }
  }
  EXPECT_GT(files, 0U);
}

}  // namespace
}  // namespace litmus::script
