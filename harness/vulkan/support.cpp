// What a dispatch needs, against what a device has. Features go by their names in Vulkan.
#include <fmt/core.h>
#include <volk.h>

#include "generators/shader/emit.h"
#include "harness/vulkan/device_info.h"
#include "harness/vulkan/module.h"

namespace litmus::vulkan {
namespace {

using generators::Dispatch;
using generators::Unsupported;

void require(bool present, const char* feature) {
  if (!present) throw Unsupported(fmt::format("the device lacks {}", feature));
}

void require_within(std::size_t needed, std::uint32_t limit, const char* what) {
  if (needed > limit) {
    throw Unsupported(fmt::format("needs {} {}, and the device allows {}", needed, what, limit));
  }
}

void require_capability(const Features& has, spv::Capability capability, ShaderStage stage) {
  const auto subgroup = [&](VkSubgroupFeatureFlags operation, const char* name) {
    require((has.subgroup_operations & operation) != 0, name);
    require(stage == ShaderStage::fragment ? has.fragment_subgroups : has.compute_subgroups,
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
      throw Unsupported(fmt::format("needs SPIR-V capability {}, which litmus does not enable",
                                    static_cast<std::uint32_t>(capability)));
  }
}

void require_stage(const DeviceInfo& device, const Dispatch& dispatch) {
  if (dispatch.stage == ShaderStage::compute) {
    require_within(dispatch.workgroups, device.limits.workgroups, "workgroups");
    require_within(dispatch.workgroup_size, device.limits.workgroup_size,
                   "invocations in a workgroup");
    return;
  }
  require(device.features.graphics, "a graphics queue");
  require(device.features.fragment_stores, "fragmentStoresAndAtomics");
  if (dispatch.sample_shading) require(device.features.sample_shading, "sampleRateShading");
  require_within(dispatch.workgroups, device.limits.quads, "quads");
}

void require_memories(const DeviceInfo& device, const Dispatch& dispatch) {
  const Limits& limits = device.limits;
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
    if (dispatch.memories.at(static_cast<std::size_t>(id)).is_image()) ++images;
  }
  require_within(images, limits.image_bindings, "storage images");
  require_within(dispatch.bindings.size() - images, limits.buffer_bindings, "storage buffers");
  if (!dispatch.addresses.empty()) {
    require(device.features.buffer_device_address, "bufferDeviceAddress");
    require_within(dispatch.addresses.size(), limits.addresses, "addresses in push constants");
  }
}

}  // namespace

void require_support(const DeviceInfo& device, const Dispatch& dispatch) {
  if (dispatch.memory_model == MemoryModel::opencl)
    throw Unsupported("a Vulkan driver runs no OpenCL kernels");
  const ModuleHead head = read_head(dispatch.spirv);
  require(head.minor_version <= 5 || device.api_minor >= 3, "Vulkan 1.3, for SPIR-V 1.6");
  for (const spv::Capability capability : head.capabilities) {
    require_capability(device.features, capability, dispatch.stage);
  }
  require_stage(device, dispatch);
  require_memories(device, dispatch);
}

}  // namespace litmus::vulkan
