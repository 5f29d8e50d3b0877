#include "harness/target.h"

#include <fmt/format.h>

#include "compiler/mutants/mutants.h"
#include "harness/apple_gpu_compiler.h"
#include "harness/compile/bundled/bundled_compiler.h"
#include "harness/compile/mesa/mesa_compiler.h"
#include "harness/compile/nir/chip.h"
#include "harness/compile/nir/nir_compiler.h"
#include "harness/compile/rusticl/rusticl_compiler.h"
#include "harness/execute/device/device_executor.h"
#include "harness/execute/interpreter_executor.h"
#include "harness/execute/nir_executor.h"
#include "harness/mesa_variables.h"
#include "harness/select/selection.h"
#include "litmus/suggest.h"

namespace litmus::harness {
namespace {

std::string name_before_colon(const std::string& compiler) {
  return compiler.substr(0, compiler.find(':'));
}

// "radv, nvk or turnip".
std::string nir_driver_names() {
  std::string names;
  for (const nir::Driver* driver : nir::drivers()) {
    if (!names.empty()) names += driver == nir::drivers().back() ? " or " : ", ";
    names += driver->name;
  }
  return names;
}

std::string guess_at_compiler(const std::string& name) {
  if (!close_words(name, {"honeykrisp", "asahi", "agx"}).empty())
    return " Mesa's compiler for Apple GPUs is `mesa`.";
  if (!close_words(name, {"lavapipe", "llvmpipe", "swiftshader", "pocl"}).empty())
    return fmt::format(" That is a device: `--device {}`.", name);
  if (name.find('/') != std::string::npos) return fmt::format(" Did you mean `mesa:{}`?", name);
  std::vector<std::string> names{"bundled", "mesa"};
  for (const nir::Driver* driver : nir::drivers()) names.emplace_back(driver->name);
  std::erase(names, name);
  return did_you_mean(name, names);
}

std::unique_ptr<process::Through> open_through(const TargetOptions& options) {
  try {
    return options.through.empty() ? nullptr : std::make_unique<process::Through>(options.through);
  } catch (const std::invalid_argument& error) {
    throw UsageError(error.what());
  }
}

// Of --compiler NAME:DIR, for any of Mesa's drivers; empty without one.
std::string mesa_folder(const TargetOptions& options) {
  const std::string& given = options.compiler;
  const std::string name = name_before_colon(given);
  if ((name != nir::honeykrisp.name && options.nir_driver() == nullptr) || given == name + ':') {
    throw UsageError(fmt::format(
        "--compiler takes bundled, mesa, {}, not {}; a Mesa driver may have :DIR after it.{}",
        nir_driver_names(), given, guess_at_compiler(name)));
  }
  if (!options.mutant.empty()) throw UsageError("--mutant is for the bundled compiler");
  return given == name ? "" : given.substr(name.size() + 1);
}

// The bundled compiler, or Mesa's, of which it fills in `info`.
std::unique_ptr<Compiler> open_agx_compiler(const TargetOptions& options, TargetInfo& info) {
  if (options.uses_bundled_compiler())
    return std::make_unique<BundledCompiler>(bundled_pipeline(options));
  if (nir::find_driver(name_before_colon(options.compiler)) != nullptr) {
    throw UsageError("an Apple GPU runs only the code of --compiler bundled or mesa");
  }
  auto compiler = std::make_unique<mesa::MesaCompiler>(mesa_folder(options));
  info = compiler->info();
  compiler->hand_kernels_to(std::make_unique<rusticl::RusticlCompiler>(mesa_folder(options), info));
  return compiler;
}

// A driver's chip is always named, so that a replay depends on no default and no variable.
TargetOptions with_chip(TargetOptions options) try {
  if (const nir::Driver* driver = options.nir_driver()) {
    options.gpu = mesa::choose_chip(*driver, options.gpu);
  } else if (!options.gpu.empty()) {
    throw UsageError("--gpu is for --compiler " + nir_driver_names());
  }
  return options;
} catch (const std::invalid_argument& error) {
  throw UsageError(error.what());
}

}  // namespace

std::string_view version() { return LITMUS_VERSION; }

bool TargetOptions::on_apple_gpu() const { return device::names_apple_gpu(device); }

const nir::Driver* TargetOptions::nir_driver() const {
  return on_interpreter() ? nir::find_driver(name_before_colon(compiler)) : nullptr;
}

std::chrono::milliseconds TargetOptions::whole_time() const {
  return seconds ? std::chrono::milliseconds(std::llround(1000 * *seconds))
                 : device::DeviceOptions().time;
}

std::vector<std::string> TargetOptions::as_arguments() const {
  std::vector<std::string> arguments;
  const auto add = [&](bool given, const char* option, const auto& value) {
    if (given) arguments.insert(arguments.end(), {option, fmt::to_string(value)});
  };
  add(!on_interpreter(), "--device", device);
  add(!uses_own_driver() && !uses_bundled_compiler(), "--compiler", compiler);
  add(!gpu.empty(), "--gpu", gpu);
  add(via != generators::Route::spirv, "--via", route_names.at(index(via)));
  add(!through.empty(), "--through", through);
  add(!mutant.empty(), "--mutant", mutant);
  add(seed != 0, "--seed", seed);
  add(seconds.has_value(), "--time", seconds.value_or(0));
  add(!profile.empty(), "--profile", profile);
  return arguments;
}

compiler::Pipeline bundled_pipeline(const TargetOptions& options) {
  if (options.mutant.empty()) return compiler::standard_pipeline();
  if (const compiler::Mutant* mutant = compiler::find_mutant(options.mutant))
    return mutant->pipeline;
  std::vector<std::string> names;
  for (const compiler::Mutant& mutant : compiler::mutants()) names.emplace_back(mutant.name);
  throw UsageError(fmt::format("no mutant is named {}; `litmus mutants --list` names them.{}",
                               options.mutant, did_you_mean(options.mutant, names)));
}

std::unique_ptr<device::DeviceExecutor> open_device(const TargetOptions& options) try {
  if (options.uses_own_driver() && (!options.compiler.empty() || !options.mutant.empty())) {
    throw UsageError(
        "a device compiles with its own driver, so it takes no --compiler or --mutant");
  }
  device::DeviceOptions settings{.time = options.whole_time(), .seed = options.seed};
  try {
    if (!options.profile.empty()) settings.profile = device::read_profile(options.profile);
  } catch (const device::BadProfile& error) {
    throw UsageError(error.what());
  }
  std::string remark;
  const device::ListedDevice device = device::find_device(options.device, &remark);
  if (!remark.empty()) fmt::print(stderr, "litmus: {}\n", remark);
  return std::make_unique<device::DeviceExecutor>(device, settings);
} catch (const std::invalid_argument& error) {
  throw UsageError(error.what());
}

Target open_target(const TargetOptions& given) {
  const TargetOptions options = with_chip(given);
  Target target{options.via, open_through(options)};
  TargetInfo info{.device = "interp", .compiler = "bundled"};
  if (options.on_interpreter() && !options.profile.empty()) {
    throw UsageError("--profile is for a Vulkan or OpenCL device; give --device");
  }
  if (const nir::Driver* driver = options.nir_driver()) {
    auto compiler = std::make_unique<mesa::NirCompiler>(*driver, mesa_folder(options), options.gpu);
    info = compiler->info();
    target.subgroup_size = compiler->subgroup_size();
    target.compiler = std::move(compiler);
    target.executor = std::make_unique<NirExecutor>();
  } else if (options.on_interpreter()) {
    target.compiler = open_agx_compiler(options, info);
    target.executor = std::make_unique<InterpreterExecutor>();
  } else if (options.on_apple_gpu()) {
    target.compiler = std::make_unique<AppleGpuCompiler>(open_agx_compiler(options, info));
    auto gpu = open_device(options);
    info.device = gpu->info().device;
    info.stress = gpu->info().stress;
    info.caveat = gpu->info().caveat;
    target.executor = std::move(gpu);
  } else {
    auto device = open_device(options);
    info = device->info();
    target.executor = std::move(device);
  }
  target.environment = {.device = info.device,
                        .compiler = info.compiler,
                        .seed = options.seed,
                        .version = std::string(version()),
                        .driver_version = info.driver_version,
                        .driver_path = info.driver_path,
                        .gpu = info.gpu,
                        .via = route_names.at(index(options.via)),
                        .through = options.through,
                        .mutant = options.mutant,
                        .stress = info.stress,
                        .arguments = options.as_arguments(),
                        .caveat = info.caveat,
                        .chains = info.chains,
                        .variables = mesa_variables(options)};
  return target;
}

}  // namespace litmus::harness
