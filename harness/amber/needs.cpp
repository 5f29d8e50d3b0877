#include "harness/amber/needs.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "harness/vulkan/module.h"
#include "litmus/shader_stage.h"

namespace litmus::amber {
namespace {

// Amber names a feature after the structure that holds it, and finds that through its extension.
// It parses VariablePointerFeatures too, but never enables them, and then fails the script.
struct FeatureGroup {
  std::string_view prefix;
  std::string_view extension;
  std::vector<std::string_view> features;
};

const std::vector<FeatureGroup>& feature_groups() {
  static const std::vector<FeatureGroup> groups{
      {"",
       "",
       {"fragmentStoresAndAtomics", "vertexPipelineStoresAndAtomics", "sampleRateShading",
        "shaderInt16", "shaderInt64", "shaderFloat64", "shaderStorageImageReadWithoutFormat",
        "shaderStorageImageWriteWithoutFormat", "shaderUniformBufferArrayDynamicIndexing",
        "shaderStorageBufferArrayDynamicIndexing", "shaderStorageImageArrayDynamicIndexing"}},
      {"VulkanMemoryModelFeatures.",
       "VK_KHR_vulkan_memory_model",
       {"vulkanMemoryModel", "vulkanMemoryModelDeviceScope"}},
      {"Float16Int8Features.", "VK_KHR_shader_float16_int8", {"shaderFloat16", "shaderInt8"}},
      {"Storage8BitFeatures.",
       "VK_KHR_8bit_storage",
       {"storageBuffer8BitAccess", "uniformAndStorageBuffer8BitAccess", "storagePushConstant8"}},
      {"Storage16BitFeatures.",
       "VK_KHR_16bit_storage",
       {"storageBuffer16BitAccess", "uniformAndStorageBuffer16BitAccess", "storagePushConstant16"}},
      {"SubgroupSizeControl.",
       "VK_EXT_subgroup_size_control",
       {"subgroupSizeControl", "computeFullSubgroups"}},
      {"ShaderSubgroupExtendedTypesFeatures.",
       "VK_KHR_shader_subgroup_extended_types",
       {"shaderSubgroupExtendedTypes"}},
      {"ZeroInitializeWorkgroupMemoryFeatures.",
       "VK_KHR_zero_initialize_workgroup_memory",
       {"shaderZeroInitializeWorkgroupMemory"}},
      {"BufferDeviceAddressFeatures.", "VK_KHR_buffer_device_address", {"bufferDeviceAddress"}}};
  return groups;
}

bool is_float_control(std::string_view name) {
  return name.starts_with("shaderDenorm") || name.starts_with("shaderRoundingMode") ||
         name.starts_with("shaderSignedZero");
}

// By its name in Vulkan.
void require_feature(Needs& needs, std::string_view name) {
  if (name.empty()) return;
  const auto group = std::ranges::find_if(feature_groups(), [&](const FeatureGroup& each) {
    return std::ranges::count(each.features, name) != 0;
  });
  if (name.starts_with("VK_")) {
    needs.lines.insert(fmt::format("DEVICE_EXTENSION {}", name));
  } else if (is_float_control(name)) {
    // Amber's own program fails every DEVICE_PROPERTY, and a property needs no enabling.
    needs.lines.insert(fmt::format("# The device must have {}.", name));
  } else if (group != feature_groups().end()) {
    needs.lines.insert(fmt::format("DEVICE_FEATURE {}{}", group->prefix, name));
    require_feature(needs, group->extension);
  } else {
    throw Inexpressible(fmt::format("it needs the feature {}, which Amber cannot enable", name));
  }
}

void require_capability(Needs& needs, spv::Capability capability, ShaderStage stage) {
  // In the order of the capabilities, from GroupNonUniform.
  constexpr std::array operations{"basic",           "vote",      "arithmetic", "ballot", "shuffle",
                                  "shuffleRelative", "clustered", "quad"};
  constexpr std::array stages{"compute", "fragment", "vertex"};
  const std::size_t operation = static_cast<std::uint32_t>(capability) -
                                static_cast<std::uint32_t>(spv::Capability::GroupNonUniform);
  if (operation < operations.size()) {
    needs.lines.insert(
        {fmt::format("DEVICE_FEATURE SubgroupSupportedOperations.{}", operations.at(operation)),
         fmt::format("DEVICE_FEATURE SubgroupSupportedStages.{}", stages.at(index(stage)))});
  } else if (const char* feature = vulkan::feature_for(capability)) {
    require_feature(needs, feature);
  } else {
    throw Inexpressible(
        fmt::format("it needs the SPIR-V capability {}, which litmus does not enable",
                    vulkan::name_of(capability)));
  }
}

void require_addressless(const generators::Memory& memory) {
  if (memory.pointers.empty()) return;
  throw Inexpressible("it needs a buffer's device address, which Amber cannot give to a shader");
}

void require_for_dispatch(Needs& needs, const generators::Dispatch& dispatch) {
  require_addressless(dispatch.push_constants);
  const vulkan::ModuleHead head = vulkan::read_head(dispatch.spirv);
  if (head.minor_version > 5) needs.vulkan_minor = 3;
  for (const spv::Capability each : head.capabilities)
    require_capability(needs, each, dispatch.stage);
  for (const std::string& each : vulkan::features_used_by(dispatch.spirv))
    require_feature(needs, each);
  if (vulkan::needs_scalar_layout(dispatch.spirv)) require_feature(needs, "scalarBlockLayout");

  if (dispatch.stage == ShaderStage::fragment) require_feature(needs, "fragmentStoresAndAtomics");
  if (dispatch.stage == ShaderStage::vertex)
    require_feature(needs, "vertexPipelineStoresAndAtomics");
  // Reading SampleId would turn it on too, but that is another shader: Honeykrisp is right on it,
  // and wrong when the pipeline asks.
  if (dispatch.sample_shading) {
    throw Inexpressible("it needs a pipeline with sample shading, which Amber cannot make");
  }
  if (dispatch.subgroup_size == 0) return;
  require_feature(needs, "subgroupSizeControl");
  if (dispatch.workgroup_size.x % dispatch.subgroup_size == 0)
    require_feature(needs, "computeFullSubgroups");
}

}  // namespace

void Needs::add(const Experiment& experiment) {
  for (const Store& store : experiment.stores) {
    require_addressless(store.memory);
    if (store.memory.is_arrayed) throw Inexpressible("it needs an array image, which Amber lacks");
    if (store.memory.is_image() && store.memory.host_visible) {
      throw Inexpressible("it needs an image in host-visible memory, which Amber cannot choose");
    }
  }
  for (const Step& step : experiment.steps) {
    require_for_dispatch(*this, step.dispatch);
    // GLSL gives the checking shader's atomics device scope, which that memory model makes
    // optional.
    if (step.check && lines.contains("DEVICE_FEATURE VulkanMemoryModelFeatures.vulkanMemoryModel"))
      require_feature(*this, "vulkanMemoryModelDeviceScope");
  }
}

// Amber chains a structure once for each of its features, in the order of their names. If the last
// one has two, it is left pointing at itself, and vkCreateDevice never returns. Only a driver with
// VK_EXT_descriptor_indexing escapes, since Amber then appends that structure.
std::string Needs::text() const {
  std::string text;
  for (const std::string& line : lines) text += line + '\n';
  const auto is_doubled = [&](const FeatureGroup& group) {
    const std::string start = fmt::format("DEVICE_FEATURE {}", group.prefix);
    return !group.prefix.empty() &&
           std::ranges::count_if(lines, [&](auto& line) { return line.starts_with(start); }) > 1;
  };
  const std::string last =
      "DEVICE_FEATURE ZeroInitializeWorkgroupMemoryFeatures.shaderZeroInitializeWorkgroupMemory";
  if (lines.contains(last) || std::ranges::none_of(feature_groups(), is_doubled)) return text;
  return fmt::format(
      "{}# No shader needs this one. Without it, Amber hangs in vkCreateDevice on a driver that\n"
      "# lacks VK_EXT_descriptor_indexing.\n{}\n",
      text, last);
}

}  // namespace litmus::amber
