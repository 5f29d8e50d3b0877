#include "harness/cli/stages.h"

#include <fmt/core.h>

#include <spirv-tools/libspirv.hpp>

#include "compiler/agx/encoding.h"
#include "litmus/variables.h"

namespace litmus::cli {

Stages::Stages(const Test& test, harness::TargetOptions target, const ModelOptions& model,
               std::uint32_t role_order)
    : target_(std::move(target)),
      observed_(observed_variables(test)),
      runnable_(harness::program_to_run(test, model)) {
  const std::vector<generators::RoleOrder> orders = generators::role_orders(runnable_);
  if (role_order > orders.size()) {
    throw harness::UsageError(fmt::format("--order is at most {} for this test", orders.size()));
  }
  order_ = orders[role_order - 1];
}

std::string Stages::glsl() const { return generators::emit_glsl(runnable_, observed_, order_); }

generators::Dispatch Stages::dispatch() const {
  generators::Dispatch dispatch =
      generators::emit_dispatch(runnable_, observed_, order_, target_.route());
  if (const auto through = harness::open_through(target_))
    dispatch.spirv = (*through)(dispatch.spirv);
  return dispatch;
}

std::string spirv_bytes(const std::vector<std::uint32_t>& words) {
  return {reinterpret_cast<const char*>(words.data()), words.size() * sizeof(std::uint32_t)};
}

std::string spirv_text(const std::vector<std::uint32_t>& words) {
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
           .Disassemble(
               words, &text,
               SPV_BINARY_TO_TEXT_OPTION_FRIENDLY_NAMES | SPV_BINARY_TO_TEXT_OPTION_INDENT)) {
    throw std::runtime_error("SPIRV-Tools cannot disassemble the module");
  }
  return text;
}

std::string agx_text(const agx::Launch& launch) {
  const std::string text = agx::disassemble(launch.main);
  return launch.preamble.empty() ? text
                                 : text + "\npreamble:\n" + agx::disassemble(launch.preamble);
}

}  // namespace litmus::cli
