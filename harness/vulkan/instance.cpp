#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

#include "harness/vulkan/context.h"
#include "harness/vulkan/physical_device.h"

namespace litmus::vulkan {
namespace {

std::string describe(VkResult result) {
  switch (result) {
    case VK_TIMEOUT: return "VK_TIMEOUT";
    case VK_ERROR_OUT_OF_HOST_MEMORY: return "VK_ERROR_OUT_OF_HOST_MEMORY";
    case VK_ERROR_OUT_OF_DEVICE_MEMORY: return "VK_ERROR_OUT_OF_DEVICE_MEMORY";
    case VK_ERROR_INITIALIZATION_FAILED: return "VK_ERROR_INITIALIZATION_FAILED";
    case VK_ERROR_DEVICE_LOST: return "the device was lost (VK_ERROR_DEVICE_LOST)";
    case VK_ERROR_LAYER_NOT_PRESENT: return "VK_ERROR_LAYER_NOT_PRESENT";
    case VK_ERROR_INCOMPATIBLE_DRIVER: return "no usable driver (VK_ERROR_INCOMPATIBLE_DRIVER)";
    case VK_ERROR_UNKNOWN: return "VK_ERROR_UNKNOWN";
    default: return fmt::format("VkResult {}", static_cast<int>(result));
  }
}

// The loader's own handshake with a driver. From version 5 on, the driver may be asked for any
// version of Vulkan.
PFN_vkGetInstanceProcAddr open_driver(const std::string& path) {
  void* library = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw std::runtime_error(dlerror());
  const auto negotiate = reinterpret_cast<VkResult (*)(std::uint32_t*)>(
      dlsym(library, "vk_icdNegotiateLoaderICDInterfaceVersion"));
  void* entry = dlsym(library, "vk_icdGetInstanceProcAddr");
  if (negotiate == nullptr || entry == nullptr) {
    throw std::runtime_error(path + " is not a Vulkan driver");
  }
  std::uint32_t interface_version = 5;
  check(negotiate(&interface_version), "agree on an interface with the driver");
  return reinterpret_cast<PFN_vkGetInstanceProcAddr>(entry);
}

VKAPI_ATTR VkBool32 VKAPI_CALL keep_first_complaint(
    VkDebugUtilsMessageSeverityFlagBitsEXT /*severity*/, VkDebugUtilsMessageTypeFlagsEXT /*type*/,
    const VkDebugUtilsMessengerCallbackDataEXT* data, void* kept) {
  auto& complaint = *static_cast<std::string*>(kept);
  if (complaint.empty()) complaint = data->pMessage;
  return VK_FALSE;
}

}  // namespace

void check(VkResult result, const char* action) {
  if (result != VK_SUCCESS) {
    throw std::runtime_error(fmt::format("cannot {}: {}", action, describe(result)));
  }
}

Instance::Instance(const std::string& driver_library) {
  const bool through_loader = driver_library.empty();
  if (!through_loader) {
    volkInitializeCustom(open_driver(driver_library));
  } else if (volkInitialize() != VK_SUCCESS) {
    throw std::runtime_error("no Vulkan loader is installed (on Debian: libvulkan1)");
  }

  // The loader itself provides this extension, whatever the drivers have.
  const char* const extension = VK_EXT_DEBUG_UTILS_EXTENSION_NAME;
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO,
                                      .pApplicationName = "litmus",
                                      .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{.sType = VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO,
                                  .pApplicationInfo = &application,
                                  .enabledExtensionCount = through_loader ? 1U : 0U,
                                  .ppEnabledExtensionNames = &extension};
  check(vkCreateInstance(&info, nullptr, &instance_), "start Vulkan");
  volkLoadInstance(instance_);
  if (!through_loader) return;

  const VkDebugUtilsMessengerCreateInfoEXT messenger{
      .sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_MESSENGER_CREATE_INFO_EXT,
      .messageSeverity = VK_DEBUG_UTILS_MESSAGE_SEVERITY_WARNING_BIT_EXT |
                         VK_DEBUG_UTILS_MESSAGE_SEVERITY_ERROR_BIT_EXT,
      .messageType = VK_DEBUG_UTILS_MESSAGE_TYPE_VALIDATION_BIT_EXT,
      .pfnUserCallback = keep_first_complaint,
      .pUserData = &complaint_};
  check(vkCreateDebugUtilsMessengerEXT(instance_, &messenger, nullptr, &messenger_),
        "listen for validation messages");
}

Instance::~Instance() {
  if (messenger_ != VK_NULL_HANDLE) vkDestroyDebugUtilsMessengerEXT(instance_, messenger_, nullptr);
  vkDestroyInstance(instance_, nullptr);
}

std::vector<VkPhysicalDevice> Instance::devices() const {
  auto found = enumerate<VkPhysicalDevice>(vkEnumeratePhysicalDevices, instance_);
  std::erase_if(found, [](VkPhysicalDevice device) { return !PhysicalDevice::is_usable(device); });
  return found;
}

void Instance::check_validation() const {
  if (!complaint_.empty()) throw std::runtime_error("the validation layer says: " + complaint_);
}

}  // namespace litmus::vulkan
