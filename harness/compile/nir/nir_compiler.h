// One of Mesa's drivers as a compiler of NIR: over a DRM shim it makes a pipeline, which nothing
// runs, and tells what it gave its back end.
#pragma once

#include <atomic>
#include <chrono>
#include <memory>
#include <optional>
#include <string>

#include "harness/compile/nir/pass_watcher.h"
#include "harness/target_info.h"
#include "harness/vulkan/device_info.h"

namespace litmus::mesa {

class NirCompiler final : public harness::Compiler {
 public:
  // `folder` is as for installations(), and `gpu` is one of the driver's. Throws
  // harness::Unavailable.
  NirCompiler(const nir::Driver& driver, const std::string& folder, const std::string& gpu);

  const harness::TargetInfo& info() const { return info_; }
  // No compute shader has larger subgroups, unless its dispatch requires them.
  std::uint32_t subgroup_size() const;

  Result<harness::Compiled> compile(const generators::Dispatch& dispatch,
                                    harness::Stages stages) override;

  // CPU time in the driver's calls, over all workers so far.
  std::chrono::nanoseconds time_in_driver() const {
    return std::chrono::nanoseconds(nanoseconds_in_driver_);
  }

 private:
  void load(const Installation& installation);
  bool returns_nir();

  nir::Machine machine_;
  std::unique_ptr<process::WorkerPool> workers_;
  std::optional<PassWatcher> passes_;
  // The same with Driver::sets_setting, if there is one.
  std::optional<process::WorkerPool> workers_for_sets_;
  std::optional<PassWatcher> passes_for_sets_;
  vulkan::DeviceInfo device_;
  harness::TargetInfo info_;
  std::atomic<std::int64_t> nanoseconds_in_driver_ = 0;
};

}  // namespace litmus::mesa
