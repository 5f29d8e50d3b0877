#include <algorithm>
#include <cstring>
#include <stdexcept>

#include "harness/vulkan/compile.h"
#include "harness/vulkan/device.h"

namespace litmus::vulkan {
namespace {

// This also keeps a driver from taking the shader from its cache. Turnip still prefers the texts of
// one that is there, so no pipeline is made without it.
constexpr VkPipelineCreateFlags capturing =
    VK_PIPELINE_CREATE_CAPTURE_INTERNAL_REPRESENTATIONS_BIT_KHR;

// The driver gives the count, then the sizes, and then the texts for which there is room.
std::vector<std::string> texts_of(VkDevice device, const VkPipelineExecutableInfoKHR& executable,
                                  std::span<const std::string_view> names) {
  std::vector<VkPipelineExecutableInternalRepresentationKHR> offered;
  std::uint32_t count = 0;
  const auto ask = [&] {
    check(vkGetPipelineExecutableInternalRepresentationsKHR(
              device, &executable, &count, offered.empty() ? nullptr : offered.data()),
          "get the driver's text of the shader");
  };
  ask();
  offered.resize(count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INTERNAL_REPRESENTATION_KHR});
  ask();
  std::vector<std::string> texts(names.size());
  for (std::size_t i = 0; i < names.size(); ++i) {
    const auto found =
        std::ranges::find_if(offered, [&](const auto& each) { return each.name == names[i]; });
    if (found == offered.end()) continue;
    texts[i].resize(found->dataSize);
    found->pData = texts[i].data();
  }
  ask();
  for (std::string& text : texts) text.resize(std::strlen(text.c_str()));
  return texts;
}

}  // namespace

void Device::keep_compiled(const generators::Dispatch& dispatch) {
  if (!kept_) kept_ = std::make_unique<Objects>(*context_);
  compile(*context_, *kept_, dispatch, capturing);
}

Representations Device::represent(const generators::Dispatch& dispatch,
                                  std::span<const std::string_view> names) {
  Objects owner(*context_);
  const VkPipelineInfoKHR pipeline{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INFO_KHR,
      .pipeline = compile(*context_, owner, dispatch, capturing).pipeline};
  if (names.empty()) return {};
  const auto executables = enumerate<VkPipelineExecutablePropertiesKHR>(
      vkGetPipelineExecutablePropertiesKHR, context_->device, &pipeline);
  for (std::uint32_t i = 0; i < executables.size(); ++i) {
    if ((executables[i].stages & vulkan_names(dispatch.stage).shader) == 0) continue;
    const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR,
                                                 nullptr, pipeline.pipeline, i};
    return {executables[i].subgroupSize, texts_of(context_->device, executable, names)};
  }
  throw std::runtime_error("the driver's pipeline has no executable for the shader");
}

}  // namespace litmus::vulkan
