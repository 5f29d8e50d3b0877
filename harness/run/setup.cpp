#include "harness/run/setup.h"

#include <fmt/format.h>

#include "compiler/mutants/mutants.h"
#include "harness/bundled/bundled_compiler.h"
#include "harness/device/device_target.h"
#include "harness/mesa/mesa_compiler.h"
#include "harness/run/interpreter_target.h"
#include "harness/run/mesa_variables.h"

namespace litmus::harness {
namespace {

constexpr std::string_view mesa_in_folder = "mesa:";

std::unique_ptr<Target> open_target(const TargetOptions& options) {
  if (!options.on_interpreter()) return open_device(options);
  if (!options.profile.empty()) throw UsageError("--profile is for a Vulkan device; give --device");
  return std::make_unique<InterpreterTarget>(open_compiler(options));
}

}  // namespace

std::string_view version() { return LITMUS_VERSION; }

std::vector<std::string> TargetOptions::as_arguments() const {
  std::vector<std::string> arguments;
  const auto add = [&](bool given, const char* option, const auto& value) {
    if (given) arguments.insert(arguments.end(), {option, fmt::to_string(value)});
  };
  add(!on_interpreter(), "--device", device);
  add(on_interpreter() && !uses_bundled_compiler(), "--compiler", compiler);
  add(via != "spirv", "--via", via);
  add(!through.empty(), "--through", through);
  add(!mutant.empty(), "--mutant", mutant);
  add(seed != 0, "--seed", seed);
  add(seconds.has_value(), "--time", seconds.value_or(0));
  add(!profile.empty(), "--profile", profile);
  return arguments;
}

std::unique_ptr<process::Through> open_through(const TargetOptions& options) {
  try {
    return options.through.empty() ? nullptr : std::make_unique<process::Through>(options.through);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

compiler::Pipeline bundled_pipeline(const TargetOptions& options) {
  if (options.mutant.empty()) return compiler::standard_pipeline();
  if (const compiler::Mutant* mutant = compiler::find_mutant(options.mutant))
    return mutant->pipeline;
  throw UsageError("no mutant is named " + options.mutant + "; `litmus mutants --list` names them");
}

std::unique_ptr<AgxCompiler> open_compiler(const TargetOptions& options) {
  const std::string& name = options.compiler;
  if (options.uses_bundled_compiler())
    return std::make_unique<BundledCompiler>(bundled_pipeline(options));
  const bool has_folder = name.starts_with(mesa_in_folder) && name != mesa_in_folder;
  if (name != "mesa" && !has_folder) {
    throw UsageError("--compiler takes bundled, mesa or mesa:DIR, not " + name);
  }
  if (!options.mutant.empty()) throw UsageError("--mutant is for the bundled compiler");
  return std::make_unique<mesa::MesaCompiler>(has_folder ? name.substr(mesa_in_folder.size()) : "");
}

std::unique_ptr<device::DeviceTarget> open_device(const TargetOptions& options) {
  if (!options.compiler.empty() || !options.mutant.empty()) {
    throw UsageError(
        "a Vulkan device compiles with its own driver, so it takes no --compiler or --mutant");
  }
  device::DeviceOptions settings{.seed = options.seed};
  if (options.seconds)
    settings.time = std::chrono::milliseconds(std::llround(1000 * *options.seconds));
  try {
    if (!options.profile.empty()) settings.profile = device::read_profile(options.profile);
  } catch (const device::BadProfile& error) {
    throw UsageError(error.what());
  }
  return std::make_unique<device::DeviceTarget>(vulkan::find_device(options.device), settings);
}

Setup::Setup(const TargetOptions& options)
    : through_(open_through(options)),
      target_(open_target(options)),
      judge_(*target_, options.route(), through_.get()) {
  const TargetInfo& info = target_->info();
  environment_ = {.device = info.device,
                  .compiler = info.compiler,
                  .seed = options.seed,
                  .version = std::string(version()),
                  .driver_version = info.driver_version,
                  .driver_path = info.driver_path,
                  .via = options.via,
                  .through = options.through,
                  .mutant = options.mutant,
                  .stress = info.stress,
                  .arguments = options.as_arguments(),
                  .chains = info.chains,
                  .variables = mesa_variables(options)};
  programs_ = {"/proc/self/exe", info.driver_path};
}

}  // namespace litmus::harness
