// A dispatch made ready on an OpenCL device: built once, then run any number of times.
#pragma once

#include <chrono>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "generators/shader/dispatch.h"
#include "harness/opencl/device.h"

namespace litmus::opencl {

class Kernel {
 public:
  // The dispatch must have no missing_support() on the device. `source`, if given, is OpenCL C that
  // is built in place of its SPIR-V. Binding n is argument n, and each buffer starts with its
  // memory's words. If the driver refuses, the std::runtime_error quotes its log.
  Kernel(Device& device, const generators::Dispatch& dispatch, const std::string& source = {});

  // What the kernel needs and lacks now that it is built: a driver chooses for each kernel how
  // large a work-group may be, and how large its subgroups are.
  const std::optional<std::string>& missing_support() const { return missing_; }

  // Copies each input to its buffer, launches, and copies all back to the outputs. A failure or a
  // time-out is a std::runtime_error, after which the device is good for nothing.
  void run(std::chrono::milliseconds time_limit);
  // The launch alone, on what the buffers hold.
  void launch(std::chrono::milliseconds time_limit);

  // What each run starts from: at first the dispatch's own words. Runs leave it unchanged.
  std::span<std::uint32_t> input(generators::MemoryId memory) {
    return buffers_.at(index(memory)).input;
  }
  std::span<std::uint32_t> output(generators::MemoryId memory) {
    return buffers_.at(index(memory)).output;
  }

 private:
  struct Buffer {
    Owned<cl_mem> memory;
    std::vector<std::uint32_t> input;
    std::vector<std::uint32_t> output;

    std::size_t bytes() const { return input.size() * sizeof(std::uint32_t); }
  };

  void add_buffer(const generators::Memory& memory);
  std::optional<std::string> misfit(const generators::Dispatch& dispatch) const;
  Owned<cl_event> enqueue_launch();
  void await(cl_event event, std::chrono::milliseconds time_limit);

  Device& device_;
  const cl_icd_dispatch& cl_;
  Owned<cl_program> program_;
  Owned<cl_kernel> kernel_;
  std::vector<Buffer> buffers_;
  std::vector<std::size_t> local_size_;
  std::vector<std::size_t> global_size_;
  std::optional<std::string> missing_;
};

}  // namespace litmus::opencl
