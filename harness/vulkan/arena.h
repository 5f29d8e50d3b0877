#pragma once

#include <volk.h>

#include <cstdint>
#include <memory>

namespace litmus::vulkan {

struct Context;

// Shaders use the first two, and the host maps the last.
enum class Residence : std::uint8_t { device, host_visible, host };

// Whether the device can keep an image in memory that is host-visible. It can always keep a buffer.
bool has_host_visible_images(const Context& context);

// One allocation, with one buffer over all of it.
class Arena {
 public:
  // `spare` if it will do, or else a new one. Only size and memoryTypeBits of `needs` count.
  static std::unique_ptr<Arena> reuse_or_make(std::unique_ptr<Arena> spare, const Context& context,
                                              Residence residence,
                                              const VkMemoryRequirements& needs);

  Arena(const Context& context, Residence residence, const VkMemoryRequirements& needs);
  Arena(const Arena&) = delete;
  Arena& operator=(const Arena&) = delete;
  ~Arena();

  VkDeviceMemory memory = VK_NULL_HANDLE;
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceAddress address = 0;     // on the device, if it has addresses
  std::uint32_t* words = nullptr;  // on the host

 private:
  const Context& context_;
  VkDeviceSize size_;
  std::uint32_t memory_type_ = 0;
};

}  // namespace litmus::vulkan
