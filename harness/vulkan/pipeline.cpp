#include "harness/vulkan/pipeline.h"

#include <fmt/core.h>

#include <stdexcept>

#include "harness/vulkan/descriptors.h"
#include "harness/vulkan/draws.h"
#include "harness/vulkan/module.h"

namespace litmus::vulkan {
namespace {

using generators::Dispatch;
using generators::MemoryId;

// A driver may otherwise run subgroups with fewer lanes than it reports, which leaves threads
// unrun. From SPIR-V 1.6 on the size may vary unless one is required, and the flag then asks for a
// larger multiple.
void record_workgroups(const Recorder& recorder, VkPipelineShaderStageCreateInfo shader,
                       const Dispatch& dispatch, const ModuleHead& head) {
  const DeviceInfo& device = recorder.context.info;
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
                                         .stage = shader,
                                         .layout = recorder.layout};
  recorder.bind_pipeline(vkCreateComputePipelines, VK_PIPELINE_BIND_POINT_COMPUTE, info);
  vkCmdDispatch(recorder.commands, dispatch.workgroups.x, dispatch.workgroups.y,
                dispatch.workgroups.z);
}

}  // namespace

class Pipeline::Recording {
 public:
  Recording(Context& context, const Dispatch& dispatch, Copies copies)
      : context_(context),
        stage_(vulkan_names(dispatch.stage)),
        memories_(context, dispatch.memories, copies),
        objects_(context) {
    const auto [layouts, sets] = make_descriptor_sets(context, objects_, dispatch, memories_);
    VkPipelineLayout layout = make_layout(layouts, dispatch.push_constants);

    begin_commands();
    memories_.record_upload(commands_, stage_.pipeline);
    vkCmdBindDescriptorSets(commands_, stage_.bind_point, layout, 0, sets.size(), sets.data(), 0,
                            nullptr);
    push(layout, dispatch.push_constants);
    record_shader({context, objects_, commands_, layout}, dispatch);
    memories_.record_download(commands_, stage_.pipeline);
    check(vkEndCommandBuffer(commands_), "record the commands");
  }

  const Memories& memories() const { return memories_; }

  void run(std::chrono::milliseconds time_limit) {
    context_.instance.check_validation();
    if (context_.busy) throw std::runtime_error("the device never finished an earlier dispatch");
    const VkSubmitInfo submit{.sType = VK_STRUCTURE_TYPE_SUBMIT_INFO,
                              .commandBufferCount = 1,
                              .pCommandBuffers = &commands_};
    context_.busy = true;
    check(vkQueueSubmit(context_.queue, 1, &submit, context_.fence), "submit the dispatch");
    const VkResult result = vkWaitForFences(context_.device, 1, &context_.fence, VK_TRUE,
                                            std::chrono::nanoseconds(time_limit).count());
    if (result == VK_TIMEOUT) {
      throw std::runtime_error(fmt::format("the device did not finish the dispatch in {:g} s",
                                           std::chrono::duration<double>(time_limit).count()));
    }
    check(result, "finish the dispatch");
    check(vkResetFences(context_.device, 1, &context_.fence), "reset a fence");
    context_.busy = false;
    context_.instance.check_validation();
  }

 private:
  VkPipelineLayout make_layout(const std::vector<VkDescriptorSetLayout>& sets,
                               const generators::Memory& constants) {
    const VkPushConstantRange range{
        stage_.shader, 0,
        static_cast<std::uint32_t>(constants.words.size() * sizeof(std::uint32_t))};
    return objects_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, "lay out the pipeline",
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                          .setLayoutCount = static_cast<std::uint32_t>(sets.size()),
                          .pSetLayouts = sets.data(),
                          .pushConstantRangeCount = range.size != 0 ? 1U : 0U,
                          .pPushConstantRanges = &range});
  }

  void begin_commands() {
    const VkCommandBufferAllocateInfo allocation{
        .sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
        .commandPool = context_.command_pool,
        .commandBufferCount = 1};
    check(vkAllocateCommandBuffers(context_.device, &allocation, &commands_),
          "allocate a command buffer");
    objects_.defer([&context = context_, commands = commands_] {
      vkFreeCommandBuffers(context.device, context.command_pool, 1, &commands);
    });
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
    check(vkBeginCommandBuffer(commands_, &begin), "begin the commands");
  }

  void push(VkPipelineLayout layout, const generators::Memory& constants) const {
    if (constants.words.empty()) return;
    std::vector<std::uint32_t> words = constants.words;
    write_pointers(constants, words.data(), [this](MemoryId id) { return memories_.address(id); });
    vkCmdPushConstants(commands_, layout, stage_.shader, 0, words.size() * sizeof(std::uint32_t),
                       words.data());
  }

  void record_shader(const Recorder& recorder, const Dispatch& dispatch) const {
    const ModuleHead head = read_head(dispatch.spirv);
    const std::string& name =
        dispatch.entry_point.empty() ? head.entry_point : dispatch.entry_point;
    const auto shader = recorder.stage(stage_.shader, dispatch.spirv, name.c_str());
    switch (dispatch.stage) {
      case ShaderStage::fragment: return record_quads(recorder, shader, dispatch);
      case ShaderStage::vertex: return record_vertices(recorder, shader, dispatch);
      case ShaderStage::compute: return record_workgroups(recorder, shader, dispatch, head);
    }
  }

  Context& context_;
  StageNames stage_;
  Memories memories_;
  Objects objects_;
  VkCommandBuffer commands_ = VK_NULL_HANDLE;
};

Pipeline::Pipeline(Device& device, const Dispatch& dispatch, Copies copies)
    : recording_(std::make_unique<Recording>(*device.context_, dispatch, copies)) {}

Pipeline::~Pipeline() = default;

void Pipeline::run(std::chrono::milliseconds time_limit) { recording_->run(time_limit); }

std::span<std::uint32_t> Pipeline::input(MemoryId memory) {
  return recording_->memories().input(memory);
}

std::span<std::uint32_t> Pipeline::output(MemoryId memory) const {
  return recording_->memories().output(memory);
}

std::uint64_t Pipeline::address(MemoryId memory) const {
  return recording_->memories().address(memory);
}

}  // namespace litmus::vulkan
