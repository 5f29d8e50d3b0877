#include "harness/opencl/device.h"

#include <algorithm>
#include <bit>
#include <cstdio>
#include <iterator>
#include <limits>
#include <sstream>
#include <stdexcept>

namespace litmus::opencl {
namespace {

std::vector<std::string> words_of(const std::string& text) {
  std::istringstream stream(text);
  return {std::istream_iterator<std::string>(stream), {}};
}

std::uint32_t saturated(std::uint64_t value) {
  return std::min<std::uint64_t>(value, std::numeric_limits<std::uint32_t>::max());
}

// A question that the device's version does not have is answered with 0, or with nothing.
struct Questions {
  template <typename T>
  std::vector<T> list(cl_device_info name) const {
    return query_list<T>(cl.clGetDeviceInfo, device, name);
  }
  template <typename T>
  T value(cl_device_info name) const {
    const std::vector<T> answer = list<T>(name);
    return answer.empty() ? T{} : answer.front();
  }
  std::string text(cl_device_info name) const {
    return query_text(cl.clGetDeviceInfo, device, name);
  }

  const cl_icd_dispatch& cl;
  cl_device_id device;
};

Limits limits_of(const Questions& ask) {
  std::vector<std::size_t> sides = ask.list<std::size_t>(CL_DEVICE_MAX_WORK_ITEM_SIZES);
  sides.resize(3, 1);
  return {.workgroup_size = {saturated(sides[0]), saturated(sides[1]), saturated(sides[2])},
          .work_items = saturated(ask.value<std::size_t>(CL_DEVICE_MAX_WORK_GROUP_SIZE)),
          .local_memory_bytes = saturated(ask.value<cl_ulong>(CL_DEVICE_LOCAL_MEM_SIZE)),
          .subgroups = ask.value<cl_uint>(CL_DEVICE_MAX_NUM_SUB_GROUPS),
          .buffer_bytes = saturated(ask.value<cl_ulong>(CL_DEVICE_MAX_MEM_ALLOC_SIZE)),
          .buffer_arguments =
              saturated(ask.value<std::size_t>(CL_DEVICE_MAX_PARAMETER_SIZE) / sizeof(cl_ulong))};
}

std::uint32_t subgroup_size_of(const Questions& ask) {
  constexpr std::uint32_t usual = 32;
  const auto multiple = ask.value<std::size_t>(CL_DEVICE_PREFERRED_WORK_GROUP_SIZE_MULTIPLE);
  if (multiple > 1) return saturated(multiple);
  const auto sizes = ask.list<std::size_t>(CL_DEVICE_SUB_GROUP_SIZES_INTEL);
  return sizes.empty() ? usual : saturated(std::ranges::max(sizes));
}

// OpenCL 2 has all that OpenCL 3.0 made optional, and OpenCL 1 has no memory model.
void add_memory_model(const Questions& ask, DeviceInfo& info) {
  if (info.api_major == 2) {
    info.atomic_capabilities = info.fence_capabilities = ~std::uint64_t{0};
    info.features.emplace_back("__opencl_c_generic_address_space");
  } else if (info.api_major > 2) {
    info.atomic_capabilities = ask.value<cl_bitfield>(CL_DEVICE_ATOMIC_MEMORY_CAPABILITIES);
    info.fence_capabilities = ask.value<cl_bitfield>(CL_DEVICE_ATOMIC_FENCE_CAPABILITIES);
    for (const cl_name_version& feature : ask.list<cl_name_version>(CL_DEVICE_OPENCL_C_FEATURES)) {
      info.features.emplace_back(feature.name);
    }
  }
}

DeviceInfo describe(const Questions& ask) {
  const auto platform = ask.value<std::uintptr_t>(CL_DEVICE_PLATFORM);
  DeviceInfo info{.name = ask.text(CL_DEVICE_NAME),
                  .platform = query_text(ask.cl.clGetPlatformInfo,
                                         std::bit_cast<cl_platform_id>(platform), CL_PLATFORM_NAME),
                  .version = ask.text(CL_DEVICE_VERSION),
                  .driver_version = ask.text(CL_DRIVER_VERSION),
                  .subgroup_size = subgroup_size_of(ask),
                  .software = (ask.value<cl_device_type>(CL_DEVICE_TYPE) & CL_DEVICE_TYPE_CPU) != 0,
                  .features = words_of(ask.text(CL_DEVICE_EXTENSIONS)),
                  .limits = limits_of(ask)};
  std::sscanf(info.version.c_str(), "OpenCL %u.%u", &info.api_major, &info.api_minor);
  add_memory_model(ask, info);

  // clCreateProgramWithIL came with OpenCL 2.1.
  if (std::pair(info.api_major, info.api_minor) >= std::pair(2U, 1U) &&
      ask.value<cl_uint>(CL_DEVICE_ADDRESS_BITS) == 64) {
    for (const std::string& language : words_of(ask.text(CL_DEVICE_IL_VERSION))) {
      if (std::uint32_t minor = 0; std::sscanf(language.c_str(), "SPIR-V_1.%u", &minor) == 1) {
        info.spirv_minors.push_back(minor);
      }
    }
  }
  return info;
}

}  // namespace

bool DeviceInfo::has(std::string_view feature) const {
  return std::ranges::count(features, feature) != 0;
}

std::vector<DeviceInfo> describe_devices(const std::string& icd_library) {
  const Api api(icd_library);
  std::vector<DeviceInfo> described;
  described.reserve(api.devices.size());
  for (cl_device_id device : api.devices) described.push_back(describe({api.cl, device}));
  return described;
}

Device::Device(const std::string& icd_library, std::uint32_t index)
    : api_(icd_library),
      context_(nullptr, api_.cl.clReleaseContext),
      queue_(nullptr, api_.cl.clReleaseCommandQueue) {
  if (index >= api_.devices.size()) {
    throw std::runtime_error("the OpenCL driver finds no such device");
  }
  id_ = api_.devices[index];
  info_ = describe({cl(), id_});
  cl_int status = CL_SUCCESS;
  context_.reset(cl().clCreateContext(nullptr, 1, &id_, nullptr, nullptr, &status));
  check(status, "make a context");
  queue_.reset(cl().clCreateCommandQueue(context(), id_, 0, &status));
  check(status, "make a queue");
}

}  // namespace litmus::opencl
