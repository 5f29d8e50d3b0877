#include <bit>
#include <cmath>

#include "harness/script/module/spirv_module.h"
#include "harness/script/read/number.h"
#include "tests/harness/script/read/reading.h"

namespace litmus::script {
namespace {

std::string glsl(const std::string& declarations, const std::string& body = "") {
  return "#version 450\n#extension GL_EXT_buffer_reference : require\n"
         "#extension GL_EXT_shader_explicit_arithmetic_types : require\n" +
         declarations + "\nvoid main() {" + body + "}";
}

Script launched(const std::string& declarations, const LaunchOptions& options = {},
                const std::string& body = "") {
  return parse_script(glsl(declarations, body), "a.comp", options);
}

std::uint32_t bits(float value) { return std::bit_cast<std::uint32_t>(value); }

TEST(Numbers, FitTheirTypeAsSignedOrUnsigned) {
  const auto as = [](std::string_view text, std::uint8_t width) {
    return bits_of(*parse_number(text), {.bits = width});
  };
  EXPECT_EQ(as("255", 8), 255U);
  EXPECT_EQ(as("-128", 8), 128U);
  EXPECT_EQ(as("2.0", 8), 2U);
  EXPECT_EQ(as("18446744073709551615", 64), ~std::uint64_t{0});
  for (const char* text : {"256", "-129", "1.5", "nan", "inf"}) EXPECT_FALSE(as(text, 8)) << text;
  EXPECT_FALSE(as("18446744073709551616", 64));
  for (const char* text : {"", "-", "--1", "0x", "1x", "0x-1", "1 "})
    EXPECT_FALSE(parse_number(text)) << text;
}

TEST(Numbers, GiveEveryHalfItsBits) {
  for (std::uint32_t half = 0; half < 0x7c00; ++half) {
    const int exponent = static_cast<int>(half >> 10);
    const double value =
        std::ldexp((half & 0x3ff) + (exponent != 0 ? 1024 : 0), std::max(exponent, 1) - 25);
    ASSERT_EQ(float_bits(-value, {ScalarType::Kind::floating, 16}), half | 0x8000);
  }
  EXPECT_EQ(float_bits(1e9, {ScalarType::Kind::floating, 16}), 0x7c00U);
  EXPECT_EQ(round_to_half(2049, Rounding::up), 2050);
  EXPECT_EQ(round_to_half(-2049, Rounding::to_zero), -2048);
  EXPECT_EQ(round_to_half(1e9, Rounding::down), 65504);
}

TEST(Launch, GivesEveryDescriptorAGrowingBuffer) {
  const Script script = launched(R"(
    layout(binding = 0) uniform U { vec4 u; };
    layout(set = 1, binding = 2) buffer B { uint b[]; } many[2];
    layout(push_constant) uniform P { uint p; };)");
  const script::Run& run = script.runs.at(0);
  EXPECT_THAT(run.groups, ElementsAre(2, 1, 1));
  EXPECT_EQ(run.subgroup_size, 32U);
  EXPECT_FALSE(run.requires_subgroup_size || script.sets_its_launch);
  ASSERT_EQ(run.bindings.size(), 3U);
  EXPECT_EQ(run.bindings[0].kind, Binding::Kind::uniform);
  EXPECT_EQ(std::tie(run.bindings[2].set, run.bindings[2].binding, run.bindings[2].element),
            std::tuple(1U, 2U, 1U));
  EXPECT_EQ(script.buffers.at(2).name, "many[1]");
  EXPECT_EQ(run.push_constants, BufferId{3});
  EXPECT_TRUE(std::ranges::all_of(script.buffers, &Buffer::grows));
}

TEST(Launch, CoversTheInvocationsWithAnImageOfItsFormat) {
  const Script script = launched(R"(layout(local_size_x = 32) in;
    layout(binding = 0, rg16_snorm) uniform image2D a;
    layout(binding = 1, r32ui) uniform uimageBuffer b;)",
                                 {.groups = "4,2"});
  const ImageShape& shape = script.buffers.at(0).image.value();
  EXPECT_THAT(shape.size, ElementsAre(128, 64, 1));
  EXPECT_EQ(shape.component, (ScalarType{ScalarType::Kind::signed_integer, 16}));
  EXPECT_TRUE(shape.is_normalised);
  EXPECT_EQ(script.buffers[0].bytes.size(), 128U * 64 * 4);
  EXPECT_EQ(script.runs[0].bindings[1].kind, Binding::Kind::storage_texel);
  EXPECT_THAT(script.assumptions, ElementsAre("a has 128 x 64 texels", "b has 1024 texels"));
  EXPECT_THAT(refusal(glsl("layout(binding = 0, r32f) uniform image2D a;"), "a.comp",
                      {.groups = "9000,9000"}),
              HasSubstr("lower --groups"));
}

TEST(Launch, ReadsValuesByTheDeclaredTypes) {
  const Script script = launched(
      "layout(binding = 0) buffer B { float f; int i; double d; uint16_t h[2]; vec3 v[]; };",
      {.buffers = {"0=1, -2, 2, 3,4, 5,6,7, 8,0x40000000,1.5,9"}});
  EXPECT_THAT(values_in(script.buffers[0]), ElementsAre(bits(1), -2, 0, 0x40000000, 0x40003, 5, 6,
                                                        7, bits(8), bits(2), bits(1.5), 9));
  EXPECT_TRUE(script.buffers[0].grows);
}

TEST(Launch, LetsTheValuesDecideALengthThatTheShaderAsksFor) {
  const std::string block = "layout(binding = 0) buffer B { uint n; uvec2 v[]; };";
  const Script given = launched(block, {.buffers = {"0=0,0,1,2,3"}}, "n = v.length();");
  EXPECT_THAT(values_in(given.buffers[0]), ElementsAre(0, 0, 1, 2, 3, 0));
  EXPECT_FALSE(given.buffers[0].grows);
  EXPECT_THAT(launched(block, {}, "n = v.length();").assumptions,
              ElementsAre("v has an element for each invocation"));
}

TEST(Launch, GivesEachAddressABufferAndEndsLists) {
  const Script script = launched(R"(
    layout(buffer_reference) buffer Node;
    layout(buffer_reference) buffer Data { float v[]; };
    layout(buffer_reference) buffer Node { Node next; Data data; };
    layout(push_constant) uniform P { Node head; uint count; } p;)",
                                 {.push = "7"});
  ASSERT_EQ(script.buffers.size(), 3U);
  EXPECT_THAT(values_in(script.buffers[0]), ElementsAre(0, 0, 7));
  ASSERT_EQ(script.buffers[1].pointers.size(), 1U);
  EXPECT_EQ(script.buffers[1].pointers[0].offset, 8U);
  EXPECT_EQ(script.buffers[1].pointers[0].target, BufferId{2});
  EXPECT_EQ(script.buffers[2].name, "p.head.data");
}

