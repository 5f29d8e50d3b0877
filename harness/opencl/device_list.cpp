#include "harness/opencl/device_list.h"

#include <sched.h>
#include <unistd.h>

#include <cstdlib>

#include "harness/compile/rusticl/libclc/libclc.h"
#include "harness/opencl/device.h"
#include "harness/vulkan/libraries.h"

namespace litmus::opencl {
namespace {

constexpr std::chrono::seconds listing_limit{30};

bool is_set(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr && *value != '\0';
}

// PoCL would keep the files of every kernel for good. With its cache off it leaves only an empty
// file for each process, and those of a kernel that crashed, so what is a day old is deleted.
std::vector<std::string> pocl_cache_variables() {
  namespace fs = std::filesystem;
  if (is_set("POCL_KERNEL_CACHE") || is_set("POCL_CACHE_DIR")) return {};
  const fs::path folder = vulkan::cache_folder() / "pocl";
  const auto yesterday = fs::file_time_type::clock::now() - std::chrono::hours(24);
  std::error_code ignored;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
    if (entry.last_write_time(ignored) < yesterday) fs::remove_all(entry, ignored);
  }
  return {"POCL_KERNEL_CACHE=0", "POCL_CACHE_DIR=" + folder.string()};
}

bool may_use_every_core() {
  cpu_set_t cores;
  return sched_getaffinity(0, sizeof cores, &cores) == 0 &&
         CPU_COUNT(&cores) == sysconf(_SC_NPROCESSORS_ONLN);
}

// Unless each of PoCL's threads has a core of its own, they often wake on one and never overlap.
// PoCL pins them without regard to the cores that the user has allowed.
process::Runtime installed_runtime() {
  process::Runtime runtime{.variables = pocl_cache_variables()};
  if (!is_set("POCL_AFFINITY") && may_use_every_core()) {
    runtime.variables.emplace_back("POCL_AFFINITY=1");
  }
  return runtime;
}

void add_devices(const process::Runtime& runtime, const std::string& library, DeviceList& list) {
  try {
    process::Message reply =
        process::WorkerPool(list_role, {library}, runtime).ask({}, listing_limit);
    std::uint32_t index = 0;
    for (DeviceInfo& info : reply.take<std::vector<DeviceInfo>>()) {
      list.devices.push_back({std::move(info), runtime, library, index++});
    }
  } catch (const std::runtime_error& problem) {
    list.problems.push_back(std::string("cannot list the OpenCL devices: ") + problem.what());
  }
}

process::Handler start_listing(std::span<const std::string> arguments) {
  rusticl::provide_libclc(rusticl::Libclc::empty);
  return [library = arguments.front()](process::Message& /*request*/) {
    return process::Message::of(describe_devices(library));
  };
}

}  // namespace

const process::Role list_role{"list-opencl-devices", start_listing};

DeviceList list_devices() {
  DeviceList list;
  add_devices(installed_runtime(), "", list);
  if (is_set("OCL_ICD_VENDORS") || is_set("OCL_ICD_FILENAMES")) return list;
  if (const auto rusticl =
          vulkan::find_library(vulkan::unpacked_mesa_prefix(), "libRusticlOpenCL.so.1")) {
    process::Runtime runtime = vulkan::runtime_of(rusticl->parent_path());
    runtime.variables = {"RUSTICL_ENABLE=llvmpipe"};
    add_devices(runtime, *rusticl, list);
  }
  return list;
}

}  // namespace litmus::opencl
