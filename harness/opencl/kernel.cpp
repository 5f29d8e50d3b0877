#include "harness/opencl/kernel.h"

#include <fmt/core.h>

#include <future>
#include <stdexcept>

#include "harness/process/child.h"
#include "harness/vulkan/module.h"

namespace litmus::opencl {
namespace {

Owned<cl_program> build(const Device& device, std::span<const std::uint32_t> spirv,
                        const std::string& source) {
  const cl_icd_dispatch& cl = device.cl();
  cl_int status = CL_SUCCESS;
  const char* text = source.c_str();
  Owned<cl_program> program(
      source.empty()
          ? cl.clCreateProgramWithIL(device.context(), spirv.data(), spirv.size_bytes(), &status)
          : cl.clCreateProgramWithSource(device.context(), 1, &text, nullptr, &status),
      cl.clReleaseProgram);
  check(status, "read the kernel");

  // Unless it is told, a compiler takes its source for OpenCL C 1.2.
  const char* language = device.info().api_major == 2 ? "-cl-std=CL2.0" : "-cl-std=CL3.0";
  cl_device_id id = device.id();
  if (cl.clBuildProgram(program.get(), 1, &id, source.empty() ? "" : language, nullptr, nullptr) !=
      CL_SUCCESS) {
    throw std::runtime_error(process::quoting(
        "the OpenCL driver could not build the kernel",
        query_text(cl.clGetProgramBuildInfo, program.get(), id, CL_PROGRAM_BUILD_LOG)));
  }
  return program;
}

}  // namespace

Kernel::Kernel(Device& device, const generators::Dispatch& dispatch, const std::string& source)
    : device_(device),
      cl_(device.cl()),
      program_(build(device, dispatch.spirv, source)),
      kernel_(nullptr, cl_.clReleaseKernel) {
  const std::string name = dispatch.entry_point.empty()
                               ? vulkan::read_head(dispatch.spirv).entry_point
                               : dispatch.entry_point;
  cl_int status = CL_SUCCESS;
  kernel_.reset(cl_.clCreateKernel(program_.get(), name.c_str(), &status));
  check(status, "find the kernel");

  for (const generators::Memory& memory : dispatch.memories) add_buffer(memory);
  for (const generators::Binding& binding : dispatch.bindings) {
    cl_mem memory = buffers_.at(index(binding.memory)).memory.get();
    check(cl_.clSetKernelArg(kernel_.get(), binding.number, sizeof(cl_mem),
                             static_cast<const void*>(&memory)),
          "set an argument");
  }

  const generators::Extent size = dispatch.workgroup_size;
  local_size_ = {size.x, size.y, size.z};
  global_size_ = {local_size_[0] * dispatch.workgroups.x, local_size_[1] * dispatch.workgroups.y,
                  local_size_[2] * dispatch.workgroups.z};
  missing_ = misfit(dispatch);
}

void Kernel::add_buffer(const generators::Memory& memory) {
  Buffer buffer{{nullptr, cl_.clReleaseMemObject}, memory.words, memory.words};
  const cl_mem_flags flags =
      CL_MEM_READ_WRITE | CL_MEM_COPY_HOST_PTR | (memory.host_visible ? CL_MEM_ALLOC_HOST_PTR : 0);
  cl_int status = CL_SUCCESS;
  buffer.memory.reset(
      cl_.clCreateBuffer(device_.context(), flags, buffer.bytes(), buffer.input.data(), &status));
  check(status, "make a buffer");
  buffers_.push_back(std::move(buffer));
}

std::optional<std::string> Kernel::misfit(const generators::Dispatch& dispatch) const {
  std::size_t most = 0;
  check(cl_.clGetKernelWorkGroupInfo(kernel_.get(), device_.id(), CL_KERNEL_WORK_GROUP_SIZE,
                                     sizeof most, &most, nullptr),
        "say how large a work-group may be");
  if (dispatch.workgroup_size.count() > most) {
    return fmt::format("needs {} work-items in a work-group, and the driver allows this kernel {}",
                       dispatch.workgroup_size.count(), most);
  }
  if (dispatch.subgroup_size == 0) return std::nullopt;
  std::size_t size = 0;
  check(cl_.clGetKernelSubGroupInfo(
            kernel_.get(), device_.id(), CL_KERNEL_MAX_SUB_GROUP_SIZE_FOR_NDRANGE,
            std::span(local_size_).size_bytes(), local_size_.data(), sizeof size, &size, nullptr),
        "say how large a subgroup is");
  if (size == dispatch.subgroup_size) return std::nullopt;
  return fmt::format("needs subgroups of {}, and the driver gives this kernel subgroups of {}",
                     dispatch.subgroup_size, size);
}

Owned<cl_event> Kernel::enqueue_launch() {
  cl_event launched = nullptr;
  check(cl_.clEnqueueNDRangeKernel(device_.queue(), kernel_.get(), local_size_.size(), nullptr,
                                   global_size_.data(), local_size_.data(), 0, nullptr, &launched),
        "launch the kernel");
  return {launched, cl_.clReleaseEvent};
}

// No wait in OpenCL has a time limit, and polling would take a core from a device that is a CPU.
void Kernel::await(cl_event event, std::chrono::milliseconds time_limit) {
  using Status = std::promise<cl_int>;
  auto* status = new Status;  // the callback's, which may outlive this call
  std::future<cl_int> ended = status->get_future();
  const auto report = [](cl_event, cl_int value, void* promise) {
    std::unique_ptr<Status>(static_cast<Status*>(promise))->set_value(value);
  };
  check(cl_.clSetEventCallback(event, CL_COMPLETE, report, status), "watch a command");
  check(cl_.clFlush(device_.queue()), "submit its commands");
  if (ended.wait_for(time_limit) != std::future_status::ready) {
    throw std::runtime_error(fmt::format("the device did not finish the dispatch in {:g} s",
                                         std::chrono::duration<double>(time_limit).count()));
  }
  check(ended.get(), "run the kernel");
}

void Kernel::launch(std::chrono::milliseconds time_limit) {
  await(enqueue_launch().get(), time_limit);
}

// Only the launch is asynchronous, so after a time-out no command is left that uses our memory.
void Kernel::run(std::chrono::milliseconds time_limit) {
  for (const Buffer& each : buffers_) {
    check(cl_.clEnqueueWriteBuffer(device_.queue(), each.memory.get(), CL_TRUE, 0, each.bytes(),
                                   each.input.data(), 0, nullptr, nullptr),
          "write a buffer");
  }
  launch(time_limit);
  for (Buffer& each : buffers_) {
    check(cl_.clEnqueueReadBuffer(device_.queue(), each.memory.get(), CL_TRUE, 0, each.bytes(),
                                  each.output.data(), 0, nullptr, nullptr),
          "read a buffer");
  }
}

}  // namespace litmus::opencl
