#include "harness/vulkan/compile.h"

#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

#include "harness/vulkan/descriptors.h"
#include "harness/vulkan/draws.h"
#include "harness/vulkan/module.h"

namespace litmus::vulkan {
namespace {

constexpr const char* vertex_shader_text = R"(
    OpCapability Shader
    OpMemoryModel Logical GLSL450
    OpEntryPoint Vertex %main "main" %corner %position
    OpDecorate %corner Location 0
    OpDecorate %position BuiltIn Position
    %void = OpTypeVoid
    %function = OpTypeFunction %void
    %float = OpTypeFloat 32
    %vec4 = OpTypeVector %float 4
    %input = OpTypePointer Input %vec4
    %output = OpTypePointer Output %vec4
    %corner = OpVariable %input Input
    %position = OpVariable %output Output
    %main = OpFunction %void None %function
    %entry = OpLabel
    %value = OpLoad %vec4 %corner
    OpStore %position %value
    OpReturn
    OpFunctionEnd
)";

const std::vector<std::uint32_t>& vertex_shader() {
  static const std::vector<std::uint32_t> assembled = [] {
    std::vector<std::uint32_t> words;
    if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Assemble(vertex_shader_text, &words)) {
      throw std::logic_error("the vertex shader does not assemble");
    }
    return words;
  }();
  return assembled;
}

struct PipelineMaker {
  VkPipelineLayout make_layout() const {
    const VkPushConstantRange range{
        vulkan_names(dispatch.stage).shader, 0,
        static_cast<std::uint32_t>(dispatch.push_constants.words.size() * sizeof(std::uint32_t))};
    return owner.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, "lay out the pipeline",
                      {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                       .setLayoutCount = static_cast<std::uint32_t>(made.set_layouts.size()),
                       .pSetLayouts = made.set_layouts.data(),
                       .pushConstantRangeCount = range.size != 0 ? 1U : 0U,
                       .pPushConstantRanges = &range});
  }

  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind,
                                        const std::vector<std::uint32_t>& spirv,
                                        const char* entry_point) const {
    VkShaderModule module =
        owner.make(vkCreateShaderModule, vkDestroyShaderModule, "load the shader",
                   {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                    .codeSize = spirv.size() * sizeof(std::uint32_t),
                    .pCode = spirv.data()});
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = module,
            .pName = entry_point};
  }

  void make_pipeline(const auto& create, const auto& info) {
    check(create(context.device, VK_NULL_HANDLE, 1, &info, nullptr, &made.pipeline),
          "compile the shader");
    owner.adopt(made.pipeline, vkDestroyPipeline);
  }

  void make_compute(VkPipelineShaderStageCreateInfo shader, const ModuleHead& head);
  void make_graphics(const VkPipelineShaderStageCreateInfo& shader);

  const Context& context;
  Objects& owner;
  const generators::Dispatch& dispatch;
  VkPipelineCreateFlags flags;
  CompiledShader made;
};

// A driver may otherwise run subgroups with fewer lanes than it reports, which leaves threads
// unrun. From SPIR-V 1.6 on the size may vary unless one is required, and the flag then asks for a
// larger multiple.
void PipelineMaker::make_compute(VkPipelineShaderStageCreateInfo shader, const ModuleHead& head) {
  const DeviceInfo& device = context.info;
  const std::uint32_t size =
      dispatch.subgroup_size != 0 ? dispatch.subgroup_size : device.subgroup_size;
  const VkPipelineShaderStageRequiredSubgroupSizeCreateInfo required{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
      .requiredSubgroupSize = size};
  if (dispatch.subgroup_size != 0 && device.can_require(size) &&
      dispatch.workgroup_size.count() <= std::uint64_t{size} * device.limits.subgroups) {
    shader.pNext = &required;
  }
  if (device.features.has("computeFullSubgroups") && dispatch.workgroup_size.x % size == 0 &&
      (head.minor_version < 6 || shader.pNext != nullptr)) {
    shader.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
  }
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .flags = flags,
                                         .stage = shader,
                                         .layout = made.layout};
  make_pipeline(vkCreateComputePipelines, info);
}

// A vertex shader alone has no inputs, and nothing follows it.
void PipelineMaker::make_graphics(const VkPipelineShaderStageCreateInfo& shader) {
  const bool rasterises = dispatch.stage == ShaderStage::fragment;
  std::vector stages{shader};
  if (rasterises)
    stages.insert(stages.begin(), stage(VK_SHADER_STAGE_VERTEX_BIT, vertex_shader(), "main"));
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS};
  made.pass = owner.make(vkCreateRenderPass, vkDestroyRenderPass, "make a render pass",
                         {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                          .subpassCount = 1,
                          .pSubpasses = &subpass});
  const VkRect2D frame = frame_of(dispatch);
  const VkVertexInputBindingDescription binding{.stride = sizeof(Point)};
  const VkVertexInputAttributeDescription attribute{.format = VK_FORMAT_R32G32_SFLOAT};
  const VkPipelineVertexInputStateCreateInfo input{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
      .vertexBindingDescriptionCount = rasterises ? 1U : 0U,
      .pVertexBindingDescriptions = &binding,
      .vertexAttributeDescriptionCount = rasterises ? 1U : 0U,
      .pVertexAttributeDescriptions = &attribute};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
      .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{
      .width = static_cast<float>(frame.extent.width), .height = viewport_height, .maxDepth = 1};
  const VkPipelineViewportStateCreateInfo viewports{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
      .viewportCount = 1,
      .pViewports = &viewport,
      .scissorCount = 1,
      .pScissors = &frame};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
      .rasterizerDiscardEnable = !rasterises,
      .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
      .sampleShadingEnable = rasterises && dispatch.sample_shading,
      .minSampleShading = 1};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .flags = flags,
                                          .stageCount = static_cast<std::uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .layout = made.layout,
                                          .renderPass = made.pass};
  make_pipeline(vkCreateGraphicsPipelines, info);
}

}  // namespace

CompiledShader compile(const Context& context, Objects& owner, const generators::Dispatch& dispatch,
                       VkPipelineCreateFlags flags) {
  PipelineMaker maker{context, owner, dispatch, flags, {make_set_layouts(owner, dispatch)}};
  maker.made.layout = maker.make_layout();
  const ModuleHead head = read_head(dispatch.spirv);
  const std::string& name = dispatch.entry_point.empty() ? head.entry_point : dispatch.entry_point;
  const auto shader =
      maker.stage(vulkan_names(dispatch.stage).shader, dispatch.spirv, name.c_str());
  if (dispatch.stage == ShaderStage::compute) {
    maker.make_compute(shader, head);
  } else {
    maker.make_graphics(shader);
  }
  return std::move(maker.made);
}

}  // namespace litmus::vulkan
