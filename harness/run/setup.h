// From the options that name a target to a judge on it.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "harness/agx_compiler.h"
#include "harness/run/judge.h"
#include "results/result.h"

namespace litmus::compiler {
struct Pipeline;
}

namespace litmus::device {
class DeviceTarget;
}

namespace litmus::harness {

std::string_view version();

struct TargetOptions {
  std::string device = "interp";
  std::string compiler;  // empty: bundled on the interpreter, and a device's own driver
  std::string via = "spirv";
  std::string through;
  std::string mutant;
  std::uint64_t seed = 0;
  std::optional<double> seconds;  // for each test on a device
  std::string profile;

  bool on_interpreter() const { return device == "interp"; }
  bool uses_bundled_compiler() const {
    return on_interpreter() && (compiler.empty() || compiler == "bundled");
  }
  generators::Route route() const {
    return via == "glsl" ? generators::Route::glsl : generators::Route::spirv;
  }
  // Those that are not defaults.
  std::vector<std::string> as_arguments() const;
};

// Each of these throws UsageError or Unavailable.
std::unique_ptr<process::Through> open_through(const TargetOptions& options);  // null without one
compiler::Pipeline bundled_pipeline(const TargetOptions& options);
std::unique_ptr<AgxCompiler> open_compiler(const TargetOptions& options);
std::unique_ptr<device::DeviceTarget> open_device(const TargetOptions& options);

class Setup {
 public:
  // Throws UsageError or Unavailable.
  explicit Setup(const TargetOptions& options);

  Judge& judge() { return judge_; }
  const results::Environment& environment() const { return environment_; }
  // The files that make up the target: when one changes, earlier results no longer hold.
  const std::vector<std::string>& programs() const { return programs_; }

 private:
  std::unique_ptr<process::Through> through_;
  std::unique_ptr<Target> target_;
  Judge judge_;
  results::Environment environment_;
  std::vector<std::string> programs_;
};

}  // namespace litmus::harness
