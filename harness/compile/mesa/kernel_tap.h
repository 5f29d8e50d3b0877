// Listens to what the driver tells the kernel, by standing between it and ioctl(). It also tells
// the driver that the GPU has soft faults, as a real M1's kernel does and the shim does not.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <vector>

#include "harness/compile/mesa/control_stream.h"
#include "harness/compile/mesa/gpu_memory.h"
#include "harness/compile/mesa/render_stream.h"

namespace litmus::mesa {

struct Commands {
  std::vector<ComputeCommand> compute;
  std::vector<RenderCommand> render;
};

// Make it before the driver is opened. A process has one at a time, as it has one ioctl().
class KernelTap final : public GpuMemory {
 public:
  // Hears each request that succeeded before the tap does, and may change the answer.
  using Listener = std::function<void(unsigned long request, void* argument)>;

  explicit KernelTap(Listener listener = nullptr);
  KernelTap(const KernelTap&) = delete;
  KernelTap& operator=(const KernelTap&) = delete;
  ~KernelTap() override;

  // Called with each request that succeeded.
  void observe(int descriptor, unsigned long request, void* argument);

  // Those submitted since the last call. Throws if the driver went round the tap.
  Commands take_commands();

  std::span<const std::uint8_t> from(agx::Address address) override;
  std::vector<agx::Address> binding_starts() const;

  // For reading while a driver has threads of its own: their requests wait until the lock goes.
  [[nodiscard]] std::unique_lock<std::recursive_mutex> hold() { return std::unique_lock(mutex_); }

 private:
  struct Binding {
    std::uint32_t handle = 0;
    std::uint64_t offset = 0;
    std::uint64_t size = 0;
    std::uint8_t* object = nullptr;  // mapped on first use, up to the binding's end
  };

  void observe_params(const void* argument);
  void observe_binds(const void* argument);
  void observe_submit(const void* argument);
  void unbind(agx::Address start, std::uint64_t size);

  Listener listener_;
  std::recursive_mutex mutex_;  // from() makes a request itself
  int descriptor_ = -1;
  bool reported_soft_faults_ = false;
  bool is_g14x_ = false;
  agx::Address code_base_ = 0;
  std::map<agx::Address, Binding> bindings_;
  Commands commands_;
};

}  // namespace litmus::mesa
