#include "harness/script/run/subgroups.h"

#include <fmt/core.h>

#include <spirv-tools/libspirv.hpp>

namespace litmus::script {
namespace {

// Writes its subgroup's number and its place in that, at its local index.
constexpr const char* census_shader = R"(
  OpCapability Shader
  OpCapability GroupNonUniform
  OpMemoryModel Logical GLSL450
  OpEntryPoint GLCompute %main "main" %index %subgroup %lane
  OpExecutionMode %main LocalSize {} {} {}
  OpDecorate %index BuiltIn LocalInvocationIndex
  OpDecorate %subgroup BuiltIn SubgroupId
  OpDecorate %lane BuiltIn SubgroupLocalInvocationId
  OpDecorate %places DescriptorSet 0
  OpDecorate %places Binding 0
  OpDecorate %block Block
  OpMemberDecorate %block 0 Offset 0
  OpDecorate %pairs ArrayStride 8
  %void = OpTypeVoid
  %function = OpTypeFunction %void
  %uint = OpTypeInt 32 0
  %pair = OpTypeVector %uint 2
  %pairs = OpTypeRuntimeArray %pair
  %block = OpTypeStruct %pairs
  %to_block = OpTypePointer StorageBuffer %block
  %to_pair = OpTypePointer StorageBuffer %pair
  %to_input = OpTypePointer Input %uint
  %zero = OpConstant %uint 0
  %places = OpVariable %to_block StorageBuffer
  %index = OpVariable %to_input Input
  %subgroup = OpVariable %to_input Input
  %lane = OpVariable %to_input Input
  %main = OpFunction %void None %function
  %entry = OpLabel
  %i = OpLoad %uint %index
  %s = OpLoad %uint %subgroup
  %l = OpLoad %uint %lane
  %both = OpCompositeConstruct %pair %s %l
  %place = OpAccessChain %to_pair %places %zero %i
  OpStore %place %both
  OpReturn
  OpFunctionEnd)";

}  // namespace

std::uint32_t own_subgroup_size(const harness::Target& target) {
  const std::optional<harness::Frame> frame = target.executor->frame();
  return frame ? frame->capacity.subgroup_size : target.subgroup_size;
}

std::optional<Finding> check_subgroup_layout(const harness::Target& target,
                                             const generators::Dispatch& dispatch) {
  if (!target.executor->frame()) return std::nullopt;
  const auto [x, y, z] = dispatch.workgroup_size;
  const std::uint32_t size = dispatch.subgroup_size;
  harness::Module census{{.workgroup_size = dispatch.workgroup_size,
                          .subgroup_size = size,
                          .memories = {{std::vector<std::uint32_t>(2 * x * y * z, ~0U)}},
                          .bindings = {{}}}};
  census.share_of_time = 0;
  spvtools::SpirvTools(SPV_ENV_VULKAN_1_1)
      .Assemble(fmt::format(census_shader, x, y, z), &census.dispatch.spirv);
  State in_order;
  for (std::uint32_t i = 0; i < x * y * z; ++i) {
    in_order.insert(in_order.end(), {static_cast<Value>(i / size), static_cast<Value>(i % size)});
    census.dispatch.probes.insert(census.dispatch.probes.end(), {{{}, 2 * i}, {{}, 2 * i + 1}});
  }
  const Result<harness::Compiled> compiled =
      target.compiler ? target.compiler->compile(census.dispatch, harness::Stages::checkpoints)
                      : harness::Compiled{};
  const Result<harness::Observation> seen =
      compiled.and_then([&](const auto& code) { return target.executor->execute(census, code); });
  if (!seen) return seen.error();
  if (seen->histogram.size() == 1 && seen->histogram.contains(in_order)) return std::nullopt;
  return unsupported(Finding::Stage::execute,
                     fmt::format("the device does not fill subgroups of {} in the order of the "
                                 "local indices of a {} x {} x {} workgroup, as the model does",
                                 size, x, y, z))
      .value();
}

}  // namespace litmus::script
