// One address space of the simulated GPU, and the running of a compute command in it.
#pragma once

#include <map>
#include <memory>
#include <vector>

#include "harness/compile/mesa/control_stream.h"
#include "harness/execute/interpreter/run_once.h"

namespace litmus::asahi {

// A buffer object's bytes, which last while it has a handle, a binding or a mapping.
using Pages = std::shared_ptr<std::vector<std::uint8_t>>;

class SimulatedVm final : public mesa::GpuMemory {
 public:
  struct Binding {
    Pages pages;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    bool readable = false;
    bool writable = false;

    std::span<std::uint8_t> bytes() const { return std::span(*pages).subspan(offset, size); }
  };

  SimulatedVm(agx::Address kernel_start, agx::Address kernel_end)
      : kernel_start_(kernel_start), kernel_end_(kernel_end) {}

  bool overlaps_kernel(agx::Address start, std::uint64_t size) const {
    return start < kernel_end_ && start + size > kernel_start_;
  }
  // Either cuts the range out of the bindings that it overlaps.
  void bind(agx::Address start, Binding binding);
  void unbind(agx::Address start, std::uint64_t size);

  std::span<const std::uint8_t> from(agx::Address address) override;

  // Throws interpreter::CutOff where a GPU would time out, and std::runtime_error for a fault.
  void run(const mesa::ComputeCommand& command, interpreter::Chance chance);

 private:
  void split_at(agx::Address address);

  agx::Address kernel_start_;
  agx::Address kernel_end_;
  std::map<agx::Address, Binding> bindings_;
};

}  // namespace litmus::asahi
