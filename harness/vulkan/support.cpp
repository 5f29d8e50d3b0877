// What a dispatch needs, against what a device has. Features go by their names in Vulkan.
#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/vulkan/context.h"
#include "harness/vulkan/formats.h"
#include "harness/vulkan/module.h"

namespace litmus::vulkan {
namespace {

using generators::Binding;
using generators::Dispatch;
using generators::Extent;

// Keeps the first thing that is missing.
struct Check {
  void lack(std::string what) {
    if (!missing) missing = std::move(what);
  }
  void require(bool present, std::string_view feature) {
    if (!present) lack(fmt::format("the device lacks {}", feature));
  }
  void require(std::string_view feature) {
    require(feature.empty() || device.features.has(feature), feature);
  }
  void require_within(std::size_t needed, std::uint32_t limit, std::string_view what) {
    if (needed > limit)
      lack(fmt::format("needs {} {}, and the device allows {}", needed, what, limit));
  }
  void require_each_within(Extent needed, Extent limit, const char* what) {
    require_within(needed.x, limit.x, what);
    require_within(needed.y, limit.y, fmt::format("{} along y", what));
    require_within(needed.z, limit.z, fmt::format("{} along z", what));
  }
  void require_capability(spv::Capability capability);
  void require_stage();
  void require_subgroup_size();
  void require_format(const generators::Memory& memory, VkFormatFeatureFlags use, const char* as);
  void require_image(const generators::Memory& memory);
  void require_binding(const Binding& binding);
  void require_memories();

