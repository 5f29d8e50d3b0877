// Mesa's Honeykrisp driver as a compiler: it runs over a DRM shim that executes nothing, and what
// it submits is taken at the kernel interface.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <string>

#include "harness/compile/nir/pass_watcher.h"
#include "harness/target_info.h"
#include "harness/vulkan/device_info.h"

namespace litmus::mesa {

class MesaCompiler final : public harness::Compiler {
 public:
  // `folder` is a Meson build tree or an install prefix. If it is empty, the installed driver is
  // used, or else the unpacked one. Throws harness::Unavailable.
  explicit MesaCompiler(const std::string& folder);

  const harness::TargetInfo& info() const { return info_; }
  // Without one, kernels are skipped.
  void hand_kernels_to(std::unique_ptr<harness::Compiler> kernels) {
    kernels_ = std::move(kernels);
  }
  Result<harness::Compiled> compile(const generators::Dispatch& dispatch,
                                    harness::Stages stages) override;
  // Also gives what the driver printed, as it does under AGX_MESA_DEBUG.
  Result<harness::Compiled> compile(const generators::Dispatch& dispatch,
                                    std::string* driver_output);

  // CPU time in the driver's calls, over all workers so far.
  std::chrono::nanoseconds time_in_driver() const {
    return std::chrono::nanoseconds(nanoseconds_in_driver_);
  }

 private:
  std::unique_ptr<process::WorkerPool> workers_;
  std::optional<PassWatcher> passes_;
  std::unique_ptr<harness::Compiler> kernels_;
  vulkan::DeviceInfo device_;
  harness::TargetInfo info_;
  std::atomic<std::int64_t> nanoseconds_in_driver_ = 0;
};

extern const process::Role capture_role;

}  // namespace litmus::mesa
