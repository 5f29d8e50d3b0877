#include "harness/vulkan/pipeline.h"

#include <fmt/core.h>

#include <stdexcept>

#include "harness/vulkan/compile.h"
#include "harness/vulkan/descriptors.h"
#include "harness/vulkan/draws.h"

namespace litmus::vulkan {

using generators::Dispatch;
using generators::MemoryId;

class Pipeline::Recording {
 public:
  Recording(Context& context, const Dispatch& dispatch, Copies copies)
      : context_(context),
        stage_(vulkan_names(dispatch.stage)),
        memories_(context, dispatch.memories, copies),
        objects_(context) {
    const CompiledShader shader = compile(context, objects_, dispatch);
    const auto sets =
        make_descriptor_sets(context, objects_, dispatch, memories_, shader.set_layouts);

    begin_commands();
    memories_.record_upload(commands_, stage_.pipeline);
    vkCmdBindDescriptorSets(commands_, stage_.bind_point, shader.layout, 0, sets.size(),
                            sets.data(), 0, nullptr);
    push(shader.layout, dispatch.push_constants);
    vkCmdBindPipeline(commands_, stage_.bind_point, shader.pipeline);
    if (dispatch.stage == ShaderStage::compute) {
      vkCmdDispatch(commands_, dispatch.workgroups.x, dispatch.workgroups.y, dispatch.workgroups.z);
    } else {
      record_draw(context, objects_, commands_, shader.pass, dispatch);
    }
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
