// What a test runs on: a tool if there is one, a compiler and an executor.
#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <vector>

#include "harness/compile/compiler.h"
#include "harness/execute/executor.h"
#include "harness/pace/twins.h"
#include "harness/transform/through.h"
#include "litmus/model/analysis.h"
#include "results/result.h"

namespace litmus::compiler {
struct Pipeline;
}
namespace litmus::device {
class DeviceExecutor;
}

namespace litmus::harness {

std::string_view version();

inline constexpr std::array route_names{"spirv", "glsl"};  // as --via spells generators::Route

struct TargetOptions {
  std::string device = "interp";
  std::string compiler;  // empty: a device's own driver if it has one, or else bundled
  std::string gpu;       // empty: the driver's default
  generators::Route via = generators::Route::spirv;
  std::string through;
  std::string mutant;
  std::uint64_t seed = 0;
  std::optional<double> seconds;  // for each test on a device
  std::string profile;

  bool on_interpreter() const { return device == "interp"; }
  bool on_apple_gpu() const;
  bool uses_own_driver() const { return !on_interpreter() && !on_apple_gpu(); }
  bool uses_bundled_compiler() const {
    return !uses_own_driver() && (compiler.empty() || compiler == "bundled");
  }
  // The driver whose NIR is judged, or null.
  const nir::Driver* nir_driver() const;
  std::chrono::milliseconds whole_time() const;  // of one test on a device
  // Those that are not defaults.
  std::vector<std::string> as_arguments() const;
};

struct Target {
  generators::Route route = generators::Route::spirv;
  std::unique_ptr<process::Through> tool;  // null without --through
  std::unique_ptr<Compiler> compiler;      // null where a device's own driver compiles
  std::unique_ptr<Executor> executor;
  results::Environment environment;
  std::unique_ptr<Twins> twins = std::make_unique<Twins>();
  // Whether a device spends on each test only the time that tells something, and not all of it.
  bool is_paced = false;
  // For which a test's threads are placed, and a shader is launched. A device's is in its frame.
  std::uint32_t subgroup_size = generators::usual_subgroup_size;

  ModelOptions model_options() const { return {.chains = environment.chains}; }
};

// Each of these throws UsageError or Unavailable.
Target open_target(const TargetOptions& options);
compiler::Pipeline bundled_pipeline(const TargetOptions& options);
std::unique_ptr<device::DeviceExecutor> open_device(const TargetOptions& options);

}  // namespace litmus::harness
