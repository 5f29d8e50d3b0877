#include "harness/vulkan/memories.h"

#include <algorithm>
#include <array>
#include <stdexcept>

#include "harness/vulkan/formats.h"

namespace litmus::vulkan {
namespace {

using generators::Memory;
using generators::MemoryId;

constexpr VkDeviceSize word_bytes = sizeof(std::uint32_t);
// Left unused after each memory, so that an access just past one does not land in the next.
constexpr VkDeviceSize gap_bytes = 4096;
constexpr VkImageSubresourceRange whole_image{VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0,
                                              VK_REMAINING_ARRAY_LAYERS};
constexpr VkAccessFlags shader_access = VK_ACCESS_SHADER_READ_BIT | VK_ACCESS_SHADER_WRITE_BIT;

struct StageAccess {
  VkPipelineStageFlags stage;
  VkAccessFlags access;
};

constexpr StageAccess copy_writes{VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_WRITE_BIT};

void record_barrier(VkCommandBuffer commands, StageAccess before, StageAccess after) {
  const VkMemoryBarrier barrier{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, before.access,
                                after.access};
  vkCmdPipelineBarrier(commands, before.stage, after.stage, 0, 1, &barrier, 0, nullptr, 0, nullptr);
}

void record_general_layout(VkCommandBuffer commands, VkImage image, StageAccess after) {
  const VkImageMemoryBarrier barrier{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                     .dstAccessMask = after.access,
                                     .oldLayout = VK_IMAGE_LAYOUT_UNDEFINED,
                                     .newLayout = VK_IMAGE_LAYOUT_GENERAL,
                                     .srcQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .dstQueueFamilyIndex = VK_QUEUE_FAMILY_IGNORED,
                                     .image = image,
                                     .subresourceRange = whole_image};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, after.stage, 0, 0, nullptr, 0,
                       nullptr, 1, &barrier);
}

VkBufferImageCopy texel_copy(const Memories::Slot& slot, std::size_t staged_at) {
  return {.bufferOffset = staged_at * word_bytes,
          .imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, slot.layers},
          .imageExtent = slot.extent};
}

}  // namespace

Memories::Memories(Context& context, const std::vector<Memory>& memories, Copies copies)
    : context_(context), objects_(context), slots_(memories.size()) {
  place(memories, Residence::device, context.spare_local, local_);
  if (std::ranges::any_of(memories, &Memory::host_visible)) {
    place(memories, Residence::host_visible, context.spare_host_visible, host_visible_);
  }
  if (copies == Copies::in_and_out) stage(memories);
}

Memories::~Memories() {
  context_.spare_local = std::move(local_);
  if (host_visible_) context_.spare_host_visible = std::move(host_visible_);
  if (staging_) context_.spare_staging = std::move(staging_);
}

void Memories::place(const std::vector<Memory>& memories, Residence residence,
                     std::unique_ptr<Arena>& spare, std::unique_ptr<Arena>& arena) {
  std::vector<std::size_t> residents;
  VkMemoryRequirements total{.memoryTypeBits = ~0U};
  for (std::size_t i = 0; i < memories.size(); ++i) {
    const Memory& memory = memories[i];
    if (memory.host_visible != (residence == Residence::host_visible)) continue;
    Slot& slot = slots_[i];
    slot.words = memory.words.size();
    VkMemoryRequirements needs{std::max<VkDeviceSize>(slot.words, 1) * word_bytes, 1, ~0U};
    if (memory.is_image()) needs = make_image(memory, slot);
    // The gap is a multiple of the largest alignment that a storage buffer may need.
    const VkDeviceSize alignment =
        std::max({needs.alignment, gap_bytes, context_.limits.bufferImageGranularity});
    slot.offset = (total.size + gap_bytes + alignment - 1) / alignment * alignment;
    slot.bytes = needs.size;
    total.size = slot.offset + slot.bytes;
    total.memoryTypeBits &= needs.memoryTypeBits;
    residents.push_back(i);
  }
  arena = Arena::reuse_or_make(std::move(spare), context_, residence, total);
  for (const std::size_t i : residents) {
    slots_[i].arena = arena.get();
    if (memories[i].is_image()) bind_image(memories[i], slots_[i]);
  }
}

