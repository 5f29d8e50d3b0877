#include "harness/opencl/api.h"

#include <dlfcn.h>
#include <fmt/core.h>

#include <stdexcept>

namespace litmus::opencl {
namespace {

template <typename Function>
void look_up(void* library, const char* name, Function& function) {
  function = reinterpret_cast<Function>(dlsym(library, name));
}

// A loader may keep its drivers' tables to itself, and may have layers, so its own exports are
// used.
cl_icd_dispatch exports_of(void* loader) {
  cl_icd_dispatch cl{};
#define LOOK_UP(name) look_up(loader, #name, cl.name)
  LOOK_UP(clGetPlatformIDs);
  LOOK_UP(clGetPlatformInfo);
  LOOK_UP(clGetDeviceIDs);
  LOOK_UP(clGetDeviceInfo);
  LOOK_UP(clCreateContext);
  LOOK_UP(clReleaseContext);
  LOOK_UP(clCreateCommandQueue);
  LOOK_UP(clReleaseCommandQueue);
  LOOK_UP(clCreateBuffer);
  LOOK_UP(clReleaseMemObject);
  LOOK_UP(clCreateProgramWithSource);
  LOOK_UP(clCreateProgramWithIL);
  LOOK_UP(clBuildProgram);
  LOOK_UP(clGetProgramBuildInfo);
  LOOK_UP(clReleaseProgram);
  LOOK_UP(clCreateKernel);
  LOOK_UP(clSetKernelArg);
  LOOK_UP(clGetKernelWorkGroupInfo);
  LOOK_UP(clGetKernelSubGroupInfo);
  LOOK_UP(clReleaseKernel);
  LOOK_UP(clEnqueueWriteBuffer);
  LOOK_UP(clEnqueueNDRangeKernel);
  LOOK_UP(clEnqueueReadBuffer);
  LOOK_UP(clSetEventCallback);
  LOOK_UP(clReleaseEvent);
  LOOK_UP(clFlush);
#undef LOOK_UP
  return cl;
}

// cl_khr_icd has a driver export this function, or else a way to ask for it.
clIcdGetPlatformIDsKHR_fn platform_query_of(void* driver) {
  constexpr const char* name = "clIcdGetPlatformIDsKHR";
  void* function = dlsym(driver, name);
  void* (*address_of)(const char*) = nullptr;
  look_up(driver, "clGetExtensionFunctionAddress", address_of);
  if (function == nullptr && address_of != nullptr) function = address_of(name);
  return reinterpret_cast<clIcdGetPlatformIDsKHR_fn>(function);
}

// To have none of the things is an error in OpenCL, and an empty list here.
template <typename Id>
std::vector<Id> list_ids(const auto& get, const auto&... question) {
  cl_uint count = 0;
  if (get(question..., 0, nullptr, &count) != CL_SUCCESS || count == 0) return {};
  std::vector<Id> ids(count);
  check(get(question..., count, ids.data(), nullptr), "list what it has");
  return ids;
}

std::string status_name(cl_int status) {
#define NAME(name) \
  case name: return #name
  switch (status) {
    NAME(CL_DEVICE_NOT_AVAILABLE);
    NAME(CL_COMPILER_NOT_AVAILABLE);
    NAME(CL_MEM_OBJECT_ALLOCATION_FAILURE);
    NAME(CL_OUT_OF_RESOURCES);
    NAME(CL_OUT_OF_HOST_MEMORY);
    NAME(CL_BUILD_PROGRAM_FAILURE);
    NAME(CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST);
    NAME(CL_INVALID_VALUE);
    NAME(CL_INVALID_BUILD_OPTIONS);
    NAME(CL_INVALID_PROGRAM_EXECUTABLE);
    NAME(CL_INVALID_KERNEL_NAME);
    NAME(CL_INVALID_ARG_INDEX);
    NAME(CL_INVALID_KERNEL_ARGS);
    NAME(CL_INVALID_WORK_GROUP_SIZE);
    NAME(CL_INVALID_OPERATION);
    default: return fmt::format("error {}", status);
  }
#undef NAME
}

}  // namespace

Api::Api(const std::string& icd_library) {
  const bool has_loader = icd_library.empty();
  const std::string name = has_loader ? "libOpenCL.so.1" : icd_library;
  void* library = dlopen(name.c_str(), RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr && has_loader) return;
  if (library == nullptr) throw std::runtime_error(dlerror());
  if (has_loader) cl = exports_of(library);
  const auto get_platforms = has_loader ? cl.clGetPlatformIDs : platform_query_of(library);
  if (get_platforms == nullptr) throw std::runtime_error(name + " is not an OpenCL library");

  for (cl_platform_id platform : list_ids<cl_platform_id>(get_platforms)) {
    // Each of a driver's objects begins with a pointer to its functions.
    if (!has_loader) cl = **reinterpret_cast<cl_icd_dispatch**>(platform);
    const auto found = list_ids<cl_device_id>(cl.clGetDeviceIDs, platform, CL_DEVICE_TYPE_ALL);
    devices.insert(devices.end(), found.begin(), found.end());
  }
}

void check(cl_int status, std::string_view what) {
  if (status == CL_SUCCESS) return;
  throw std::runtime_error(
      fmt::format("the OpenCL driver could not {}: {}", what, status_name(status)));
}

}  // namespace litmus::opencl