  const Dispatch& dispatch;
  const DeviceInfo& device;
  const Limits& limits = device.limits;
  std::optional<std::string> missing;
};

void Check::require_capability(spv::Capability capability) {
  const auto subgroup = [&](VkSubgroupFeatureFlags operation, const char* name) {
    require((device.features.subgroup_operations & operation) != 0, name);
    require((device.features.subgroup_stages & vulkan_names(dispatch.stage).shader) != 0,
            "subgroup operations in this stage (subgroupSupportedStages)");
  };
  using enum spv::Capability;
  switch (capability) {
    case GroupNonUniform: return subgroup(VK_SUBGROUP_FEATURE_BASIC_BIT, "basic subgroups");
    case GroupNonUniformVote: return subgroup(VK_SUBGROUP_FEATURE_VOTE_BIT, "subgroup votes");
    case GroupNonUniformArithmetic:
      return subgroup(VK_SUBGROUP_FEATURE_ARITHMETIC_BIT, "subgroup arithmetic");
    case GroupNonUniformBallot: return subgroup(VK_SUBGROUP_FEATURE_BALLOT_BIT, "subgroup ballots");
    case GroupNonUniformShuffle:
      return subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_BIT, "subgroup shuffles");
    case GroupNonUniformShuffleRelative:
      return subgroup(VK_SUBGROUP_FEATURE_SHUFFLE_RELATIVE_BIT, "relative subgroup shuffles");
    case GroupNonUniformClustered:
      return subgroup(VK_SUBGROUP_FEATURE_CLUSTERED_BIT, "clustered subgroup operations");
    case GroupNonUniformQuad: return subgroup(VK_SUBGROUP_FEATURE_QUAD_BIT, "quad operations");
    default:
      if (const char* feature = feature_for(capability)) return require(feature);
      lack(fmt::format("needs the SPIR-V capability {}, which litmus does not enable",
                       name_of(capability)));
  }
}

void Check::require_stage() {
  switch (dispatch.stage) {
    case ShaderStage::compute:
      require_each_within(dispatch.workgroups, limits.workgroups, "workgroups");
      require_within(dispatch.workgroup_size.count(), limits.invocations,
                     "invocations in a workgroup");
      require_each_within(dispatch.workgroup_size, limits.workgroup_size,
                          "invocations in a workgroup");
      require_within(dispatch.workgroup_memory_bytes, limits.workgroup_memory_bytes,
                     "bytes of workgroup memory");
      return require_subgroup_size();
    case ShaderStage::vertex:
      require(device.features.graphics, "a graphics queue");
      return require("vertexPipelineStoresAndAtomics");
    case ShaderStage::fragment:
      require(device.features.graphics, "a graphics queue");
      require("fragmentStoresAndAtomics");
      if (dispatch.sample_shading) require("sampleRateShading");
      return require_within(dispatch.workgroups.x, limits.quads, "quads");
  }
}

void Check::require_subgroup_size() {
  const std::uint32_t size = dispatch.subgroup_size;
  if (size == 0 || size == device.subgroup_size) return;
  if (!device.can_require(size)) {
    return lack(fmt::format("needs subgroups of {}, and the device's have {} invocations", size,
                            device.subgroup_size));
  }
  require_within((dispatch.workgroup_size.count() + size - 1) / size, limits.subgroups,
                 "subgroups in a workgroup");
}

void Check::require_format(const generators::Memory& memory, VkFormatFeatureFlags use,
                           const char* as) {
  const std::vector<std::uint32_t>& uses =
      memory.is_image() ? device.features.image_formats : device.features.buffer_formats;
  const std::size_t format = vulkan_format(memory.format);
  if (format >= uses.size() || (uses[format] & use) == 0) {
    require(false, fmt::format("{} of the format {}", as, name_of(memory.format)));
  }
}

void Check::require_image(const generators::Memory& memory) {
  const std::array size{memory.image.x, memory.image.y, memory.image.z};
  const std::array sides{limits.image_side.x, limits.image_side.y, limits.image_side.z};
  constexpr std::array along{"texels in a row", "rows of texels", "slices of texels"};
  for (std::size_t axis = 0; axis < size.size(); ++axis) {
    if (axis < memory.dimensions) {
      require_within(size[axis], sides.at(memory.dimensions - 1), along[axis]);
    } else {
      require_within(size[axis], limits.image_layers, "layers of texels");
    }
  }
  require(!memory.host_visible || device.features.host_visible_images,
          "a memory type for images with VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT");
  require_format(memory, VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT, "storage images");
}

void Check::require_binding(const Binding& binding) {
  require_within(std::size_t{binding.set} + 1, limits.sets, "descriptor sets");
  const generators::Memory& memory = dispatch.memories.at(index(binding.memory));
  if (memory.is_image()) return;
  const std::uint64_t bytes = dispatch.bytes_of(binding);
  std::uint32_t alignment = limits.texel_alignment;
  if (binding.kind == Binding::Kind::storage) {
    require_within(bytes, limits.buffer_bytes, "bytes in a buffer");
    alignment = limits.buffer_alignment;
  } else if (binding.kind == Binding::Kind::uniform) {
    require_within(bytes, limits.uniform_bytes, "bytes in a uniform buffer");
    alignment = limits.uniform_alignment;
  } else {
    require_within(bytes / memory.format.bytes(), limits.texels, "texels in a buffer");
    require_format(memory,
                   binding.kind == Binding::Kind::storage_texel
                       ? VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT
                       : VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT,
                   "such texel buffers");
  }
  if (binding.offset % alignment != 0) {
    lack(fmt::format("binds a buffer at offset {}, and the device needs a multiple of {}",
                     binding.offset, alignment));
  }
}

void Check::require_memories() {
  bool has_pointers = !dispatch.push_constants.pointers.empty();
  for (const generators::Memory& memory : dispatch.memories) {
    if (memory.is_image()) require_image(memory);
    has_pointers |= !memory.pointers.empty();
  }
  if (has_pointers) require("bufferDeviceAddress");
  require_within(dispatch.push_constants.words.size() * sizeof(std::uint32_t),
                 limits.push_constant_bytes, "bytes of push constants");

  // Vulkan counts a storage texel buffer as a storage image.
  std::array<std::size_t, 4> of_kind{};
  for (const Binding& binding : dispatch.bindings) {
    require_binding(binding);
    const bool is_image = dispatch.memories[index(binding.memory)].is_image();
    ++of_kind.at(index(is_image ? Binding::Kind::storage_texel : binding.kind));
  }
  const auto [storage, uniform, images, sampled] = of_kind;
  require_within(images, limits.image_bindings, "storage images");
  require_within(storage, limits.buffer_bindings, "storage buffers");
  require_within(uniform, limits.uniform_bindings, "uniform buffers");
  require_within(sampled, limits.sampled_bindings, "uniform texel buffers");
}

}  // namespace

