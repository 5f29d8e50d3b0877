// These keep clear of shaderc and of the file system.
#include <algorithm>

#include "compiler/spirv/source.h"
#include "harness/script/read/amber/amber.h"
#include "harness/script/read/bare_shader.h"
#include "harness/script/read/load_shader.h"
#include "litmus/format/format.h"
#include "litmus/limits.h"
#include "tests/fuzz/targets/target.h"

namespace litmus::fuzz {
namespace {

const script::Buffer& buffer_in(const std::vector<script::Buffer>& buffers, script::BufferId id) {
  require(static_cast<std::size_t>(id) < buffers.size(), "there is no such buffer");
  return buffers[static_cast<std::size_t>(id)];
}

void check_terms(const script::Predicate& predicate, std::size_t slots) {
  for (const script::Predicate::Term& term : {predicate.left, predicate.right}) {
    require(!term.slot || *term.slot < slots, "a claim names a slot that it lacks");
  }
  for (const script::Predicate& each : predicate.operands) check_terms(each, slots);
}

void check_claim(const script::Claim& claim, const std::vector<script::Buffer>& buffers) {
  for (const script::Slot& slot : claim.slots) {
    require(slot.offset + slot.type.bits / 8 <= buffer_in(buffers, slot.buffer).bytes.size(),
            "a claim reads past its buffer");
  }
  check_terms(claim.predicate, claim.slots.size());
}

Input read_amber(std::string_view input) {
  const script::FileReader read_file = [](const std::string& path) {
    return path == "values.txt" ? std::optional<std::string>("1 2 # 3\n4 5") : std::nullopt;
  };
  try {
    const script::SourceText source("fuzz.amber", input);
    const script::amber::Recipe recipe = script::amber::parse_recipe(source, read_file);
    for (const script::Claim& claim : recipe.claims) {
      require(claim.runs_before <= recipe.dispatches.size(),
              "a claim follows a run that is not there");
      check_claim(claim, recipe.buffers);
    }
    for (const script::amber::Pipeline& pipeline : recipe.pipelines) {
      for (const auto& [at, binding] : pipeline.bindings) {
        require(binding.offset + binding.range.value_or(1) <=
                    buffer_in(recipe.buffers, binding.buffer).bytes.size(),
                "a binding lies outside its buffer");
      }
    }
  } catch (const ParseError&) {
    return Input::refused;
  }
  return Input::accepted;
}

std::vector<std::string> amber_seeds() {
  return {R"(#!amber
DEVICE_FEATURE shaderInt64
SET ENGINE_DATA fence_timeout_ms 100
SHADER compute s GLSL TARGET_ENV spv1.3
void main() {}
END
STRUCT pair STRIDE 48
  vec3<float> a
  uint16 b
  mat2x2<float> c OFFSET 16
END
BUFFER a DATA_TYPE pair STD430 DATA 1 2 3 4 5 6 7 8.5 END
BUFFER b DATA_TYPE float16[] STD140 SIZE 8 SERIES_FROM -1 INC_BY 0.25
BUFFER c DATA_TYPE int64 SIZE 4 FILE TEXT values.txt
BUFFER d DATA_TYPE int64 SIZE 4 FILL 0x10
PIPELINE compute p
  ATTACH s ENTRY_POINT main SPECIALIZE 1 AS float 2.5
  BIND BUFFER_ARRAY a b AS storage_dynamic DESCRIPTOR_SET 0 BINDING 1 OFFSET 0 8 \
    DESCRIPTOR_OFFSET 4 4 DESCRIPTOR_RANGE 16 -1
  BIND BUFFER c AS push_constant
  SUBGROUP s
    REQUIRED_SIZE 8
  END
END
REPEAT 2
  RUN p 2 1 1
  EXPECT b IDX 8 TOLERANCE 1% EQ 0.1 NaN
END
EXPECT a IDX 0 LE 1 2 3 4
EXPECT c EQ_BUFFER d
)",
          R"(VIRTUAL_FILE "a b"
OpCapability Shader
END
SHADER multi s SPIRV-ASM VIRTUAL_FILE "a b"
IMAGE i FORMAT R8G8B8A8_UNORM DIM_2D WIDTH 4 HEIGHT 2 FILL 255
BUFFER t DATA_TYPE vec2<int32> WIDTH 2 HEIGHT 2
PIPELINE compute p
  ATTACH s TYPE compute ENTRY_POINT f
  BIND BUFFER i AS storage_image DESCRIPTOR_SET 1 BINDING 0
END
DERIVE_PIPELINE q FROM p
  BIND BUFFER t AS uniform_texel_buffer DESCRIPTOR_SET 1 BINDING 0
END
RUN TIMED_EXECUTION q 1 2 3
EXPECT i IDX 1 0 SIZE 2 2 EQ_RGBA 255 0 0 255 TOLERANCE 0.1
)"};
}

// What the comments and the options are applied to.
const script::Shader& fixed_shader() {
  static const script::Shader shader = [] {
    const script::SourceText source("fuzz.spvasm", R"(
      OpCapability Shader
      OpCapability Int16
      OpCapability Float64
      OpMemoryModel Logical GLSL450
      OpEntryPoint GLCompute %main "main" %out %push %local
      OpExecutionMode %main LocalSize 2 1 1
      OpDecorate %n SpecId 0
      OpDecorate %flag SpecId 1
      OpDecorate %out DescriptorSet 0
      OpDecorate %out Binding 0
      OpDecorate %Out Block
      OpDecorate %Push Block
      OpDecorate %rows ArrayStride 16
      OpMemberDecorate %Out 0 Offset 0
      OpMemberDecorate %Out 1 Offset 8
      OpMemberDecorate %Out 2 Offset 16
      OpMemberDecorate %Push 0 Offset 0
      %void = OpTypeVoid
      %bool = OpTypeBool
      %short = OpTypeInt 16 1
      %uint = OpTypeInt 32 0
      %double = OpTypeFloat 64
      %row = OpTypeVector %uint 3
      %rows = OpTypeRuntimeArray %row
      %n = OpSpecConstant %uint 1
      %flag = OpSpecConstantFalse %bool
      %array = OpTypeArray %uint %n
      %Out = OpTypeStruct %short %double %rows
      %Push = OpTypeStruct %row
      %to_out = OpTypePointer StorageBuffer %Out
      %to_push = OpTypePointer PushConstant %Push
      %to_local = OpTypePointer Workgroup %array
      %out = OpVariable %to_out StorageBuffer
      %push = OpVariable %to_push PushConstant
      %local = OpVariable %to_local Workgroup
      %function = OpTypeFunction %void
      %main = OpFunction %void None %function
      %entry = OpLabel
      OpReturn
      OpFunctionEnd)");
    return script::load_assembly(source, source.text());
  }();
  return shader;
}

template <typename Launcher>
Input launch_fixed_shader(const Launcher& launch) {
  try {
    const script::Script result = launch();
    for (const script::Claim& claim : result.claims) check_claim(claim, result.buffers);
    if (result.filter) check_claim(*result.filter, result.buffers);
    const script::Shader& shader = result.runs.at(0).shader;
    require(!compiler::find_invalid(shader.spirv, {.is_lenient = true}),
            "the module is no longer valid");
  } catch (const ParseError&) {
    return Input::refused;
  } catch (const LimitExceeded&) {
    return Input::refused;
  }
  return Input::accepted;
}

Input read_comments(std::string_view input) {
  return launch_fixed_shader([&] {
    const script::SourceText source("fuzz.spvasm", input);
    const script::CommentedShader commented(source, fixed_shader());
    return script::launch_shader(fixed_shader(), {}, &commented);
  });
}

std::vector<std::string> comments_seeds() {
  return {R"(; @Input: %out = {-1, 2.5, {{1, 2, 3}, {4, 5, 0x6}}}, %n=2
; @Input: %local = {7, 0}, %push = {{0, 1, 2}}, %flag = 1
; @Filter: not %out[0] >= 1
; @Output: forall (%out[2][1][0] == 4 and (%out[1] < 3 or %out[2][0][1] != %push[0][2]))
; @Config: 3, 2, 2)",
          "; @Output: not exists (%out[2][40][1] <= -1 or 1 > 2)\n; @Output: exists %out[0] == 0,"};
}

