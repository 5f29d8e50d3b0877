// A dispatch's buffers and images on the device, and the host's copies of them.
#pragma once

#include <span>

#include "harness/vulkan/context.h"
#include "harness/vulkan/pipeline.h"

namespace litmus::vulkan {

class Memories {
 public:
  struct Slot {
    std::size_t words = 0;
    const Arena* arena = nullptr;
    VkDeviceSize offset = 0;  // in the arena
    VkDeviceSize bytes = 0;
    std::size_t staged_at = 0;  // the input's first word
    std::size_t output_at = 0;
    VkImage image = VK_NULL_HANDLE;  // null for a buffer
    VkImageView view = VK_NULL_HANDLE;
    VkExtent3D extent{};
    std::uint32_t layers = 1;
  };

  Memories(Context& context, const std::vector<generators::Memory>& memories, Copies copies);
  ~Memories();

  const Slot& operator[](generators::MemoryId id) const {
    return slots_.at(static_cast<std::size_t>(id));
  }
  std::uint64_t address(generators::MemoryId id) const;
  std::span<std::uint32_t> input(generators::MemoryId id) const;
  std::span<std::uint32_t> output(generators::MemoryId id) const;

  // The commands that go before the shader, and after it.
  void record_upload(VkCommandBuffer commands, VkPipelineStageFlags shader_stage) const;
  void record_download(VkCommandBuffer commands, VkPipelineStageFlags shader_stage) const;

 private:
  void place(const std::vector<generators::Memory>& memories, Residence residence,
             std::unique_ptr<Arena>& spare, std::unique_ptr<Arena>& arena);
  VkMemoryRequirements make_image(const generators::Memory& memory, Slot& slot);
  void bind_image(const generators::Memory& memory, Slot& slot);
  void stage(const std::vector<generators::Memory>& memories);

  Context& context_;
  std::unique_ptr<Arena> local_;
  std::unique_ptr<Arena> host_visible_;  // null if no memory asks for it
  std::unique_ptr<Arena> staging_;       // null without copies
  Objects objects_;
  std::vector<Slot> slots_;
};

}  // namespace litmus::vulkan
