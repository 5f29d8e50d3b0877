#include "harness/vulkan/device_list.h"

#include <cstdlib>

#include "harness/vulkan/device.h"
#include "harness/vulkan/libraries.h"
#include "harness/vulkan/members.h"

namespace litmus::vulkan {
namespace {

namespace fs = std::filesystem;
using process::Message;
using process::Runtime;

constexpr std::chrono::seconds listing_limit{30};
constexpr const char* chromium_swift_shader = "/usr/lib/chromium/vk_swiftshader_icd.json";

// A manifest at PREFIX/share/vulkan/icd.d may be that of an unpacked root, whose drivers load only
// with the root's own libraries.
Runtime runtime_for_manifest(const fs::path& manifest) {
  const fs::path prefix = fs::absolute(manifest).lexically_normal().parent_path() / "../../..";
  const auto loader = find_library(prefix, "libvulkan.so.1");
  const bool installed = prefix.lexically_normal() == "/usr/";
  Runtime runtime = loader && !installed ? runtime_of(loader->parent_path()) : Runtime{};
  runtime.variables = {"VK_DRIVER_FILES=" + manifest.string(),
                       "VK_ICD_FILENAMES=" + manifest.string()};
  return runtime;
}

// Each is one view of the machine's drivers.
std::vector<Runtime> driver_runtimes() {
  for (const char* variable : {"VK_DRIVER_FILES", "VK_ICD_FILENAMES"}) {
    const char* chosen = std::getenv(variable);
    if (chosen == nullptr || *chosen == '\0') continue;
    const bool several = std::string_view(chosen).find(':') != std::string_view::npos;
    return {several ? Runtime{} : runtime_for_manifest(chosen)};
  }
  std::vector<Runtime> runtimes(1);
  std::error_code missing;
  for (const fs::path& manifest :
       fs::directory_iterator(unpacked_mesa_prefix() / "share/vulkan/icd.d", missing)) {
    if (manifest.filename().string().starts_with("lvp_icd")) {
      runtimes.push_back(runtime_for_manifest(manifest));
    }
  }
  if (fs::exists(chromium_swift_shader, missing)) {
    runtimes.push_back(runtime_for_manifest(chromium_swift_shader));
  }
  return runtimes;
}

void add_devices(const Runtime& runtime, DeviceList& list) {
  try {
    Message reply = process::WorkerPool(list_role, {}, runtime).ask({}, listing_limit);
    std::uint32_t index = 0;
    for (DeviceInfo& info : reply.take<std::vector<DeviceInfo>>()) {
      list.devices.push_back({std::move(info), runtime, index++});
    }
  } catch (const std::runtime_error& problem) {
    list.problems.emplace_back(problem.what());
  }
}

process::Handler start_listing(std::span<const std::string> /*arguments*/) {
  return [](Message& /*request*/) { return Message::of(describe_devices()); };
}

}  // namespace

const process::Role list_role{"list-devices", start_listing};

DeviceList list_devices(const std::function<bool(const DeviceList&)>& is_enough) {
  DeviceList list;
  for (const Runtime& runtime : driver_runtimes()) {
    add_devices(runtime, list);
    if (is_enough && is_enough(list)) break;
  }
  return list;
}

}  // namespace litmus::vulkan
