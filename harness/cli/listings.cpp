#include "harness/cli/listings.h"

#include <fmt/core.h>

#include <spirv-tools/libspirv.hpp>

#include "compiler/agx/encoding.h"
#include "harness/opencl/to_c/to_c.h"
#include "harness/pipeline.h"

namespace litmus::cli {

Listings::Listings(const Test& test, const harness::Target& target, std::uint32_t role_order)
    : target_(target),
      observed_(observed_variables(test)),
      runnable_(required(harness::program_to_run(test, target.model_options()))),
      role_order_(role_order) {
  if (const std::size_t orders = generators::role_orders(runnable_).size(); role_order > orders) {
    throw harness::UsageError(fmt::format("--order is at most {} for this test", orders));
  }
}

Result<std::string> Listings::glsl() const {
  return generators::emit_glsl(runnable_, observed_,
                               generators::role_orders(runnable_)[role_order_ - 1],
                               target_.subgroup_size);
}

Result<std::string> Listings::opencl_c() const {
  if (target_.tool && runnable_.memory_model == MemoryModel::opencl) {
    return opencl::to_opencl_c(dispatch().spirv);
  }
  return generators::emit_opencl_c(runnable_, observed_,
                                   generators::role_orders(runnable_)[role_order_ - 1]);
}

generators::Dispatch Listings::dispatch() const {
  harness::Module module = required(
      harness::emit_one(runnable_, observed_, target_.route, role_order_, target_.subgroup_size));
  return required(transform(target_, std::move(module))).dispatch;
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
