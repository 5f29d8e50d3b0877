#include "tests/harness/script/run/running.h"

#include "harness/vulkan/device_list.h"
#include "harness/workers.h"
#include "tests/harness/process/tools.h"

namespace litmus::script {
namespace {

class TamperingExecutor final : public harness::Executor {
 public:
  TamperingExecutor(std::unique_ptr<Executor> honest, Tampering tampering)
      : honest_(std::move(honest)), tampering_(std::move(tampering)) {}

  std::optional<harness::Frame> frame() const override { return honest_->frame(); }
  Result<harness::Observation> execute(const harness::Module& module,
                                       const harness::Compiled& code) override {
    harness::Module changed = module;
    tampering_.before(changed.dispatch);
    return honest_->execute(changed, code).map([&](harness::Observation seen) {
      for (const auto& [honest, count] : std::exchange(seen.histogram, {})) {
        State state = honest;
        tampering_.after(state);
        seen.histogram[state] += count;
      }
      return seen;
    });
  }

 private:
  std::unique_ptr<Executor> honest_;
  Tampering tampering_;
};

}  // namespace

const std::string reduction = R"(
  layout(local_size_x = 64) in;
  layout(binding = 0) buffer Out { uint sums[]; };
  shared uint part[64];
  void main() {
    uint i = gl_LocalInvocationIndex;
    part[i] = i;
    for (uint step = 32; step > 0; step /= 2) {
      barrier();
      if (i < step) part[i] += part[i + step];
    }
    if (i == 0) sums[gl_WorkGroupID.x] = part[0] + 1000;
  })";

Script script_from(const std::string& text, const LaunchOptions& launch) {
  if (text.starts_with("#!amber")) return parse_script(text, "test.amber", launch);
  return parse_script("#version 450\n" + text, "test.comp", launch);
}

TestResult run_on(const harness::Target& target, const Script& script) {
  const Result<Answer> found = answer(script);
  if (!found) throw std::runtime_error(found.error().what);
  return run_script(target, script, *found);
}

std::string editing(const std::string& sed_script) {
  return "spirv-dis {in} | sed -E '" + sed_script + "' | spirv-as --target-env spv1.5 -o {out} -";
}

std::vector<harness::TargetOptions> software_device_options() {
  std::vector<harness::TargetOptions> options;
  const std::vector<vulkan::ListedDevice> devices = vulkan::list_devices().devices;
  for (std::size_t i = 0; i < devices.size(); ++i) {
    if (devices[i].info.software) options.push_back({.device = std::to_string(i), .seconds = 0.01});
  }
  return options;
}

const std::vector<harness::Target>& software_devices() {
  static const std::vector<harness::Target> targets = [] {
    std::vector<harness::Target> opened;
    const std::vector<harness::TargetOptions> all = software_device_options();
    opened.reserve(all.size());
    const testing::ScopedVariable layer("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    for (const harness::TargetOptions& each : all) opened.push_back(harness::open_target(each));
    return opened;
  }();
  return targets;
}

harness::Target tampered(const harness::TargetOptions& options, Tampering tampering) {
  harness::Target target = harness::open_target(options);
  target.executor =
      std::make_unique<TamperingExecutor>(std::move(target.executor), std::move(tampering));
  return target;
}

}  // namespace litmus::script

int main(int argc, char** argv) {
  litmus::harness::serve_if_worker(argc, argv);
  ::testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
