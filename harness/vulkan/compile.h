// A dispatch's shader as a pipeline. That needs none of its memory, and submits nothing.
#pragma once

#include "harness/vulkan/context.h"

namespace litmus::vulkan {

struct CompiledShader {
  std::vector<VkDescriptorSetLayout> set_layouts;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  VkRenderPass pass = VK_NULL_HANDLE;  // null for a compute shader; it has no attachments
  VkPipeline pipeline = VK_NULL_HANDLE;
};

CompiledShader compile(const Context& context, Objects& owner, const generators::Dispatch& dispatch,
                       VkPipelineCreateFlags flags = 0);

}  // namespace litmus::vulkan
