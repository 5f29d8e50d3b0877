// What a dispatch needs, against what a device has. Features go by their names in Vulkan.
#include <fmt/core.h>

#include "harness/vulkan/context.h"
#include "harness/vulkan/module.h"

namespace litmus::vulkan {
namespace {

using generators::Dispatch;

// Keeps the first thing that is missing.
struct Check {
  void lack(std::string what) {
    if (!missing) missing = std::move(what);
  }
  void require(bool present, const char* feature) {
    if (!present) lack(fmt::format("the device lacks {}", feature));
  }
  void require_within(std::size_t needed, std::uint32_t limit, const char* what) {
    if (needed > limit)
      lack(fmt::format("needs {} {}, and the device allows {}", needed, what, limit));
  }
  void require_capability(spv::Capability capability);
  void require_stage();
  void require_memories();

  const Dispatch& dispatch;
  const Features& has;
  const Limits& limits;
  std::optional<std::string> missing;
};

void Check::require_capability(spv::Capability capability) {
  const auto subgroup = [&](VkSubgroupFeatureFlags operation, const char* name) {
    require((has.subgroup_operations & operation) != 0, name);
    require((has.subgroup_stages & vulkan_names(dispatch.stage).shader) != 0,
            "subgroup operations in this stage (subgroupSupportedStages)");
  };
  using enum spv::Capability;
  switch (capability) {
    case Shader:
    case Matrix:
    case ImageQuery:
    case DerivativeControl:
    case StorageImageExtendedFormats: return;
    case VulkanMemoryModel: return require(has.memory_model, "vulkanMemoryModel");
    case VulkanMemoryModelDeviceScope:
      return require(has.device_scope, "vulkanMemoryModelDeviceScope");
    case PhysicalStorageBufferAddresses:
      return require(has.buffer_device_address, "bufferDeviceAddress");
    case Int64: return require(has.int64, "shaderInt64");
    case VariablePointers: return require(has.variable_pointers, "variablePointers");
    case VariablePointersStorageBuffer:
      return require(has.variable_buffer_pointers, "variablePointersStorageBuffer");
    case DemoteToHelperInvocation: return require(has.demote, "shaderDemoteToHelperInvocation");
    case SampleRateShading: return require(has.sample_shading, "sampleRateShading");
    case GroupNonUniform: return subgroup(VK_SUBGROUP_FEATURE_BASIC_BIT, "basic subgroups");
    case GroupNonUniformVote: return subgroup(VK_SUBGROUP_FEATURE_VOTE_BIT, "subgroup votes");
    case GroupNonUniformArithmetic:
      return subgroup(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, "subgroup arithmetic");
    case GroupNonUniformBallot: return subgroup(VK_SUBGROUP_FEATURE_BALLOT_BIT, "subgroup ballots");
    case GroupNonUniformShuffle:
      return subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_BIT, "subgroup shuffles");
    case GroupNonUniformQuad: return subgroup(VK_SUBGROUP_FEATURE_QUAD_BIT, "quad operations");
    default:
      lack(fmt::format("needs SPIR-V capability {}, which litmus does not enable",
                       static_cast<std::uint32_t>(capability)));
  }
}

void Check::require_stage() {
  switch (dispatch.stage) {
    case ShaderStage::compute:
      require_within(dispatch.workgroups, limits.workgroups, "workgroups");
      return require_within(dispatch.workgroup_size, limits.workgroup_size,
                            "invocations in a workgroup");
    case ShaderStage::fragment:
      require(has.graphics, "a graphics queue");
      require(has.fragment_stores, "fragmentStoresAndAtomics");
      if (dispatch.sample_shading) require(has.sample_shading, "sampleRateShading");
      return require_within(dispatch.workgroups, limits.quads, "quads");
  }
}

void Check::require_memories() {
  for (const generators::Memory& memory : dispatch.memories) {
    if (memory.is_image()) {
      require_within(memory.image_width, limits.image_side, "texels in a row");
      require_within(memory.words.size() / memory.image_width, limits.image_side, "rows of texels");
    } else {
      require_within(memory.words.size() * sizeof(std::uint32_t), limits.buffer_bytes,
                     "bytes in a buffer");
    }
  }
  std::size_t images = 0;
  for (const generators::MemoryId id : dispatch.bindings) {
    if (dispatch.memories.at(index(id)).is_image()) ++images;
  }
  require_within(images, limits.image_bindings, "storage images");
  require_within(dispatch.bindings.size() - images, limits.buffer_bindings, "storage buffers");
  if (!dispatch.addresses.empty()) require(has.buffer_device_address, "bufferDeviceAddress");
  require_within(dispatch.addresses.size(), limits.addresses, "addresses in push constants");
}

}  // namespace

std::optional<std::string> missing_support(const DeviceInfo& device, const Dispatch& dispatch) {
  if (dispatch.memory_model == MemoryModel::opencl) return "a Vulkan driver runs no OpenCL kernels";
  const ModuleHead head = read_head(dispatch.spirv);
  Check needs{dispatch, device.features, device.limits};
  needs.require(head.minor_version <= 5 || device.api_minor >= 3, "Vulkan 1.3, for SPIR-V 1.6");
  for (const spv::Capability capability : head.capabilities) needs.require_capability(capability);
  needs.require_stage();
  needs.require_memories();
  return needs.missing;
}

}  // namespace litmus::vulkan
