#include "harness/vulkan/pipeline.h"

#include <fmt/core.h>

#include <array>
#include <stdexcept>

#include "harness/vulkan/memories.h"
#include "harness/vulkan/module.h"
#include "harness/vulkan/quads.h"

namespace litmus::vulkan {
namespace {

using generators::Dispatch;
using generators::MemoryId;

VkDescriptorType descriptor_type(const Memories::Slot& slot) {
  return slot.image != VK_NULL_HANDLE ? VK_DESCRIPTOR_TYPE_STORAGE_IMAGE
                                      : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

void record_workgroups(const Recorder& recorder, const VkPipelineShaderStageCreateInfo& shader,
                       std::uint32_t workgroups) {
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = shader,
                                         .layout = recorder.layout};
  recorder.bind_pipeline(vkCreateComputePipelines, VK_PIPELINE_BIND_POINT_COMPUTE, info);
  vkCmdDispatch(recorder.commands, workgroups, 1, 1);
}

}  // namespace

class Pipeline::Recording {
 public:
  Recording(Context& context, const Dispatch& dispatch, Copies copies)
      : context_(context),
        stage_(vulkan_names(dispatch.stage)),
        memories_(context, dispatch.memories, copies),
        objects_(context) {
    VkDescriptorSetLayout set_layout = make_set_layout(dispatch.bindings);
    VkDescriptorSet set = make_set(set_layout, dispatch.bindings);
    VkPipelineLayout layout = make_layout(set_layout, dispatch.addresses.size());

    begin_commands();
    memories_.record_upload(commands_, stage_.pipeline);
    vkCmdBindDescriptorSets(commands_, stage_.bind_point, layout, 0, 1, &set, 0, nullptr);
    push_addresses(layout, dispatch.addresses);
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
  VkDescriptorSetLayout make_set_layout(const std::vector<MemoryId>& bindings) {
    std::vector<VkDescriptorSetLayoutBinding> slots;
    slots.reserve(bindings.size());
    for (std::uint32_t i = 0; i < bindings.size(); ++i) {
      slots.push_back({i, descriptor_type(memories_[bindings[i]]), 1, stage_.shader});
    }
    return objects_.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                         "lay out the descriptors",
                         {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                          .bindingCount = static_cast<std::uint32_t>(slots.size()),
                          .pBindings = slots.data()});
  }

  VkDescriptorSet make_set(VkDescriptorSetLayout layout, const std::vector<MemoryId>& bindings) {
    const auto enough = static_cast<std::uint32_t>(bindings.size() + 1);
    const std::array<VkDescriptorPoolSize, 2> sizes{
        {{VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, enough}, {VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, enough}}};
    VkDescriptorPool pool =
        objects_.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, "make a descriptor pool",
                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                       .maxSets = 1,
                       .poolSizeCount = sizes.size(),
                       .pPoolSizes = sizes.data()});
    const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                                 nullptr, pool, 1, &layout};
    VkDescriptorSet set = VK_NULL_HANDLE;
    check(vkAllocateDescriptorSets(context_.device, &allocation, &set), "allocate descriptors");
    for (std::uint32_t i = 0; i < bindings.size(); ++i) bind(set, i, memories_[bindings[i]]);
    return set;
  }

  void bind(VkDescriptorSet set, std::uint32_t binding, const Memories::Slot& slot) const {
    const VkDescriptorImageInfo image{.imageView = slot.view,
                                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorBufferInfo buffer{memories_.buffer(), slot.offset, slot.bytes};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set,
                                     .dstBinding = binding,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptor_type(slot),
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer};
    vkUpdateDescriptorSets(context_.device, 1, &write, 0, nullptr);
  }

  VkPipelineLayout make_layout(VkDescriptorSetLayout set_layout, std::size_t addresses) {
    const VkPushConstantRange range{
        stage_.shader, 0, static_cast<std::uint32_t>(addresses * sizeof(VkDeviceAddress))};
    return objects_.make(vkCreatePipelineLayout, vkDestroyPipelineLayout, "lay out the pipeline",
                         {.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                          .setLayoutCount = 1,
                          .pSetLayouts = &set_layout,
                          .pushConstantRangeCount = addresses != 0 ? 1U : 0U,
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

  void push_addresses(VkPipelineLayout layout, const std::vector<MemoryId>& buffers) const {
    if (buffers.empty()) return;
    std::vector<VkDeviceAddress> addresses;
    addresses.reserve(buffers.size());
    for (const MemoryId id : buffers) addresses.push_back(memories_.address(id));
    vkCmdPushConstants(commands_, layout, stage_.shader, 0,
                       addresses.size() * sizeof(VkDeviceAddress), addresses.data());
  }

  void record_shader(const Recorder& recorder, const Dispatch& dispatch) const {
    const ModuleHead head = read_head(dispatch.spirv);
    auto shader = recorder.stage(stage_.shader, dispatch.spirv, head.entry_point.c_str());
    switch (dispatch.stage) {
      case ShaderStage::fragment: return record_quads(recorder, shader, dispatch);
      case ShaderStage::compute: break;
    }

    // A driver may otherwise run subgroups with fewer lanes than it reports, which leaves threads
    // unrun. From SPIR-V 1.6 on the size may vary, and the flag asks for a larger multiple.
    const DeviceInfo& device = context_.info;
    if (device.features.full_subgroups && head.minor_version < 6 &&
        dispatch.workgroup_size % device.subgroup_size == 0) {
      shader.flags = VK_PIPELINE_SHADER_STAGE_CREATE_REQUIRE_FULL_SUBGROUPS_BIT;
    }
    record_workgroups(recorder, shader, dispatch.workgroups);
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

std::span<const std::uint32_t> Pipeline::output(MemoryId memory) const {
  return recording_->memories().output(memory);
}

std::uint64_t Pipeline::address(MemoryId memory) const {
  return recording_->memories().address(memory);
}

}  // namespace litmus::vulkan
