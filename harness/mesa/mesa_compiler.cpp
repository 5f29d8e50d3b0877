#include "harness/mesa/mesa_compiler.h"

#include <fmt/core.h>

#include "generators/shader/emit.h"
#include "harness/mesa/capture.h"
#include "harness/mesa/locate.h"

namespace litmus::mesa {
namespace {

using process::Message;

// A compile takes milliseconds. This leaves room for a debug build on a busy machine.
constexpr std::chrono::seconds driver_limit{30};

}  // namespace

MesaCompiler::MesaCompiler(const std::string& folder) {
  std::string first_problem;
  for (const auto& [driver, runtime] : installations(folder)) {
    try {
      workers_ = std::make_unique<process::WorkerPool>(capture_role, std::vector{driver}, runtime);
      device_ =
          workers_->ask(Message::of(Request::describe), driver_limit).take<vulkan::DeviceInfo>();
      info_ = {.device = "interp",
               .compiler = "mesa",
               .driver_version = device_.driver_version,
               .driver_path = driver,
               .chains = device_.features.chains};
      return;
    } catch (const std::runtime_error& problem) {
      if (first_problem.empty()) {
        first_problem = fmt::format("cannot load {}: {}", driver, problem.what());
      }
    }
  }
  throw harness::Unavailable(first_problem);
}

harness::Compiled MesaCompiler::compile(const generators::Dispatch& dispatch) {
  return compile(dispatch, nullptr);
}

harness::Compiled MesaCompiler::compile(const generators::Dispatch& dispatch,
                                        std::string* driver_output) {
  if (dispatch.stage == Stage::fragment) {
    throw generators::Unsupported("fragment shaders are not captured from Mesa");
  }
  vulkan::require_support(device_, dispatch);
  Message reply =
      workers_->ask(Message::of(Request::compile, dispatch), driver_limit, driver_output);
  auto compiled = reply.take<harness::Compiled>();
  nanoseconds_in_driver_ += reply.take<std::int64_t>();
  return compiled;
}

}  // namespace litmus::mesa
