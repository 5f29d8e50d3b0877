#include "harness/compile/nir/pass_watcher.h"

#include <fmt/core.h>

#include <cstdlib>

#include "harness/compile/nir/nir_worker.h"
#include "harness/compile/nir/pass_log.h"

namespace litmus::mesa {
namespace {

// It prints the shader a hundred times, and a build with assertions is often not optimised.
constexpr std::chrono::seconds printing_limit{120};

process::Runtime printing(process::Runtime runtime) {
  const char* own = std::getenv("NIR_DEBUG");
  runtime.variables.push_back(
      fmt::format("NIR_DEBUG=print_cs,print_fs,{}", own != nullptr ? own : ""));
  return runtime;
}

}  // namespace

PassWatcher::PassWatcher(const nir::Driver& driver, const Installation& installation)
    : workers_(nir_role, {installation.driver, std::string(driver.name)},
               printing(installation.runtime)) {}

std::vector<harness::AfterPass<std::string>> PassWatcher::stages(generators::Dispatch dispatch) {
  if (is_silent_) return {};
  dispatch.spirv = with_named_functions(with_unused_initialiser(dispatch.spirv));
  const std::string log =
      workers_.ask(process::Message::of(NirRequest::pass_log, dispatch), printing_limit)
          .take<NirReply>()
          .nir;
  if (log.empty()) is_silent_ = true;
  auto stages = split_pass_log(log, dispatch.stage);
  if (!stages.empty()) {
    std::string& pass = stages.front().pass;
    pass = pass == first_pass ? "spirv_to_nir" : "spirv_to_nir or " + pass;
  }
  return stages;
}

}  // namespace litmus::mesa