// An option on each line, by its first letter.
Input read_options(std::string_view input) {
  script::LaunchOptions options;
  while (!input.empty()) {
    const std::string_view line = input.substr(0, input.find('\n'));
    input.remove_prefix(std::min(line.size() + 1, input.size()));
    if (line.empty()) continue;
    const std::string value(line.substr(1));
    if (line[0] == 'g') options.groups = value;
    if (line[0] == 'n') options.subgroup_size = script::parse_word(value);
    if (line[0] == 'b') options.buffers.push_back(value);
    if (line[0] == 's') options.specs.push_back(value);
    if (line[0] == 'p') options.push = value;
    if (line[0] == 'D') options.defines.push_back(value);
  }
  return launch_fixed_shader([&] {
    return script::launch_shader(fixed_shader(), script::parse_launch(options), nullptr);
  });
}

std::vector<std::string> options_seeds() {
  return {"g4,2,1\nn16\nb0:0=-1,0,2.5e3,0x10,7\ns0=64\ns1=true\np1, 2,3\nDN=4", "g3\nb0=1"};
}

}  // namespace

Target amber_target() { return {"amber", read_amber, amber_seeds}; }
Target comments_target() { return {"comments", read_comments, comments_seeds}; }
Target options_target() { return {"options", read_options, options_seeds}; }

}  // namespace litmus::fuzz