const char* feature_for(spv::Capability capability) {
  using enum spv::Capability;
  switch (capability) {
    case Shader:
    case Matrix:
    case ImageQuery:
    case DerivativeControl:
    case StorageImageExtendedFormats:
    case Sampled1D:
    case Image1D:
    case SampledBuffer:
    case ImageBuffer:
    case DeviceGroup:
    case ShaderNonUniform:
    case Int64Atomics:
    case AtomicFloat16AddEXT:
    case AtomicFloat32AddEXT:
    case AtomicFloat64AddEXT:
    case AtomicFloat16MinMaxEXT:
    case AtomicFloat32MinMaxEXT:
    case AtomicFloat64MinMaxEXT:
    case DenormPreserve:
    case DenormFlushToZero:
    case SignedZeroInfNanPreserve:
    case RoundingModeRTE:
    case RoundingModeRTZ: return "";
    case VulkanMemoryModel: return "vulkanMemoryModel";
    case VulkanMemoryModelDeviceScope: return "vulkanMemoryModelDeviceScope";
    case PhysicalStorageBufferAddresses: return "bufferDeviceAddress";
    case Int8: return "shaderInt8";
    case Int16: return "shaderInt16";
    case Int64: return "shaderInt64";
    case Float16: return "shaderFloat16";
    case Float64: return "shaderFloat64";
    case Int64ImageEXT: return "shaderImageInt64Atomics";
    case StorageBuffer8BitAccess: return "storageBuffer8BitAccess";
    case UniformAndStorageBuffer8BitAccess: return "uniformAndStorageBuffer8BitAccess";
    case StoragePushConstant8: return "storagePushConstant8";
    case StorageBuffer16BitAccess: return "storageBuffer16BitAccess";
    case UniformAndStorageBuffer16BitAccess: return "uniformAndStorageBuffer16BitAccess";
    case StoragePushConstant16: return "storagePushConstant16";
    case WorkgroupMemoryExplicitLayoutKHR: return "workgroupMemoryExplicitLayout";
    case WorkgroupMemoryExplicitLayout8BitAccessKHR:
      return "workgroupMemoryExplicitLayout8BitAccess";
    case WorkgroupMemoryExplicitLayout16BitAccessKHR:
      return "workgroupMemoryExplicitLayout16BitAccess";
    case VariablePointers: return "variablePointers";
    case VariablePointersStorageBuffer: return "variablePointersStorageBuffer";
    case DemoteToHelperInvocation: return "shaderDemoteToHelperInvocation";
    case SampleRateShading: return "sampleRateShading";
    case StorageImageReadWithoutFormat: return "shaderStorageImageReadWithoutFormat";
    case StorageImageWriteWithoutFormat: return "shaderStorageImageWriteWithoutFormat";
    case DotProduct:
    case DotProductInputAll:
    case DotProductInput4x8Bit:
    case DotProductInput4x8BitPacked: return "shaderIntegerDotProduct";
    case SubgroupBallotKHR: return "VK_EXT_shader_subgroup_ballot";
    case SubgroupVoteKHR: return "VK_EXT_shader_subgroup_vote";
    case RuntimeDescriptorArray: return "runtimeDescriptorArray";
    case UniformBufferArrayDynamicIndexing: return "shaderUniformBufferArrayDynamicIndexing";
    case StorageBufferArrayDynamicIndexing: return "shaderStorageBufferArrayDynamicIndexing";
    case StorageImageArrayDynamicIndexing: return "shaderStorageImageArrayDynamicIndexing";
    case UniformTexelBufferArrayDynamicIndexing:
      return "shaderUniformTexelBufferArrayDynamicIndexing";
    case StorageTexelBufferArrayDynamicIndexing:
      return "shaderStorageTexelBufferArrayDynamicIndexing";
    case UniformBufferArrayNonUniformIndexing: return "shaderUniformBufferArrayNonUniformIndexing";
    case StorageBufferArrayNonUniformIndexing: return "shaderStorageBufferArrayNonUniformIndexing";
    case StorageImageArrayNonUniformIndexing: return "shaderStorageImageArrayNonUniformIndexing";
    case UniformTexelBufferArrayNonUniformIndexing:
      return "shaderUniformTexelBufferArrayNonUniformIndexing";
    case StorageTexelBufferArrayNonUniformIndexing:
      return "shaderStorageTexelBufferArrayNonUniformIndexing";
    default: return nullptr;
  }
}

std::optional<std::string> missing_support(const DeviceInfo& device, const Dispatch& dispatch) {
  if (dispatch.memory_model == MemoryModel::opencl) return "a Vulkan driver runs no OpenCL kernels";
  const ModuleHead head = read_head(dispatch.spirv);
  Check needs{dispatch, device};
  needs.require(head.minor_version <= 5 || device.api_minor >= 3, "Vulkan 1.3, for SPIR-V 1.6");
  for (const spv::Capability capability : head.capabilities) needs.require_capability(capability);
  for (const std::string& feature : features_used_by(dispatch.spirv)) needs.require(feature);
  if (!device.features.has("scalarBlockLayout") && needs_scalar_layout(dispatch.spirv)) {
    needs.require("scalarBlockLayout");
  }
  needs.require_stage();
  needs.require_memories();
  return needs.missing;
}

}  // namespace litmus::vulkan
