#include <fmt/format.h>

#include "harness/script/module/spirv_module.h"
#include "tests/harness/script/read/reading.h"
#include "tests/support/files.h"

namespace litmus::script {
namespace {

// The declarations begin on line 1, and the rest follows on the lines after them.
std::string amber(const std::string& declarations, const std::string& pipeline = "",
                  const std::string& commands = "", const std::string& glsl = "void main() {}") {
  return fmt::format(
      "{}\nSHADER compute s GLSL\n#version 450\n{}\nEND\nPIPELINE compute p\nATTACH s {}\nEND\nRUN "
      "p 1 1 1\n{}",
      declarations, glsl, pipeline, commands);
}

Script script_of(const std::string& text) { return parse_script(text, "a.amber", {}); }
Buffer buffer_of(const std::string& declarations) {
  return script_of(amber(declarations)).buffers.at(0);
}

std::string bind(const std::string& what, int binding = 0) {
  return fmt::format("\nBIND {} DESCRIPTOR_SET 0 BINDING {} ", what, binding);
}

TEST(Amber, InitialisesBuffers) {
  EXPECT_THAT(values_in(buffer_of("BUFFER b DATA_TYPE int32 DATA 1 # 2\n -3 0x10\nEND")),
              ElementsAre(1, -3, 16));
  EXPECT_THAT(values_in<float>(buffer_of("BUFFER b DATA_TYPE vec2<float> SIZE 1 FILL 3")),
              ElementsAre(3, 3));
  EXPECT_THAT(buffer_of("BUFFER b DATA_TYPE uint8 SIZE 3 \\\n SERIES_FROM 1 INC_BY -1").bytes,
              ElementsAre(1, 0, 255));
  EXPECT_THAT(values_in<double>(
                  buffer_of("BUFFER b DATA_TYPE double WIDTH 1 HEIGHT 2 SERIES_FROM .5 INC_BY 2")),
              ElementsAre(0.5, 2.5));
  // Amber rounds a half towards zero.
  EXPECT_THAT(
      values_in<std::uint16_t>(buffer_of("BUFFER b DATA_TYPE float16 DATA 1 -2051 0.00001 END")),
      ElementsAre(0x3c00, 0xe801, 0));
}

TEST(Amber, PadsAsAmberDoes) {
  const auto words = [](const std::string& type, const std::string& data,
                        const std::string& before = "") {
    return values_in(buffer_of(before + "BUFFER b DATA_TYPE " + type + " DATA " + data + " END"));
  };
  EXPECT_THAT(words("vec3<int32>", "1 2 3 4 5 6"), ElementsAre(1, 2, 3, 0, 4, 5, 6, 0));
  EXPECT_THAT(words("int32 STD140", "1 2"), ElementsAre(1, 2));
  EXPECT_THAT(words("int32[] STD140", "1 2"), ElementsAre(1, 0, 0, 0, 2, 0, 0, 0));
  EXPECT_THAT(words("mat2x2<int32>", "1 2 3 4"), ElementsAre(1, 2, 3, 4));
  EXPECT_THAT(words("mat2x2<int32> STD140", "1 2 3 4"), ElementsAre(1, 2, 0, 0, 3, 4, 0, 0));
  EXPECT_THAT(words("R32G32B32_UINT", "1 2 3"), ElementsAre(1, 2, 3));
  EXPECT_THAT(words("t", "1 2 3 4 5", "STRUCT t\nint32 a\nvec3<int32> b\nint32 c\nEND\n"),
              ElementsAre(1, 0, 0, 0, 2, 3, 4, 5));
  EXPECT_THAT(words("t", "1 2", "STRUCT t STRIDE 16\nint32 a\nint32 b OFFSET 8\nEND\n"),
              ElementsAre(1, 0, 2, 0));
  EXPECT_THAT(words("u STD140", "1 2", "STRUCT t\nint32 a\nEND\nSTRUCT u\nt a\nint32 b\nEND\n"),
              ElementsAre(1, 0, 0, 0, 2, 0, 0, 0));
}

TEST(Amber, ReadsFilesBesideTheScript) {
  const testing::ScratchFolder folder;
  folder.write("text", "1 2\r\n3");
  folder.write("binary", "abcd");
  folder.write("s.comp", "#version 450\nvoid main() {}");
  const std::vector<std::uint32_t> words = script_of(amber("")).runs[0].shader.spirv;
  const auto* bytes = reinterpret_cast<const std::uint8_t*>(words.data());
  const Script script = read_script(
      folder.write("a.amber", fmt::format(R"(
    BUFFER t DATA_TYPE uint32 SIZE 3 FILE TEXT text
    BUFFER b DATA_TYPE uint8 SIZE 4 FILE BINARY binary
    SHADER compute s GLSL FILE s.comp
    SHADER compute h SPIRV-HEX
    {:#x}
    END
    PIPELINE compute p
      ATTACH s
    END
    DERIVE_PIPELINE q FROM p
      ATTACH h
    END
    RUN p 1 1 1
    RUN q 1 1 1)",
                                          fmt::join(bytes, bytes + 4 * words.size(), " "))),
      {});
  EXPECT_THAT(values_in(script.buffers[0]), ElementsAre(1, 2, 3));
  EXPECT_THAT(script.buffers[1].bytes, ElementsAre('a', 'b', 'c', 'd'));
  EXPECT_EQ(script.runs[0].shader.file, folder.path() / "s.comp");
  EXPECT_EQ(script.runs[1].shader.spirv, words);
  EXPECT_EQ(script.files.size(), 4U);
}

TEST(Amber, BindsSpecialisesAndRepeats) {
  const std::string text = amber(
      "BUFFER a DATA_TYPE uint32 SIZE 16 FILL 0\nBUFFER b DATA_TYPE uint32 SIZE 16 FILL 0\nIMAGE i "
      "FORMAT R8G8_SNORM DIM_3D WIDTH 2 HEIGHT 3 DEPTH 4",
      "SPECIALIZE 7 AS uint32 12" + bind("BUFFER a AS uniform") +
          bind("BUFFER_ARRAY a b AS storage_dynamic") +
          "OFFSET 4 8 DESCRIPTOR_OFFSET 0 16 DESCRIPTOR_RANGE -1 32" +
          bind("BUFFER i AS storage_image", 1) +
          "\nBIND BUFFER b AS push_constant\nSUBGROUP s\nFULLY_POPULATED on\nREQUIRED_SIZE 4\nEND",
      "REPEAT 2\nRUN p 3 2 1\nEXPECT a IDX 0 EQ 0\nEND\nRUN p 0 1 1",
      "layout(local_size_x_id = 7) in; // THE END\nvoid main() {}");
  for (const std::string& saved : {text, as_windows_saves(text)}) {
    const Script script = script_of(saved);
    ASSERT_EQ(script.runs.size(), 3U);
    const script::Run& run = script.runs[2];
    EXPECT_THAT(run.groups, ElementsAre(3, 2, 1));
    EXPECT_THAT(SpirvModule(run.shader.spirv).entry_points()[0].workgroup_size.value(),
                ElementsAre(12, 1, 1));
    EXPECT_TRUE(run.subgroup_size == 4 && run.requires_subgroup_size && script.sets_its_launch);
    ASSERT_EQ(run.bindings.size(), 3U);
    EXPECT_EQ(run.bindings[0].range, std::nullopt);
    EXPECT_EQ(std::tuple(run.bindings[1].element, run.bindings[1].offset, run.bindings[1].range),
              std::tuple(1U, 24U, 32U));
    EXPECT_EQ(run.push_constants, BufferId{1});
    EXPECT_THAT(script.buffers[2].image.value().size, ElementsAre(2, 3, 4));
    EXPECT_EQ(script.buffers[2].bytes.size(), 48U);
    ASSERT_EQ(script.claims.size(), 2U);
    EXPECT_EQ(script.claims[1].runs_before, 3U);
    EXPECT_EQ(script.claims[1].text, "EXPECT a IDX 0 EQ 0");
  }
}

Claim claim_of(const std::string& declarations, const std::string& expect,
               const std::string& pipeline = "") {
  return script_of(amber(declarations, pipeline, expect)).claims.at(0);
}

TEST(Amber, ExpectsValuesWithAmbersTolerances) {
  const std::string floats = "BUFFER b DATA_TYPE vec3<float> SIZE 3 FILL 0";
  const Claim plain = claim_of(floats, "EXPECT b IDX 16 EQ 1 2 3 100");
  EXPECT_EQ(plain.where, "a.amber:10");
  EXPECT_EQ(plain.slots.at(3).name, "b, byte 32");
  EXPECT_DOUBLE_EQ(plain.predicate.operands.at(3).tolerance, 1e-6);
  EXPECT_EQ(claim_of(floats, "EXPECT b IDX 0 TOLERANCE 5% EQ -200").predicate.operands[0].tolerance,
            10);
  EXPECT_EQ(
      claim_of(floats, "EXPECT b IDX 0 TOLERANCE 0.5 9 EQ 1 1").predicate.operands[1].tolerance,
      0.5);
  const Predicate less =
      claim_of("BUFFER b DATA_TYPE int8 DATA 0 END", "EXPECT b IDX 0 LT -1").predicate.operands[0];
  EXPECT_EQ(std::tuple(less.comparison, less.right.bits), std::tuple(Comparison::less, 255U));

  // The halves near 2049 are 2048, 2050 and 2052.
  const Predicate range =
      claim_of("BUFFER b DATA_TYPE float16 DATA 0 END", "EXPECT b IDX 0 TOLERANCE 2.5 EQ 2049")
          .predicate.operands[0];
  EXPECT_EQ(range.operands.at(0).right.bits, 0x67ffU);
  EXPECT_EQ(range.operands.at(1).right.bits, 0x6801U);
}

TEST(Amber, ComparesBuffersAndTexels) {
  const std::string two =
      "BUFFER a DATA_TYPE vec3<int32> SIZE 1 FILL 0\nBUFFER b DATA_TYPE vec3<int32> SIZE 1 FILL 7";
  const Claim constant = claim_of(two, "EXPECT b EQ_BUFFER a", bind("BUFFER a AS storage"));
  ASSERT_EQ(constant.slots.size(), 4U);
  EXPECT_EQ(constant.slots[0].buffer, BufferId{0});
  EXPECT_EQ(constant.predicate.operands[2].right.bits, 7U);
  EXPECT_EQ(claim_of(two, "EXPECT a EQ_BUFFER b", bind("BUFFER_ARRAY a b AS storage"))
                .predicate.operands[0]
                .right.slot,
            1U);

  const Claim texel = claim_of("IMAGE i FORMAT B8G8R8A8_UNORM WIDTH 4 HEIGHT 4",
                               "EXPECT i IDX 1 2 SIZE 1 1 EQ_RGB 10 20 30");
  ASSERT_EQ(texel.slots.size(), 3U);
  EXPECT_EQ(texel.slots[0].offset, 36U);
  EXPECT_EQ(texel.predicate.operands[0].right.bits, 30U);
  EXPECT_LT(texel.predicate.operands[0].tolerance, 1);
}

TEST(Amber, NamesWhatItDoesNotModel) {
  const std::vector<std::pair<std::string, std::string>> cases{
      {"SHADER vertex v PASSTHROUGH", "1:8: litmus does not model vertex shaders"},
      {"SHADER compute c HLSL", "1:18: litmus does not model HLSL"},
      {"PIPELINE graphics g", "1:10: litmus does not model graphics"},
      {"PIPELINE compute g\n  SHADER_OPTIMIZATION s",
       "2:3: litmus does not model SHADER_OPTIMIZATION"},
      {"SAMPLER s", "1:1: litmus does not model SAMPLER"},
      {"REPEAT 2\nCOPY a TO b", "2:1: litmus does not model COPY"},
      {"BUFFER b FORMAT R8_UINT FILE PNG a.png", "1:30: litmus does not model PNG"},
      {"BUFFER b FORMAT R8_UINT\nEXPECT b RMSE_BUFFER b",
       "2:10: litmus does not model RMSE_BUFFER"},
      {"[compute shader]", "1:1: litmus does not model VkScript"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(refusal(text, "a.amber"), StartsWith("a.amber:" + message));
}

TEST(Amber, PointsAtMistakes) {
  const std::string buffer = "BUFFER b DATA_TYPE uint32 SIZE 2 FILL 0\n";
  const std::vector<std::pair<std::string, std::string>> cases{
      {"#!amber\n", "2:1: expected a RUN"},
      {"SHADER compute s GLSL\nvoid main() {}", "1:1: this SHADER has no END"},
      {"BUFFER b DATA_TYPE uint DATA 1 END", "1:20: expected a data type"},
      {"BUFFER b DATA_TYPE uint8 DATA 256 END", "1:31: expected an 8-bit integer"},
      {"BUFFER b DATA_TYPE vec2<int8> DATA 1 END", "1:36: expected 2 values for each element"},
      {"BUFFER b DATA_TYPE double SIZE 4000000000 FILL 0", "1:8: expected at most 64 MiB"},
      {buffer + buffer, "2:8: there is already a BUFFER named 'b'"},
      {buffer + "EXPECT c IDX 0 EQ 0", "2:8: expected the name of a BUFFER declared above"},
      {buffer + "EXPECT b IDX 1 EQ 0", "2:14: IDX counts bytes"},
      {buffer + "EXPECT b IDX 4 EQ 0 0", "2:21: this value would lie at byte 8"},
      {"BUFFER b DATA_TYPE uint8 SIZE 1000000 FILL 0\nEXPECT b EQ_BUFFER b",
       "2:1: expected at most 262144 values"},
      {amber("", "", "REPEAT 4000000000\nRUN p 1 1 1\nEND"), "10:1: expected at most 1024 runs"},
      {amber("", "ENTRY_POINT f"),
       "7:8: expected a GLCompute entry point named 'f', found GLCompute 'main'"}};
  for (const auto& [text, message] : cases)
    EXPECT_THAT(refusal(text, "a.amber"), StartsWith("a.amber:" + message));
}

TEST(Amber, ChecksTheShaderAgainstItsPipeline) {
  const auto with = [](const std::string& pipeline, const LaunchOptions& options = {}) {
    return refusal(amber("BUFFER b DATA_TYPE uint32 SIZE 2 FILL 0", pipeline, "",
                         "layout(binding = 0) buffer B { uint x; }; void main() { x = N; }"),
                   "a.amber", options);
  };
  const LaunchOptions defined{.subgroup_size = 8, .defines = {"N=1"}};
  EXPECT_EQ(with(bind("BUFFER b AS storage"), defined), "accepted");
  EXPECT_THAT(with("", defined),
              HasSubstr("uses 'B', but nothing is bound at DESCRIPTOR_SET 0 BINDING 0"));
  EXPECT_THAT(with(bind("BUFFER b AS uniform"), defined),
              HasSubstr("must be bound AS storage, not uniform"));
  EXPECT_THAT(with(bind("BUFFER b AS storage") + "DESCRIPTOR_RANGE 12"),
              HasSubstr("outside the 8 bytes"));
  EXPECT_THAT(with("", {.groups = "1"}), StartsWith("--groups does not apply to a.amber"));
}

}  // namespace
}  // namespace litmus::script
