#include "harness/compile/mesa/mesa_compiler.h"

#include <fmt/core.h>

#include "harness/compile/mesa/capture.h"
#include "harness/compile/mesa/locate.h"
#include "harness/compile/mesa/usc_words.h"
#include "harness/compile/placed_memory.h"

namespace litmus::mesa {
namespace {

using process::Message;

// A compile takes milliseconds. This leaves room for a debug build on a busy machine.
constexpr std::chrono::seconds driver_limit{30};

}  // namespace

MesaCompiler::MesaCompiler(const std::string& folder) {
  const Installation loaded = first_to_load(installations(folder), [&](const Installation& each) {
    workers_ =
        std::make_unique<process::WorkerPool>(capture_role, std::vector{each.driver}, each.runtime);
    device_ =
        workers_->ask(Message::of(Request::describe), driver_limit).take<vulkan::DeviceInfo>();
  });
  passes_.emplace(nir::honeykrisp, loaded);
  info_ = {.device = "interp",
           .compiler = "mesa",
           .driver_version = device_.driver_version,
           .driver_path = loaded.driver,
           .chains = device_.features.has_chains()};
}

Result<harness::Compiled> MesaCompiler::compile(const generators::Dispatch& dispatch,
                                                harness::Stages stages) {
  if (kernels_ && dispatch.memory_model == MemoryModel::opencl) {
    return kernels_->compile(dispatch, stages);
  }
  Result<harness::Compiled> compiled = compile(dispatch, nullptr);
  if (compiled && stages == harness::Stages::all) {
    compiled->nir = {
        .machine = {.driver = &nir::honeykrisp, .version = device_.version, .chains = info_.chains},
        .stages = passes_->stages(dispatch)};
  }
  return compiled;
}

Result<harness::Compiled> MesaCompiler::compile(const generators::Dispatch& dispatch,
                                                std::string* driver_output) {
  switch (dispatch.stage) {
    case ShaderStage::vertex:
      return unsupported(Finding::Stage::compile, "the interpreter has no vertex stage");
    case ShaderStage::compute:
    case ShaderStage::fragment: break;
  }
  if (const auto missing = vulkan::missing_support(device_, dispatch)) {
    return unsupported(Finding::Stage::compile, *missing);
  }
  if (const auto missing = harness::unplaceable(dispatch)) {
    return unsupported(Finding::Stage::compile, *missing);
  }
  Message reply =
      workers_->ask(Message::of(Request::compile, dispatch), driver_limit, driver_output);
  if (!reply.take<bool>()) return unsupported(Finding::Stage::compile, NeedsScratch().what());
  harness::Compiled compiled{reply.take<harness::Executable>()};
  nanoseconds_in_driver_ += reply.take<std::int64_t>();
  return compiled;
}

}  // namespace litmus::mesa
