#include "harness/vulkan/arena.h"

#include <algorithm>
#include <stdexcept>

#include "harness/vulkan/context.h"

namespace litmus::vulkan {
namespace {

constexpr VkDeviceSize smallest_arena = 1 << 20;
constexpr VkBufferUsageFlags every_descriptor =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
    VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;

std::uint32_t choose_type(const Context& context, Residence residence, std::uint32_t allowed) {
  constexpr VkMemoryPropertyFlags mappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  const bool host = residence == Residence::host;
  const VkMemoryPropertyFlags required = host ? mappable : 0;
  const VkMemoryPropertyFlags preferred =
      host ? VK_MEMORY_PROPERTY_HOST_CACHED_BIT : VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  const VkPhysicalDeviceMemoryProperties& memory = context.memory_properties;
  for (const VkMemoryPropertyFlags wanted : {required | preferred, required}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool suits = (memory.memoryTypes[type].propertyFlags & wanted) == wanted;
      if (suits && (allowed >> type & 1) != 0) return type;
    }
  }
  throw std::runtime_error("the device has no memory type that holds both buffers and images");
}

}  // namespace

std::unique_ptr<Arena> Arena::reuse_or_make(std::unique_ptr<Arena> spare, const Context& context,
                                            Residence residence,
                                            const VkMemoryRequirements& needs) {
  if (spare && spare->size_ >= needs.size && (needs.memoryTypeBits >> spare->memory_type_ & 1)) {
    return spare;
  }
  spare.reset();
  return std::make_unique<Arena>(context, residence, needs);
}

Arena::Arena(const Context& context, Residence residence, const VkMemoryRequirements& needs)
    : context_(context), size_(std::max(needs.size, smallest_arena)) {
  const bool host = residence == Residence::host;
  const bool addressed = !host && context.info.features.has("bufferDeviceAddress");
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  usage |= host ? VkBufferUsageFlags{VK_BUFFER_USAGE_VERTEX_BUFFER_BIT} : every_descriptor;
  if (addressed) usage |= VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT;
  const VkBufferCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, .size = size_, .usage = usage};
  check(vkCreateBuffer(context.device, &info, nullptr, &buffer), "make a buffer");

  VkMemoryRequirements own;
  vkGetBufferMemoryRequirements(context.device, buffer, &own);
  memory_type_ = choose_type(context, residence, own.memoryTypeBits & needs.memoryTypeBits);
  const VkMemoryAllocateFlagsInfo flags{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO,
                                        .flags = VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO,
                                        .pNext = addressed ? &flags : nullptr,
                                        .allocationSize = own.size,
                                        .memoryTypeIndex = memory_type_};
  check(vkAllocateMemory(context.device, &allocation, nullptr, &memory), "allocate memory");
  check(vkBindBufferMemory(context.device, buffer, memory, 0), "bind a buffer");

  if (host) {
    void* mapped = nullptr;
    check(vkMapMemory(context.device, memory, 0, VK_WHOLE_SIZE, 0, &mapped), "map memory");
    words = static_cast<std::uint32_t*>(mapped);
  } else if (addressed) {
    const VkBufferDeviceAddressInfo of{.sType = VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO,
                                       .buffer = buffer};
    address = vkGetBufferDeviceAddress(context.device, &of);
  }
}

Arena::~Arena() {
  if (context_.busy) return;
  vkDestroyBuffer(context_.device, buffer, nullptr);
  vkFreeMemory(context_.device, memory, nullptr);
}

}  // namespace litmus::vulkan
