#include "harness/vulkan/feature_chain.h"

#include <algorithm>
#include <utility>

#include "harness/vulkan/context.h"

namespace litmus::vulkan {

bool Features::has(std::string_view name) const {
  return std::ranges::find(names, name) != names.end();
}

FeatureChain::FeatureChain(VkPhysicalDevice device, std::uint32_t api_minor) {
  const auto offered =
      enumerate<VkExtensionProperties>(vkEnumerateDeviceExtensionProperties, device, nullptr);
  const auto enable = [&](const char* name) {
    const bool is_offered = std::ranges::any_of(
        offered, [&](const auto& each) { return std::string_view(each.extensionName) == name; });
    if (is_offered) extensions_.push_back(name);
    return is_offered;
  };
  const auto link = [&](bool is_known, auto& structure, VkStructureType type) {
    if (!is_known) return;
    structure.sType = type;
    structure.pNext = std::exchange(head_.pNext, &structure);
  };
  const bool is_1_3 = api_minor >= 3;

  head_.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  link(true, v11_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES);
  link(true, v12_, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES);
  link(enable("VK_EXT_shader_demote_to_helper_invocation") || is_1_3, demote_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_DEMOTE_TO_HELPER_INVOCATION_FEATURES);
  link(enable("VK_EXT_subgroup_size_control") || is_1_3, size_control_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SUBGROUP_SIZE_CONTROL_FEATURES);
  link(enable("VK_KHR_zero_initialize_workgroup_memory") || is_1_3, zeroing_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ZERO_INITIALIZE_WORKGROUP_MEMORY_FEATURES);
  link(enable("VK_KHR_maintenance4") || is_1_3, maintenance4_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MAINTENANCE_4_FEATURES);
  link(enable("VK_KHR_shader_integer_dot_product") || is_1_3, dot_product_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_INTEGER_DOT_PRODUCT_FEATURES);
  link(enable("VK_KHR_workgroup_memory_explicit_layout"), explicit_layout_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR);
  link(enable("VK_KHR_shader_subgroup_uniform_control_flow"), uniform_flow_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_SUBGROUP_UNIFORM_CONTROL_FLOW_FEATURES_KHR);
  link(enable("VK_EXT_shader_atomic_float"), floats_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT);
  link(enable("VK_EXT_shader_atomic_float2"), floats2_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT);
  link(enable("VK_EXT_shader_image_atomic_int64"), wide_images_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT);
  link(enable("VK_KHR_pipeline_executable_properties"), executables_,
       VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR);
  for (const char* without_features :
       {"VK_KHR_shader_non_semantic_info", "VK_EXT_shader_subgroup_ballot",
        "VK_EXT_shader_subgroup_vote"}) {
    enable(without_features);
  }
}

#define VISIT(structure, member) visit(#member, (structure).member)

void FeatureChain::for_each(const std::function<void(const char*, VkBool32&)>& visit) {
  VISIT(head_.features, shaderInt64);
  VISIT(head_.features, shaderInt16);
  VISIT(head_.features, shaderFloat64);
  VISIT(head_.features, fragmentStoresAndAtomics);
  VISIT(head_.features, vertexPipelineStoresAndAtomics);
  VISIT(head_.features, sampleRateShading);
  VISIT(head_.features, shaderStorageImageExtendedFormats);
  VISIT(head_.features, shaderStorageImageReadWithoutFormat);
  VISIT(head_.features, shaderStorageImageWriteWithoutFormat);
  VISIT(head_.features, shaderUniformBufferArrayDynamicIndexing);
  VISIT(head_.features, shaderStorageBufferArrayDynamicIndexing);
  VISIT(head_.features, shaderStorageImageArrayDynamicIndexing);
  VISIT(v11_, variablePointers);
  VISIT(v11_, variablePointersStorageBuffer);
  VISIT(v11_, storageBuffer16BitAccess);
  VISIT(v11_, uniformAndStorageBuffer16BitAccess);
  VISIT(v11_, storagePushConstant16);
  VISIT(v12_, vulkanMemoryModel);
  VISIT(v12_, vulkanMemoryModelDeviceScope);
  VISIT(v12_, vulkanMemoryModelAvailabilityVisibilityChains);
  VISIT(v12_, bufferDeviceAddress);
  VISIT(v12_, shaderInt8);
  VISIT(v12_, shaderFloat16);
  VISIT(v12_, storageBuffer8BitAccess);
  VISIT(v12_, uniformAndStorageBuffer8BitAccess);
  VISIT(v12_, storagePushConstant8);
  VISIT(v12_, shaderBufferInt64Atomics);
  VISIT(v12_, shaderSharedInt64Atomics);
  VISIT(v12_, scalarBlockLayout);
  VISIT(v12_, uniformBufferStandardLayout);
  VISIT(v12_, shaderSubgroupExtendedTypes);
  VISIT(v12_, subgroupBroadcastDynamicId);
  VISIT(v12_, runtimeDescriptorArray);
  VISIT(v12_, shaderUniformTexelBufferArrayDynamicIndexing);
  VISIT(v12_, shaderStorageTexelBufferArrayDynamicIndexing);
  VISIT(v12_, shaderUniformBufferArrayNonUniformIndexing);
  VISIT(v12_, shaderStorageBufferArrayNonUniformIndexing);
  VISIT(v12_, shaderStorageImageArrayNonUniformIndexing);
  VISIT(v12_, shaderUniformTexelBufferArrayNonUniformIndexing);
  VISIT(v12_, shaderStorageTexelBufferArrayNonUniformIndexing);
  VISIT(demote_, shaderDemoteToHelperInvocation);
  VISIT(size_control_, subgroupSizeControl);
  VISIT(size_control_, computeFullSubgroups);
  VISIT(zeroing_, shaderZeroInitializeWorkgroupMemory);
  VISIT(maintenance4_, maintenance4);
  VISIT(dot_product_, shaderIntegerDotProduct);
  VISIT(explicit_layout_, workgroupMemoryExplicitLayout);
  VISIT(explicit_layout_, workgroupMemoryExplicitLayoutScalarBlockLayout);
  VISIT(explicit_layout_, workgroupMemoryExplicitLayout8BitAccess);
  VISIT(explicit_layout_, workgroupMemoryExplicitLayout16BitAccess);
  VISIT(uniform_flow_, shaderSubgroupUniformControlFlow);
  VISIT(floats_, shaderBufferFloat32Atomics);
  VISIT(floats_, shaderBufferFloat32AtomicAdd);
  VISIT(floats_, shaderBufferFloat64Atomics);
  VISIT(floats_, shaderBufferFloat64AtomicAdd);
  VISIT(floats_, shaderSharedFloat32Atomics);
  VISIT(floats_, shaderSharedFloat32AtomicAdd);
  VISIT(floats_, shaderSharedFloat64Atomics);
  VISIT(floats_, shaderSharedFloat64AtomicAdd);
  VISIT(floats_, shaderImageFloat32Atomics);
  VISIT(floats_, shaderImageFloat32AtomicAdd);
  VISIT(floats2_, shaderBufferFloat16Atomics);
  VISIT(floats2_, shaderBufferFloat16AtomicAdd);
  VISIT(floats2_, shaderBufferFloat16AtomicMinMax);
  VISIT(floats2_, shaderBufferFloat32AtomicMinMax);
  VISIT(floats2_, shaderBufferFloat64AtomicMinMax);
  VISIT(floats2_, shaderSharedFloat16Atomics);
  VISIT(floats2_, shaderSharedFloat16AtomicAdd);
  VISIT(floats2_, shaderSharedFloat16AtomicMinMax);
  VISIT(floats2_, shaderSharedFloat32AtomicMinMax);
  VISIT(floats2_, shaderSharedFloat64AtomicMinMax);
  VISIT(floats2_, shaderImageFloat32AtomicMinMax);
  VISIT(wide_images_, shaderImageInt64Atomics);
  VISIT(executables_, pipelineExecutableInfo);
}

std::vector<std::string> float_controls_of(const VkPhysicalDeviceVulkan12Properties& properties) {
  std::vector<std::string> names;
  const auto visit = [&](const char* name, VkBool32 holds) {
    if (holds == VK_TRUE) names.emplace_back(name);
  };
  VISIT(properties, shaderDenormPreserveFloat16);
  VISIT(properties, shaderDenormPreserveFloat32);
  VISIT(properties, shaderDenormPreserveFloat64);
  VISIT(properties, shaderDenormFlushToZeroFloat16);
  VISIT(properties, shaderDenormFlushToZeroFloat32);
  VISIT(properties, shaderDenormFlushToZeroFloat64);
  VISIT(properties, shaderSignedZeroInfNanPreserveFloat16);
  VISIT(properties, shaderSignedZeroInfNanPreserveFloat32);
  VISIT(properties, shaderSignedZeroInfNanPreserveFloat64);
  VISIT(properties, shaderRoundingModeRTEFloat16);
  VISIT(properties, shaderRoundingModeRTEFloat32);
  VISIT(properties, shaderRoundingModeRTEFloat64);
  VISIT(properties, shaderRoundingModeRTZFloat16);
  VISIT(properties, shaderRoundingModeRTZFloat32);
  VISIT(properties, shaderRoundingModeRTZFloat64);
  return names;
}

#undef VISIT

}  // namespace litmus::vulkan
