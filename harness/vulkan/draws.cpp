#include "harness/vulkan/draws.h"

#include <array>
#include <cstring>
#include <span>
#include <spirv-tools/libspirv.hpp>
#include <stdexcept>

namespace litmus::vulkan {
namespace {

// The frame is two pixels high. The viewport is taller, so that no triangle is clipped: clipping
// would split it, and its quad with it.
constexpr float viewport_height = 32;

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

struct Point {
  float x = 0;
  float y = 0;
};

using Triangle = std::array<Point, 3>;

// In pixels from the quad's corner. It holds the centres of the covered pixels and no other, and
// is one primitive, since pixels of two would be shaded as two quads.
Triangle triangle_over(std::uint8_t coverage) {
  std::vector<Point> centres;
  for (int lane = 0; lane < 4; ++lane) {
    if ((coverage >> lane & 1) == 0) continue;
    centres.push_back({lane % 2 == 0 ? 0.5F : 1.5F, lane < 2 ? 0.5F : 1.5F});
  }
  if (centres.empty()) return {};
  if (centres.size() == 4) return {{{0, 0}, {2, 0}, {1, viewport_height / 2}}};

  const Point a = centres.front();
  const Point b = centres.back();
  if (centres.size() == 1) {
    return {{{a.x - 0.4F, a.y - 0.4F}, {a.x + 0.4F, a.y - 0.4F}, {a.x, a.y + 0.4F}}};
  }
  const Point across{(a.y - b.y) / 4, (b.x - a.x) / 4};
  Triangle tight{a, Point{b.x + across.x, b.y + across.y}, Point{b.x - across.x, b.y - across.y}};
  if (centres.size() == 3) tight = {a, centres[1], b};

  // Grown by half about its centroid, it has the centres well inside.
  const Point centroid{(tight[0].x + tight[1].x + tight[2].x) / 3,
                       (tight[0].y + tight[1].y + tight[2].y) / 3};
  for (Point& corner : tight) {
    corner = {corner.x + (corner.x - centroid.x) / 2, corner.y + (corner.y - centroid.y) / 2};
  }
  return tight;
}

std::vector<Point> clip_space_corners(const generators::Dispatch& dispatch) {
  const auto quads = static_cast<float>(dispatch.workgroups.x);
  std::vector<Point> corners;
  for (std::uint32_t quad = 0; quad < dispatch.workgroups.x; ++quad) {
    for (const Point corner : triangle_over(dispatch.quad_coverage.at(quad))) {
      corners.push_back({(static_cast<float>(2 * quad) + corner.x) / quads - 1,
                         2 * corner.y / viewport_height - 1});
    }
  }
  return corners;
}

VkBuffer make_vertex_buffer(const Recorder& recorder, const std::vector<Point>& corners) {
  const std::size_t bytes = corners.size() * sizeof(Point);
  const auto arena =
      std::make_shared<Arena>(recorder.context, Residence::host,
                              VkMemoryRequirements{.size = bytes, .memoryTypeBits = ~0U});
  std::memcpy(arena->words, corners.data(), bytes);
  recorder.objects.defer([kept = arena] {});
  return arena->buffer;
}

// A vertex shader alone has no inputs, and nothing follows it.
void bind_graphics_pipeline(const Recorder& recorder,
                            std::span<const VkPipelineShaderStageCreateInfo> stages,
                            VkRenderPass pass, const VkRect2D& frame, bool sample_shading) {
  const bool rasterises = stages.size() > 1;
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
      .sampleShadingEnable = sample_shading,
      .minSampleShading = 1};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .stageCount = static_cast<std::uint32_t>(stages.size()),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .layout = recorder.layout,
                                          .renderPass = pass};
  recorder.bind_pipeline(vkCreateGraphicsPipelines, VK_PIPELINE_BIND_POINT_GRAPHICS, info);
}

// With no attachments.
VkRenderPass begin_render_pass(const Recorder& recorder, const VkRect2D& frame) {
  const VkSubpassDescription subpass{.pipelineBindPoint = VK_PIPELINE_BIND_POINT_GRAPHICS};
  VkRenderPass pass =
      recorder.objects.make(vkCreateRenderPass, vkDestroyRenderPass, "make a render pass",
                            {.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                             .subpassCount = 1,
                             .pSubpasses = &subpass});
  VkFramebuffer framebuffer =
      recorder.objects.make(vkCreateFramebuffer, vkDestroyFramebuffer, "make a framebuffer",
                            {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                             .renderPass = pass,
                             .width = frame.extent.width,
                             .height = frame.extent.height,
                             .layers = 1});
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass,
                                    .framebuffer = framebuffer,
                                    .renderArea = frame};
  vkCmdBeginRenderPass(recorder.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  return pass;
}

}  // namespace

void record_quads(const Recorder& recorder, const VkPipelineShaderStageCreateInfo& fragment,
                  const generators::Dispatch& dispatch) {
  std::vector<std::uint32_t> vertex_spirv;
  if (!spvtools::SpirvTools(SPV_ENV_VULKAN_1_0).Assemble(vertex_shader_text, &vertex_spirv)) {
    throw std::logic_error("the vertex shader does not assemble");
  }
  const std::array stages{recorder.stage(VK_SHADER_STAGE_VERTEX_BIT, vertex_spirv, "main"),
                          fragment};
  const VkRect2D frame{.extent = {2 * dispatch.workgroups.x, 2}};
  bind_graphics_pipeline(recorder, stages, begin_render_pass(recorder, frame), frame,
                         dispatch.sample_shading);
  const std::vector<Point> corners = clip_space_corners(dispatch);
  VkBuffer vertices = make_vertex_buffer(recorder, corners);
  const VkDeviceSize offset = 0;
  vkCmdBindVertexBuffers(recorder.commands, 0, 1, &vertices, &offset);
  vkCmdDraw(recorder.commands, corners.size(), 1, 0, 0);
  vkCmdEndRenderPass(recorder.commands);
}

void record_vertices(const Recorder& recorder, const VkPipelineShaderStageCreateInfo& vertex,
                     const generators::Dispatch& dispatch) {
  const VkRect2D frame{.extent = {1, 1}};
  bind_graphics_pipeline(recorder, {&vertex, 1}, begin_render_pass(recorder, frame), frame, false);
  vkCmdDraw(recorder.commands, dispatch.workgroups.x, 1, 0, 0);
  vkCmdEndRenderPass(recorder.commands);
}

}  // namespace litmus::vulkan
