#include "harness/vulkan/descriptors.h"

#include <algorithm>
#include <array>

#include "harness/vulkan/formats.h"

namespace litmus::vulkan {
namespace {

using generators::Binding;
using generators::Dispatch;

// By Binding::Kind, and then an image's.
constexpr std::array descriptor_types{
    VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
    VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
    VK_DESCRIPTOR_TYPE_STORAGE_IMAGE};

VkDescriptorType type_of(const Dispatch& dispatch, const Binding& binding) {
  const bool is_image = dispatch.memories.at(index(binding.memory)).is_image();
  return is_image ? descriptor_types.back() : descriptor_types.at(index(binding.kind));
}

std::vector<VkDescriptorSetLayoutBinding> slots_of(const Dispatch& dispatch, std::uint32_t set) {
  std::vector<VkDescriptorSetLayoutBinding> slots;
  for (const Binding& binding : dispatch.bindings) {
    if (binding.set != set) continue;
    auto slot = std::ranges::find(slots, binding.number, &VkDescriptorSetLayoutBinding::binding);
    if (slot == slots.end()) {
      slot = slots.insert(slot, {binding.number, type_of(dispatch, binding), 0,
                                 vulkan_names(dispatch.stage).shader});
    }
    slot->descriptorCount = std::max(slot->descriptorCount, binding.element + 1);
  }
  return slots;
}

struct SetMaker {
  VkDescriptorPool make_pool(std::uint32_t sets, std::uint32_t descriptors) const {
    std::array<VkDescriptorPoolSize, descriptor_types.size()> sizes{};
    for (std::size_t i = 0; i < sizes.size(); ++i)
      sizes[i] = {descriptor_types[i], descriptors + 1};
    return owner.make(vkCreateDescriptorPool, vkDestroyDescriptorPool, "make a descriptor pool",
                      {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO,
                       .maxSets = sets,
                       .poolSizeCount = sizes.size(),
                       .pPoolSizes = sizes.data()});
  }

  void write(VkDescriptorSet set, const Binding& binding) const {
    const Memories::Slot& slot = memories[binding.memory];
    const VkDescriptorImageInfo image{.imageView = slot.view,
                                      .imageLayout = VK_IMAGE_LAYOUT_GENERAL};
    // Vulkan has no empty range.
    const VkDescriptorBufferInfo buffer{slot.arena->buffer, slot.offset + binding.offset,
                                        std::max<VkDeviceSize>(dispatch.bytes_of(binding), 1)};
    VkBufferView texels = VK_NULL_HANDLE;
    if (binding.kind >= Binding::Kind::storage_texel) {
      const generators::TexelFormat format = dispatch.memories[index(binding.memory)].format;
      texels = owner.make(vkCreateBufferView, vkDestroyBufferView, "make a texel buffer",
                          {.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                           .buffer = buffer.buffer,
                           .format = vulkan_format(format),
                           .offset = buffer.offset,
                           .range = buffer.range / format.bytes() * format.bytes()});
    }
    const VkWriteDescriptorSet written{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                       .dstSet = set,
                                       .dstBinding = binding.number,
                                       .dstArrayElement = binding.element,
                                       .descriptorCount = 1,
                                       .descriptorType = type_of(dispatch, binding),
                                       .pImageInfo = &image,
                                       .pBufferInfo = &buffer,
                                       .pTexelBufferView = &texels};
    vkUpdateDescriptorSets(context.device, 1, &written, 0, nullptr);
  }

  const Context& context;
  Objects& owner;
  const Dispatch& dispatch;
  const Memories& memories;
};

}  // namespace

std::vector<VkDescriptorSetLayout> make_set_layouts(Objects& owner, const Dispatch& dispatch) {
  std::uint32_t count = 1;
  for (const Binding& binding : dispatch.bindings) count = std::max(count, binding.set + 1);

  std::vector<VkDescriptorSetLayout> layouts;
  for (std::uint32_t set = 0; set < count; ++set) {
    const std::vector<VkDescriptorSetLayoutBinding> slots = slots_of(dispatch, set);
    layouts.push_back(owner.make(vkCreateDescriptorSetLayout, vkDestroyDescriptorSetLayout,
                                 "lay out the descriptors",
                                 {.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                  .bindingCount = static_cast<std::uint32_t>(slots.size()),
                                  .pBindings = slots.data()}));
  }
  return layouts;
}

std::vector<VkDescriptorSet> make_descriptor_sets(
    const Context& context, Objects& owner, const Dispatch& dispatch, const Memories& memories,
    const std::vector<VkDescriptorSetLayout>& layouts) {
  const SetMaker maker{context, owner, dispatch, memories};
  const auto count = static_cast<std::uint32_t>(layouts.size());
  std::uint32_t descriptors = 0;
  for (std::uint32_t set = 0; set < count; ++set) {
    for (const auto& slot : slots_of(dispatch, set)) descriptors += slot.descriptorCount;
  }
  const VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               nullptr, maker.make_pool(count, descriptors), count,
                                               layouts.data()};
  std::vector<VkDescriptorSet> sets(count);
  check(vkAllocateDescriptorSets(context.device, &allocation, sets.data()), "allocate descriptors");
  for (const Binding& binding : dispatch.bindings) maker.write(sets[binding.set], binding);
  return sets;
}

}  // namespace litmus::vulkan
