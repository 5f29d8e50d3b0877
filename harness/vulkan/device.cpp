#include "harness/vulkan/device.h"

#include <stdexcept>

#include "harness/vulkan/context.h"
#include "harness/vulkan/physical_device.h"

namespace litmus::vulkan {

Context::Context(const std::string& driver_library, std::uint32_t index)
    : instance(driver_library) {
  const std::vector<VkPhysicalDevice> found = instance.devices();
  if (index >= found.size()) throw std::runtime_error("the Vulkan driver finds no such device");
  const PhysicalDevice physical(found[index]);
  info = physical.info;
  limits = physical.limits;
  vkGetPhysicalDeviceMemoryProperties(found[index], &memory_properties);

  device = physical.open();
  vkGetDeviceQueue(device, physical.queue_family, 0, &queue);
  const VkCommandPoolCreateInfo pool{.sType = VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO,
                                     .queueFamilyIndex = physical.queue_family};
  check(vkCreateCommandPool(device, &pool, nullptr, &command_pool), "make a command pool");
  const VkFenceCreateInfo unsignalled{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO};
  check(vkCreateFence(device, &unsignalled, nullptr, &fence), "make a fence");
  info.features.host_visible_images = has_host_visible_images(*this);
}

Context::~Context() {
  spare_local.reset();
  spare_host_visible.reset();
  spare_staging.reset();
  vkDestroyFence(device, fence, nullptr);
  vkDestroyCommandPool(device, command_pool, nullptr);
  vkDestroyDevice(device, nullptr);
}

std::vector<DeviceInfo> describe_devices() {
  const Instance instance;
  std::vector<DeviceInfo> described;
  for (VkPhysicalDevice device : instance.devices()) {
    described.push_back(PhysicalDevice(device).info);
  }
  return described;
}

Device::Device(std::uint32_t index) : context_(std::make_unique<Context>("", index)) {}

Device::Device(const std::string& driver_library)
    : context_(std::make_unique<Context>(driver_library, 0)) {}

Device::~Device() {
  kept_.reset();
  // Destroying a device that is still at work would wait for it. The process's end frees it.
  if (context_->busy) [[maybe_unused]]
    const Context* abandoned = context_.release();
}

const DeviceInfo& Device::info() const { return context_->info; }

}  // namespace litmus::vulkan
