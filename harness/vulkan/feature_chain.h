// Every optional part of Vulkan that a shader may need.
#pragma once

#include <volk.h>

#include <functional>
#include <string>
#include <vector>

namespace litmus::vulkan {

// Vulkan's feature structures, linked as far as the device knows them.
class FeatureChain {
 public:
  FeatureChain(VkPhysicalDevice device, std::uint32_t api_minor);
  FeatureChain(const FeatureChain&) = delete;
  FeatureChain& operator=(const FeatureChain&) = delete;

  VkPhysicalDeviceFeatures2* head() { return &head_; }
  // Those that the device has, of the ones that the features need.
  const std::vector<const char*>& extensions() const { return extensions_; }
  // None of these changes how a shader that does not use it is compiled, as robustness would.
  void for_each(const std::function<void(const char* name, VkBool32& flag)>& visit);

 private:
  std::vector<const char*> extensions_;
  VkPhysicalDeviceFeatures2 head_{};
  VkPhysicalDeviceVulkan11Features v11_{};
  VkPhysicalDeviceVulkan12Features v12_{};
  VkPhysicalDeviceShaderDemoteToHelperInvocationFeatures demote_{};
  VkPhysicalDeviceSubgroupSizeControlFeatures size_control_{};
  VkPhysicalDeviceZeroInitializeWorkgroupMemoryFeatures zeroing_{};
  VkPhysicalDeviceMaintenance4Features maintenance4_{};
  VkPhysicalDeviceShaderIntegerDotProductFeatures dot_product_{};
  VkPhysicalDeviceWorkgroupMemoryExplicitLayoutFeaturesKHR explicit_layout_{};
  VkPhysicalDeviceShaderSubgroupUniformControlFlowFeaturesKHR uniform_flow_{};
  VkPhysicalDeviceShaderAtomicFloatFeaturesEXT floats_{};
  VkPhysicalDeviceShaderAtomicFloat2FeaturesEXT floats2_{};
  VkPhysicalDeviceShaderImageAtomicInt64FeaturesEXT wide_images_{};
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR executables_{};
};

// The properties of float controls that hold, by name.
std::vector<std::string> float_controls_of(const VkPhysicalDeviceVulkan12Properties& properties);

}  // namespace litmus::vulkan