TEST(Launch, RewritesTheDefaultsOfConstants) {
  const Script script = launched(R"(layout(local_size_x_id = 0) in;
    layout(constant_id = 1) const float f = 0;
    layout(constant_id = 2) const bool b = false;
    layout(constant_id = 3) const int64_t w = 0;)",
                                 {.specs = {"0=48", "1=2", "2=true", "3=-1"}});
  const SpirvModule module(script.runs[0].shader.spirv);
  EXPECT_THAT(module.entry_points()[0].workgroup_size.value(), ElementsAre(48, 1, 1));
  std::map<std::string, std::uint64_t> values;
  for (const Inst& in : module.instructions()) {
    if (in.opcode() != spv::Op::OpName || module.constant(in.id(0)) == nullptr) continue;
    values[in.text(1)] = module.constant(in.id(0))->scalars[0].bits;
  }
  EXPECT_EQ(values["f"], bits(2));
  EXPECT_EQ(values["b"], 1U);
  EXPECT_EQ(values["w"], ~std::uint64_t{0});
}

TEST(Launch, SizesOnlyAWorkgroupArrayThatIsLeftToTheHost) {
  const std::string array = "layout(constant_id = 5) const int n = 1; shared uint a[n];";
  EXPECT_THAT(launched(array, {}, "a[0] = 1;").assumptions,
              ElementsAre("a has 1024 elements (--spec 5=N)"));
  EXPECT_THAT(launched(array, {.specs = {"5=1"}}, "a[0] = 1;").assumptions, IsEmpty());
  EXPECT_THAT(launched(array, {}, "a[0] = n;").assumptions, IsEmpty());
  EXPECT_THAT(refusal(glsl(array), "a.comp", {.specs = {"5=-1"}}), HasSubstr("negative length"));
}

TEST(Launch, NamesTheOptionAtFault) {
  const auto with = [](const LaunchOptions& options) {
    return refusal(glsl("layout(binding = 3) buffer B { uint b; }; layout(push_constant) uniform P "
                        "{ uint p; };"),
                   "a.comp", options);
  };
  EXPECT_EQ(with({.buffers = {"1=0"}}), "--buffer 1=0: the shader has no such binding, only 0:3");
  EXPECT_EQ(with({.buffers = {"3=1.5"}}),
            "--buffer 3=1.5: the shader takes a 32-bit integer where 1.5 is given");
  EXPECT_THAT(with({.buffers = {"3=1,,2"}}), StartsWith("--buffer 3=1,,2: expected a number"));
  EXPECT_THAT(with({.buffers = {"3=1", "0:3=2"}}), HasSubstr("given twice"));
  EXPECT_EQ(with({.specs = {"0=1"}}), "--spec 0=1: the shader has no specialisation constants");
  EXPECT_THAT(with({.push = "1,2"}), StartsWith("--push 1,2: there are more values"));
  EXPECT_THAT(with({.subgroup_size = 24}), StartsWith("--subgroup-size 24: expected a power"));
  EXPECT_THAT(with({.defines = {"=1"}}), StartsWith("-D =1: expected"));
  for (const char* groups : {"0", "1,2,3,4", "-1", "2x2", "65536,65536"}) {
    EXPECT_THAT(with({.groups = groups}), StartsWith("--groups ")) << groups;
  }
}

TEST(Launch, IsReplayedByItsArguments) {
  EXPECT_THAT(
      (LaunchOptions{.groups = "2,2", .subgroup_size = 8, .buffers = {"0=1"}, .defines = {"A"}}
           .as_arguments()),
      ElementsAre("--groups", "2,2", "--subgroup-size", "8", "--buffer", "0=1", "-D", "A"));
}

}  // namespace
}  // namespace litmus::script
