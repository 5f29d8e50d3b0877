#include "tests/harness/script/lower/explored.h"

#include <fmt/core.h>

#include <spirv-tools/optimizer.hpp>

namespace litmus::script::testing {
namespace {

Script optimised(Script script) {
  for (Run& run : script.runs) {
    spvtools::Optimizer optimiser(SPV_ENV_UNIVERSAL_1_6);
    optimiser.RegisterPerformancePasses();
    const Words given = run.shader.spirv;
    EXPECT_TRUE(optimiser.Run(given.data(), given.size(), &run.shader.spirv));
    run.shader.lines.clear();
  }
  return script;
}

}  // namespace

Script glsl(const std::string& text, unsigned invocations, LaunchOptions options) {
  std::string source = "#version 460\n";
  for (const char* extension :
       {"KHR_shader_subgroup_arithmetic", "KHR_shader_subgroup_ballot",
        "KHR_shader_subgroup_clustered", "KHR_memory_scope_semantics",
        "EXT_shader_explicit_arithmetic_types", "EXT_buffer_reference2",
        "EXT_buffer_reference_uvec2", "EXT_null_initializer", "EXT_shared_memory_block"}) {
    source += fmt::format("#extension GL_{} : enable\n", extension);
  }
  source += fmt::format(
      "layout(local_size_x = {}) in;\nlayout(binding = 0) buffer Out {{ uint o[]; }};\n"
      "#define id gl_LocalInvocationIndex\n#line 1\n{}\n",
      invocations, text);
  if (options.groups.empty()) options.groups = "1";
  return parse_script(source, "t.comp", options);
}

Script assembled(const Assembly& parts) {
  std::string constants;
  std::string pointers;
  for (int i = 0; i < 10; ++i) constants += fmt::format("%c{0} = OpConstant %uint {0}\n", i);
  for (int i = 0; i < 4; ++i) {
    pointers += fmt::format("%o{0} = OpAccessChain %to_uint %out %c0 %c{0}\n", i);
  }
  return parse_script(
      fmt::format(R"(; Version: 1.3
OpCapability Shader
{}
OpMemoryModel Logical GLSL450
OpEntryPoint GLCompute %main "main" {}
OpExecutionMode %main LocalSize {} 1 1
OpDecorate %uints ArrayStride 4
OpDecorate %Out Block
OpMemberDecorate %Out 0 Offset 0
OpDecorate %out DescriptorSet 0
OpDecorate %out Binding 0
{}
%void = OpTypeVoid
%signature = OpTypeFunction %void
%bool = OpTypeBool
%uint = OpTypeInt 32 0
%uints = OpTypeRuntimeArray %uint
%Out = OpTypeStruct %uints
%to_Out = OpTypePointer StorageBuffer %Out
%to_uint = OpTypePointer StorageBuffer %uint
%out = OpVariable %to_Out StorageBuffer
{}{}
%main = OpFunction %void None %signature
%entry = OpLabel
{}{}
OpReturn
OpFunctionEnd
)",
                  parts.header, parts.interface, parts.invocations, parts.decorations, constants,
                  parts.declarations, pointers, parts.body),
      "t.spvasm", {.groups = "1"});
}

Explored::Explored(Script its_script) : script(std::move(its_script)) {
  Result<Lowered> result = lower_script(script);
  if (!result) throw std::runtime_error(result.error().what);
  lowered = std::move(*result);
  outcomes = operational::explore(lowered.workload);
}

std::vector<operational::Scalar> Explored::values(std::size_t word, std::uint32_t binding) const {
  for (const Binding& each : script.runs.back().bindings) {
    if (each.binding != binding) continue;
    return outcomes.endings.back().at(index(each.buffer)).values({4 * word, 4});
  }
  throw std::runtime_error("no such binding");
}

Words Explored::words(std::size_t count, std::uint32_t binding) const {
  Words all;
  EXPECT_EQ(fault(), "");
  for (std::size_t word = 0; word < count && !outcomes.has_fault(); ++word) {
    const std::vector<operational::Scalar> possible = values(word, binding);
    EXPECT_TRUE(possible.size() == 1 && possible[0].is_exact()) << "word " << word;
    all.push_back(possible.at(0).bits);
  }
  return all;
}

std::string Explored::fault() const {
  if (const auto& stray = outcomes.stray) {
    const operational::StepId step = stray->access.site.step;
    if (lowered.workload.dispatches[0].code.steps[step].kind == operational::Step::Kind::check) {
      return fmt::format("index {} of {}", stray->index, names().indexed_at(step));
    }
    return "stray " + names().variable_at(stray->access.address);
  }
  if (outcomes.race) return "race on " + names().variable_at(outcomes.race->first.address);
  if (outcomes.divergence) return "divergence";
  if (outcomes.unreachable) return "unreachable";
  if (!outcomes.hang.empty()) return "hang";
  if (outcomes.unwritten)
    return "unwritten " + names().variable_at(outcomes.unwritten->read.address);
  return "";
}

Words results(const Script& script, std::size_t count, std::uint32_t binding) {
  Words words = Explored(script).words(count, binding);
  EXPECT_EQ(Explored(optimised(script)).words(count, binding), words) << "once optimised";
  return words;
}

std::string fault(const Script& script) {
  std::string found = Explored(script).fault();
  EXPECT_EQ(Explored(optimised(script)).fault(), found) << "once optimised";
  return found;
}

std::string refusal(const Script& script) {
  const Result<Lowered> result = lower_script(script);
  if (result) return "";
  EXPECT_EQ(result.error().kind, Finding::Kind::unsupported);
  return result.error().what;
}

}  // namespace litmus::script::testing
