#include "harness/compile/rusticl/rusticl_compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <spirv/unified1/spirv.hpp11>

#include "harness/compile/placed_memory.h"
#include "harness/compile/rusticl/capture_kernel.h"
#include "harness/compile/rusticl/libclc/libclc.h"
#include "harness/compile/rusticl/locate_rusticl.h"

namespace litmus::rusticl {
namespace {

using process::Message;
using Stage = Finding::Stage;

// A compile takes milliseconds. This leaves room for a debug build on a busy machine.
constexpr std::chrono::seconds driver_limit{30};
// Such a build checks all of libclc after each pass over it.
constexpr std::chrono::seconds libclc_limit{300};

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

std::unique_ptr<process::WorkerPool> workers_for(const mesa::Installation& way, Libclc libclc) {
  return std::make_unique<process::WorkerPool>(
      capture_role, std::vector<std::string>{way.driver, libclc_names.at(index(libclc))},
      way.runtime);
}

}  // namespace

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
      loaded.workers = workers_for(way, Libclc::empty);
      loaded.workers_with_libclc = workers_for(way, Libclc::whole);
      devices = loaded.workers->ask(Message::of(Request::describe), driver_limit)
                    .take<std::vector<opencl::DeviceInfo>>();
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
                                                   harness::Stages /*stages*/) {
  std::call_once(loading_, [&] { loaded_ = load(); });
  if (!loaded_) return tl::make_unexpected(loaded_.error());
  for (const auto& missing :
       {opencl::missing_support(loaded_->device, dispatch), harness::unplaceable(dispatch)}) {
    if (missing) return unsupported(Stage::compile, *missing);
  }

  const Message request = Message::of(Request::compile, dispatch);
  Message reply = may_call_libclc(dispatch.spirv)
                      ? loaded_->workers_with_libclc->ask(request, libclc_limit)
                      : loaded_->workers->ask(request, driver_limit);
  if (auto missing = reply.take<std::string>(); !missing.empty()) {
    return unsupported(Stage::compile, std::move(missing));
  }
  return harness::Compiled{reply.take<harness::Executable>()};
}

}  // namespace litmus::rusticl
