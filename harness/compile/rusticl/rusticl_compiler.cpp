#include "harness/compile/rusticl/rusticl_compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <spirv/unified1/spirv.hpp11>

#include "harness/compile/nir/pass_log.h"
#include "harness/compile/placed_memory.h"
#include "harness/compile/rusticl/capture_kernel.h"
#include "harness/compile/rusticl/kernel_stages.h"
#include "harness/compile/rusticl/libclc/libclc.h"
#include "harness/compile/rusticl/locate_rusticl.h"

namespace litmus::rusticl {
namespace {

using process::Message;
using Stage = Finding::Stage;

// A compile takes milliseconds. This leaves room for a debug build on a busy machine.
constexpr std::chrono::seconds driver_limit{30};
// For such a build to check all of libclc, or to print the kernel, after each pass.
constexpr std::chrono::seconds slow_limit{300};

// Only an extended instruction can become a call of libclc.
bool may_call_libclc(std::span<const std::uint32_t> spirv) {
  constexpr std::size_t header_words = 5;
  for (std::size_t at = header_words; at < spirv.size();
       at += std::max(spirv[at] >> spv::WordCountShift, 1U)) {
    const auto op = static_cast<spv::Op>(spirv[at] & spv::OpCodeMask);
    if (op == spv::Op::OpExtInst || op == spv::Op::OpGroupAsyncCopy) return true;
  }
  return false;
}

std::vector<std::string> worker_arguments(const std::string& library, Libclc libclc) {
  return {library, libclc_names.at(index(libclc))};
}

// "26.1.6" as Vulkan's driverVersion.
std::uint32_t packed_version(const std::string& text) {
  std::uint32_t major = 0;
  std::uint32_t minor = 0;
  std::sscanf(text.c_str(), "%u.%u", &major, &minor);
  return major << 22 | minor << 12;
}

}  // namespace

RusticlCompiler::Workers::Workers(const std::string& library, const process::Runtime& runtime)
    : without_libclc_(capture_role, worker_arguments(library, Libclc::empty), runtime),
      with_libclc_(capture_role, worker_arguments(library, Libclc::whole), runtime) {}

std::vector<opencl::DeviceInfo> RusticlCompiler::Workers::devices() {
  return without_libclc_.ask(Message::of(Request::describe), driver_limit)
      .take<std::vector<opencl::DeviceInfo>>();
}

Message RusticlCompiler::Workers::ask(Request request, const generators::Dispatch& dispatch) {
  const Message message = Message::of(request, dispatch);
  if (may_call_libclc(dispatch.spirv)) return with_libclc_.ask(message, slow_limit);
  return without_libclc_.ask(message, request == Request::compile ? driver_limit : slow_limit);
}

RusticlCompiler::RusticlCompiler(std::string folder, harness::TargetInfo honeykrisp)
    : folder_(std::move(folder)), honeykrisp_(std::move(honeykrisp)) {}

Result<RusticlCompiler::Loaded> RusticlCompiler::load() const {
  const auto lacking = [&](const std::string& problem) {
    return unsupported(Stage::compile, with_remedy(problem, honeykrisp_.driver_path));
  };
  const std::vector<mesa::Installation> ways = installations(folder_, honeykrisp_.driver_path);
  if (ways.empty()) return lacking("this Mesa has no Rusticl to compile OpenCL kernels");

  Loaded loaded;
  std::vector<opencl::DeviceInfo> devices;
  try {
    mesa::first_to_load(ways, [&](const mesa::Installation& way) {
      loaded.compilers = std::make_unique<Workers>(way.driver, way.runtime);
      loaded.printers = std::make_unique<Workers>(way.driver, printing_passes(way.runtime));
      devices = loaded.compilers->devices();
    });
  } catch (const harness::Unavailable& problem) {
    // A Rusticl that is there and broken must not pass for one that was left out.
    return tl::unexpected<Finding>({Finding::Kind::no_answer, Stage::compile, problem.what()});
  }
  if (devices.empty()) return lacking("this Mesa's Rusticl has no Asahi driver for OpenCL kernels");
  loaded.device = devices.front();
  // The report names one version for all its tests.
  if ("Mesa " + loaded.device.driver_version != honeykrisp_.driver_version) {
    return lacking(fmt::format("OpenCL kernels need the Rusticl of {}, and this is {}'s",
                               honeykrisp_.driver_version, loaded.device.driver_version));
  }
  return loaded;
}

Result<harness::Compiled> RusticlCompiler::compile(const generators::Dispatch& dispatch,
                                                   harness::Stages stages) {
  std::call_once(loading_, [&] { loaded_ = load(); });
  if (!loaded_) return tl::make_unexpected(loaded_.error());
  for (const auto& missing :
       {opencl::missing_support(loaded_->device, dispatch), harness::unplaceable(dispatch)}) {
    if (missing) return unsupported(Stage::compile, *missing);
  }

  Message reply = loaded_->compilers->ask(Request::compile, dispatch);
  if (auto missing = reply.take<std::string>(); !missing.empty()) {
    return unsupported(Stage::compile, std::move(missing));
  }
  harness::Compiled compiled{reply.take<harness::Executable>()};
  if (stages == harness::Stages::all) compiled.nir = stages_of(dispatch);
  return compiled;
}

harness::NirText RusticlCompiler::stages_of(generators::Dispatch dispatch) {
  dispatch.spirv = mesa::with_named_functions(std::move(dispatch.spirv));
  return {
      .machine = {.driver = &nir::rusticl,
                  .version = packed_version(loaded_->device.driver_version)},
      .stages = stages_in(loaded_->printers->ask(Request::pass_log, dispatch).take<std::string>())};
}

}  // namespace litmus::rusticl
