// The Vulkan objects behind a Device. Private to this folder, like every header that includes it.
#pragma once

#include <volk.h>

#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "harness/vulkan/arena.h"
#include "harness/vulkan/device_info.h"

namespace litmus::vulkan {

// Throws std::runtime_error, as "cannot <action>: <result>".
void check(VkResult result, const char* action);

// The result of one of Vulkan's count-then-fill calls.
template <typename T>
std::vector<T> enumerate(const auto& call, auto... arguments) {
  std::uint32_t count = 0;
  call(arguments..., &count, nullptr);
  std::vector<T> items(count);
  call(arguments..., &count, items.data());
  items.resize(count);
  return items;
}

// One stage, in each of Vulkan's three ways to name it.
struct StageNames {
  VkShaderStageFlagBits shader;
  VkPipelineStageFlags pipeline;
  VkPipelineBindPoint bind_point;
};

constexpr StageNames vulkan_names(ShaderStage stage) {
  switch (stage) {
    case ShaderStage::compute:
      return {VK_SHADER_STAGE_COMPUTE_BIT, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT,
              VK_PIPELINE_BIND_POINT_COMPUTE};
    case ShaderStage::vertex:
      return {VK_SHADER_STAGE_VERTEX_BIT, VK_PIPELINE_STAGE_VERTEX_SHADER_BIT,
              VK_PIPELINE_BIND_POINT_GRAPHICS};
    case ShaderStage::fragment: break;
  }
  return {VK_SHADER_STAGE_FRAGMENT_BIT, VK_PIPELINE_STAGE_FRAGMENT_SHADER_BIT,
          VK_PIPELINE_BIND_POINT_GRAPHICS};
}

class Instance {
 public:
  // Through the system's loader if no library is named.
  explicit Instance(const std::string& driver_library = "");
  Instance(const Instance&) = delete;
  Instance& operator=(const Instance&) = delete;
  ~Instance();

  // Those that support Vulkan 1.2 and can compute.
  std::vector<VkPhysicalDevice> devices() const;

  // Throws what a validation layer has said, if anything.
  void check_validation() const;

 private:
  VkInstance instance_ = VK_NULL_HANDLE;
  VkDebugUtilsMessengerEXT messenger_ = VK_NULL_HANDLE;
  std::string complaint_;
};

struct Context {
  Context(const std::string& driver_library, std::uint32_t index);
  ~Context();

  Instance instance;
  DeviceInfo info;
  VkPhysicalDeviceLimits limits{};
  VkPhysicalDeviceMemoryProperties memory_properties{};
  VkDevice device = VK_NULL_HANDLE;
  VkQueue queue = VK_NULL_HANDLE;
  VkCommandPool command_pool = VK_NULL_HANDLE;
  VkFence fence = VK_NULL_HANDLE;

  // The last pipeline's, so that the next one allocates nothing and sees the same addresses.
  std::unique_ptr<Arena> spare_local;
  std::unique_ptr<Arena> spare_host_visible;
  std::unique_ptr<Arena> spare_staging;

  // Commands may still be running, so nothing may be destroyed.
  bool busy = false;
};

// Owns objects of a device, and destroys them last first.
class Objects {
 public:
  explicit Objects(const Context& context) : context_(context) {}
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects() {
    for (; !disposals_.empty() && !context_.busy; disposals_.pop_back()) disposals_.back()();
  }

  template <typename Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <typename Info, typename Handle>
  Handle make(VkResult (*create)(VkDevice, const Info*, const VkAllocationCallbacks*, Handle*),
              Destroy<Handle> destroy, const char* action, const std::type_identity_t<Info>& info) {
    Handle handle = VK_NULL_HANDLE;
    check(create(context_.device, &info, nullptr, &handle), action);
    return adopt(handle, destroy);
  }

  template <typename Handle>
  Handle adopt(Handle handle, Destroy<Handle> destroy) {
    defer([=, device = context_.device] { destroy(device, handle, nullptr); });
    return handle;
  }

  void defer(std::function<void()> disposal) { disposals_.push_back(std::move(disposal)); }

 private:
  const Context& context_;
  std::vector<std::function<void()>> disposals_;
};

}  // namespace litmus::vulkan
