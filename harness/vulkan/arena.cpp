#include "harness/vulkan/arena.h"

#include <algorithm>
#include <optional>
#include <stdexcept>

#include "harness/vulkan/context.h"

namespace litmus::vulkan {
namespace {

constexpr VkDeviceSize smallest_arena = 1 << 20;
constexpr VkBufferUsageFlags every_descriptor =
    VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT |
    VK_BUFFER_USAGE_STORAGE_TEXEL_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_TEXEL_BUFFER_BIT;

std::optional<std::uint32_t> choose_type(const Context& context, Residence residence,
                                         std::uint32_t allowed) {
  constexpr VkMemoryPropertyFlags mappable =
      VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
  constexpr VkMemoryPropertyFlags local = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  // In the order of Residence.
  constexpr struct {
    VkMemoryPropertyFlags required, preferred, avoided;
  } wishes[] = {{0, local, 0},
                {VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT, 0, local},
                {mappable, VK_MEMORY_PROPERTY_HOST_CACHED_BIT, 0}};
  const auto [required, preferred, avoided] = wishes[index(residence)];
  const VkPhysicalDeviceMemoryProperties& memory = context.memory_properties;
  for (const VkMemoryPropertyFlags tested : {required | preferred | avoided, required}) {
    for (std::uint32_t type = 0; type < memory.memoryTypeCount; ++type) {
      const bool suits = (memory.memoryTypes[type].propertyFlags & tested) == (tested & ~avoided);
      if (suits && (allowed >> type & 1) != 0) return type;
    }
  }
  return std::nullopt;
}

}  // namespace

// All colour images of one tiling take the same memory types.
bool has_host_visible_images(const Context& context) {
  Objects objects(context);
  VkImage image = objects.make(vkCreateImage, vkDestroyImage, "make an image",
                               {.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
                                .imageType = VK_IMAGE_TYPE_2D,
                                .format = VK_FORMAT_R32_UINT,
                                .extent = {1, 1, 1},
                                .mipLevels = 1,
                                .arrayLayers = 1,
                                .samples = VK_SAMPLE_COUNT_1_BIT,
                                .tiling = VK_IMAGE_TILING_OPTIMAL,
                                .usage = VK_IMAGE_USAGE_STORAGE_BIT});
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(context.device, image, &needs);
  return choose_type(context, Residence::host_visible, needs.memoryTypeBits).has_value();
}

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
  const auto type = choose_type(context, residence, own.memoryTypeBits & needs.memoryTypeBits);
  if (!type)
    throw std::runtime_error("the device has no memory type that holds both buffers and images");
  memory_type_ = *type;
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
