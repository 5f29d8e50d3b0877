#include "harness/vulkan/physical_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>

#include "harness/vulkan/feature_chain.h"
#include "harness/vulkan/formats.h"

namespace litmus::vulkan {
namespace {

std::optional<std::uint32_t> family_with(VkPhysicalDevice device, VkQueueFlags flags) {
  const auto families =
      enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & flags) == flags) return i;
  }
  return std::nullopt;
}

Limits limits_of(const VkPhysicalDeviceLimits& limits) {
  const auto extent = [](const auto& sizes) {
    return generators::Extent(sizes[0], sizes[1], sizes[2]);
  };
  return {
      .workgroups = extent(limits.maxComputeWorkGroupCount),
      .workgroup_size = extent(limits.maxComputeWorkGroupSize),
      .invocations = limits.maxComputeWorkGroupInvocations,
      .workgroup_memory_bytes = limits.maxComputeSharedMemorySize,
      .buffer_bytes = limits.maxStorageBufferRange,
      .uniform_bytes = limits.maxUniformBufferRange,
      .texels = limits.maxTexelBufferElements,
      .buffer_alignment = static_cast<std::uint32_t>(limits.minStorageBufferOffsetAlignment),
      .uniform_alignment = static_cast<std::uint32_t>(limits.minUniformBufferOffsetAlignment),
      .texel_alignment = static_cast<std::uint32_t>(limits.minTexelBufferOffsetAlignment),
      .sets = limits.maxBoundDescriptorSets,
      .buffer_bindings = limits.maxPerStageDescriptorStorageBuffers,
      .uniform_bindings = limits.maxPerStageDescriptorUniformBuffers,
      .image_bindings = limits.maxPerStageDescriptorStorageImages,
      .sampled_bindings = limits.maxPerStageDescriptorSampledImages,
      .image_side = {limits.maxImageDimension1D, limits.maxImageDimension2D,
                     limits.maxImageDimension3D},
      .image_layers = limits.maxImageArrayLayers,
      .push_constant_bytes = limits.maxPushConstantsSize,
      .quads = std::min(limits.maxFramebufferWidth, limits.maxViewportDimensions[0]) / 2,
  };
}

void read_subgroup_sizes(VkPhysicalDevice device, Limits& limits) {
  VkPhysicalDeviceSubgroupSizeControlProperties sizes{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_PROPERTIES};
  VkPhysicalDeviceProperties2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &sizes};
  vkGetPhysicalDeviceProperties2(device, &head);
  if ((sizes.requiredSubgroupSizeStages & VK_SHADER_STAGE_COMPUTE_BIT) == 0) return;
  limits.least_subgroup_size = sizes.minSubgroupSize;
  limits.greatest_subgroup_size = sizes.maxSubgroupSize;
  limits.subgroups = sizes.maxComputeWorkgroupSubgroups;
}

void read_formats(VkPhysicalDevice device, Features& features) {
  for (int format = VK_FORMAT_UNDEFINED; format <= last_plain_format; ++format) {
    VkFormatProperties uses{};
    vkGetPhysicalDeviceFormatProperties(device, static_cast<VkFormat>(format), &uses);
    features.image_formats.push_back(uses.optimalTilingFeatures);
    features.buffer_formats.push_back(uses.bufferFeatures);
  }
}

}  // namespace

bool PhysicalDevice::is_usable(VkPhysicalDevice device) {
  VkPhysicalDeviceProperties properties;
  vkGetPhysicalDeviceProperties(device, &properties);
  return properties.apiVersion >= VK_API_VERSION_1_2 && family_with(device, VK_QUEUE_COMPUTE_BIT);
}

PhysicalDevice::PhysicalDevice(VkPhysicalDevice device) : handle(device) {
  const auto universal = family_with(device, VK_QUEUE_COMPUTE_BIT | VK_QUEUE_GRAPHICS_BIT);
  info.features.graphics = universal.has_value();
  queue_family = universal ? *universal : family_with(device, VK_QUEUE_COMPUTE_BIT).value();

  VkPhysicalDeviceVulkan12Properties v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_PROPERTIES};
  VkPhysicalDeviceVulkan11Properties v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_PROPERTIES,
                                         &v12};
  VkPhysicalDeviceProperties2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROPERTIES_2, &v11};
  vkGetPhysicalDeviceProperties2(handle, &head);
  const VkPhysicalDeviceProperties& core = head.properties;

  info.name = core.deviceName;
  // It calls itself llvmpipe, after the OpenGL driver beneath it.
  info.driver = v12.driverID == VK_DRIVER_ID_MESA_LLVMPIPE ? "lavapipe" : v12.driverName;
  info.driver_version = v12.driverInfo;
  if (info.driver_version.empty()) {
    info.driver_version = fmt::format("{}.{}.{}", VK_API_VERSION_MAJOR(core.driverVersion),
                                      VK_API_VERSION_MINOR(core.driverVersion),
                                      VK_API_VERSION_PATCH(core.driverVersion));
  }
  info.version = core.driverVersion;
  info.api_minor = VK_API_VERSION_MINOR(core.apiVersion);
  info.software = core.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  info.subgroup_size = v11.subgroupSize;
  info.features.subgroup_operations = v11.subgroupSupportedOperations;
  info.features.subgroup_stages = v11.subgroupSupportedStages;
  limits = core.limits;
  info.limits = limits_of(limits);

  std::vector<std::string>& names = info.features.names;
  names = float_controls_of(v12);
  FeatureChain chain(handle, info.api_minor);
  vkGetPhysicalDeviceFeatures2(handle, chain.head());
  chain.for_each([&](const char* name, VkBool32 flag) {
    if (flag == VK_TRUE) names.emplace_back(name);
  });
  names.insert(names.end(), chain.extensions().begin(), chain.extensions().end());
  if (info.features.has("subgroupSizeControl")) read_subgroup_sizes(handle, info.limits);
  read_formats(handle, info.features);
}

VkDevice PhysicalDevice::open() const {
  FeatureChain chain(handle, info.api_minor);
  chain.for_each([&](const char* name, VkBool32& flag) { flag = info.features.has(name); });

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo creation{
      .sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
      .pNext = chain.head(),
      .queueCreateInfoCount = 1,
      .pQueueCreateInfos = &queue,
      .enabledExtensionCount = static_cast<std::uint32_t>(chain.extensions().size()),
      .ppEnabledExtensionNames = chain.extensions().data()};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(handle, &creation, nullptr, &device), "open the device");
  return device;
}

}  // namespace litmus::vulkan
