#include "harness/vulkan/physical_device.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <string_view>

namespace litmus::vulkan {
namespace {

constexpr const char* demote_extension = VK_EXT_SHADER_DEMOTE_TO_HELPER_INVOCATION_EXTENSION_NAME;

std::optional<std::uint32_t> family_with(VkPhysicalDevice device, VkQueueFlags flags) {
  const auto families =
      enumerate<VkQueueFamilyProperties>(vkGetPhysicalDeviceQueueFamilyProperties, device);
  for (std::uint32_t i = 0; i < families.size(); ++i) {
    if ((families[i].queueFlags & flags) == flags) return i;
  }
  return std::nullopt;
}

bool has_extension(VkPhysicalDevice device, std::string_view name) {
  const auto all =
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
  return std::any_of(all.begin(), all.end(),
                     [&](const auto& each) { return each.extensionName == name; });
}

// Vulkan's feature structures, linked as far as the device knows them. Vulkan 1.3 has both of the
// optional ones.
struct FeatureChain {
  FeatureChain(bool with_demote, std::uint32_t api_minor) {
    if (with_demote) v12.pNext = &demote;
    if (api_minor >= 3) demote.pNext = &size_control;
  }
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  // Calls `visit` with each of our flags and the Vulkan feature that it stands for.
  void pair_with(auto& ours, const auto& visit) {
    visit(ours.memory_model, v12.vulkanMemoryModel);
    visit(ours.device_scope, v12.vulkanMemoryModelDeviceScope);
    visit(ours.chains, v12.vulkanMemoryModelAvailabilityVisibilityChains);
    visit(ours.buffer_device_address, v12.bufferDeviceAddress);
    visit(ours.int64, head.features.shaderInt64);
    visit(ours.variable_pointers, v11.variablePointers);
    visit(ours.variable_buffer_pointers, v11.variablePointersStorageBuffer);
    visit(ours.fragment_stores, head.features.fragmentStoresAndAtomics);
    visit(ours.sample_shading, head.features.sampleRateShading);
    visit(ours.demote, demote.shaderDemoteToHelperInvocation);
    visit(ours.full_subgroups, size_control.computeFullSubgroups);
  }

  VkPhysicalDeviceSubgroupSizeControlFeatures size_control{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES};

  VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES};
  VkPhysicalDeviceVulkan12Features v12{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES};
  VkPhysicalDeviceVulkan11Features v11{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES, &v12};
  VkPhysicalDeviceFeatures2 head{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2, &v11};
};

Limits limits_of(const VkPhysicalDeviceLimits& limits) {
  return {
      .workgroups = limits.maxComputeWorkGroupCount[0],
      .workgroup_size =
          std::min(limits.maxComputeWorkGroupSize[0], limits.maxComputeWorkGroupInvocations),
      .workgroup_memory_bytes = limits.maxComputeSharedMemorySize,
      .buffer_bytes = limits.maxStorageBufferRange,
      .buffer_bindings = limits.maxPerStageDescriptorStorageBuffers,
      .image_bindings = limits.maxPerStageDescriptorStorageImages,
      .image_side = limits.maxImageDimension2D,
      .addresses = limits.maxPushConstantsSize / std::uint32_t{sizeof(VkDeviceAddress)},
      .quads = std::min(limits.maxFramebufferWidth, limits.maxViewportDimensions[0]) / 2,
  };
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
  info.api_minor = VK_API_VERSION_MINOR(core.apiVersion);
  info.software = core.deviceType == VK_PHYSICAL_DEVICE_TYPE_CPU;
  info.subgroup_size = v11.subgroupSize;
  info.features.subgroup_operations = v11.subgroupSupportedOperations;
  info.features.subgroup_stages = v11.subgroupSupportedStages;
  limits = core.limits;
  info.limits = limits_of(limits);

  FeatureChain chain(info.api_minor >= 3 || has_extension(handle, demote_extension),
                     info.api_minor);
  vkGetPhysicalDeviceFeatures2(handle, &chain.head);
  chain.pair_with(info.features, [](bool& ours, VkBool32 theirs) { ours = theirs == VK_TRUE; });
}

VkDevice PhysicalDevice::open() const {
  FeatureChain chain(info.api_minor >= 3 || info.features.demote, info.api_minor);
  chain.pair_with(info.features, [](bool ours, VkBool32& theirs) { theirs = ours; });
  const bool by_extension = info.features.demote && has_extension(handle, demote_extension);

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{.sType = VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO,
                                      .queueFamilyIndex = queue_family,
                                      .queueCount = 1,
                                      .pQueuePriorities = &priority};
  const VkDeviceCreateInfo creation{.sType = VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,
                                    .pNext = &chain.head,
                                    .queueCreateInfoCount = 1,
                                    .pQueueCreateInfos = &queue,
                                    .enabledExtensionCount = by_extension ? 1U : 0U,
                                    .ppEnabledExtensionNames = &demote_extension};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(handle, &creation, nullptr, &device), "open the device");
  return device;
}

}  // namespace litmus::vulkan
