#pragma once

#include "harness/vulkan/context.h"

namespace litmus::vulkan {

// A command buffer being recorded, with the owner of all that it uses.
struct Recorder {
  const Context& context;
  Objects& objects;
  VkCommandBuffer commands;
  VkPipelineLayout layout;

  VkPipelineShaderStageCreateInfo stage(VkShaderStageFlagBits kind,
                                        const std::vector<std::uint32_t>& spirv,
                                        const char* entry_point) const {
    VkShaderModule module =
        objects.make(vkCreateShaderModule, vkDestroyShaderModule, "load the shader",
                     {.sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO,
                      .codeSize = spirv.size() * sizeof(std::uint32_t),
                      .pCode = spirv.data()});
    return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
            .stage = kind,
            .module = module,
            .pName = entry_point};
  }

  void bind_pipeline(const auto& create, VkPipelineBindPoint point, const auto& info) const {
    VkPipeline pipeline = VK_NULL_HANDLE;
    check(create(context.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline),
          "compile the shader");
    vkCmdBindPipeline(commands, point, objects.adopt(pipeline, vkDestroyPipeline));
  }
};

}  // namespace litmus::vulkan