VkMemoryRequirements Memories::make_image(const Memory& memory, Slot& slot) {
  if (memory.image.count() * memory.format.bytes() > slot.words * word_bytes) {
    throw std::invalid_argument("an image must have whole rows");
  }
  constexpr std::array types{VK_IMAGE_TYPE_1D, VK_IMAGE_TYPE_2D, VK_IMAGE_TYPE_3D};
  const auto [width, height, depth] = memory.image;
  slot.extent = {width, memory.dimensions > 1 ? height : 1, memory.dimensions > 2 ? depth : 1};
  slot.layers = height / slot.extent.height * (depth / slot.extent.depth);
  slot.image =
      objects_.make(vkCreateImage, vkDestroyImage, "make an image",
                    {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                     .imageType = types.at(memory.dimensions - 1),
                     .format = vulkan_format(memory.format),
                     .extent = slot.extent,
                     .mipLevels = 1,
                     .arrayLayers = slot.layers,
                     .samples = VK_SAMPLE_COUNT_1_BIT,
                     .tiling = VK_IMAGE_TILING_OPTIMAL,
                     .usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                              VK_IMAGE_USAGE_TRANSFER_DST_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(context_.device, slot.image, &needs);
  return needs;
}

void Memories::bind_image(const Memory& memory, Slot& slot) {
  constexpr std::array single{VK_IMAGE_VIEW_TYPE_1D, VK_IMAGE_VIEW_TYPE_2D, VK_IMAGE_VIEW_TYPE_3D};
  constexpr std::array arrayed{VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D_ARRAY};
  const std::size_t kind = memory.dimensions - 1;
  check(vkBindImageMemory(context_.device, slot.image, slot.arena->memory, slot.offset),
        "bind an image");
  slot.view = objects_.make(vkCreateImageView, vkDestroyImageView, "make an image view",
                            {.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
                             .image = slot.image,
                             .viewType = memory.is_arrayed ? arrayed.at(kind) : single.at(kind),
                             .format = vulkan_format(memory.format),
                             .subresourceRange = whole_image});
}

void Memories::stage(const std::vector<Memory>& memories) {
  // A copy to or from an image starts at a multiple of the size of its texels.
  constexpr std::size_t texel_words = 24;
  std::size_t words = 0;
  for (Slot& slot : slots_) {
    const std::size_t room = (slot.words + texel_words - 1) / texel_words * texel_words;
    slot.staged_at = words;
    slot.output_at = words + room;
    words += 2 * room;
  }
  staging_ = Arena::reuse_or_make(std::move(context_.spare_staging), context_, Residence::host,
                                  {.size = words * word_bytes, .memoryTypeBits = ~0U});
  for (std::size_t i = 0; i < slots_.size(); ++i) {
    std::uint32_t* staged = staging_->words + slots_[i].staged_at;
    std::ranges::copy(memories[i].words, staged);
    write_pointers(memories[i], staged, [this](MemoryId target) { return address(target); });
  }
}

std::uint64_t Memories::address(MemoryId id) const {
  const Slot& slot = (*this)[id];
  return slot.arena->address == 0 ? 0 : slot.arena->address + slot.offset;
}

std::span<std::uint32_t> Memories::input(MemoryId id) const {
  if (!staging_) return {};
  return {staging_->words + (*this)[id].staged_at, (*this)[id].words};
}

std::span<std::uint32_t> Memories::output(MemoryId id) const {
  if (!staging_) return {};
  return {staging_->words + (*this)[id].output_at, (*this)[id].words};
}

void Memories::record_upload(VkCommandBuffer commands, VkPipelineStageFlags shader_stage) const {
  const StageAccess shader{shader_stage, shader_access};
  for (const Slot& slot : slots_) {
    if (slot.image != VK_NULL_HANDLE) {
      record_general_layout(commands, slot.image, staging_ ? copy_writes : shader);
    }
  }
  if (!staging_) return;
  for (const Slot& slot : slots_) {
    if (slot.image != VK_NULL_HANDLE) {
      const VkBufferImageCopy copy = texel_copy(slot, slot.staged_at);
      vkCmdCopyBufferToImage(commands, staging_->buffer, slot.image, VK_IMAGE_LAYOUT_GENERAL, 1,
                             &copy);
    } else if (slot.words != 0) {
      const VkBufferCopy copy{slot.staged_at * word_bytes, slot.offset, slot.bytes};
      vkCmdCopyBuffer(commands, staging_->buffer, slot.arena->buffer, 1, &copy);
    }
  }
  record_barrier(commands, copy_writes, shader);
}

void Memories::record_download(VkCommandBuffer commands, VkPipelineStageFlags shader_stage) const {
  if (!staging_) return;
  record_barrier(commands, {shader_stage | copy_writes.stage, shader_access | copy_writes.access},
                 {VK_PIPELINE_STAGE_TRANSFER_BIT, VK_ACCESS_TRANSFER_READ_BIT});
  for (const Slot& slot : slots_) {
    if (slot.image != VK_NULL_HANDLE) {
      const VkBufferImageCopy copy = texel_copy(slot, slot.output_at);
      vkCmdCopyImageToBuffer(commands, slot.image, VK_IMAGE_LAYOUT_GENERAL, staging_->buffer, 1,
                             &copy);
    } else if (slot.words != 0) {
      const VkBufferCopy copy{slot.offset, slot.output_at * word_bytes, slot.bytes};
      vkCmdCopyBuffer(commands, slot.arena->buffer, staging_->buffer, 1, &copy);
    }
  }
  record_barrier(commands, copy_writes, {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
}

}  // namespace litmus::vulkan
