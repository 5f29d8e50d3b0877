#include "harness/cli/listings.h"

#include <fmt/core.h>

#include <spirv-tools/libspirv.hpp>

#include "compiler/agx/encoding.h"
#include "harness/opencl/to_c/to_c.h"
#include "harness/pipeline.h"
#include "harness/reduce/modules.h"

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
  return opencl_c_before_tool();
}

Result<std::string> Listings::opencl_c_before_tool() const {
  return generators::emit_opencl_c(runnable_, observed_,
                                   generators::role_orders(runnable_)[role_order_ - 1]);
}

harness::Module Listings::module() const {
  return required(
      harness::emit_one(runnable_, observed_, target_.route, role_order_, target_.subgroup_size));
}

generators::Dispatch Listings::dispatch() const {
  return required(transform(target_, module())).dispatch;
}

std::vector<harness::Module> stressed_modules(const harness::Plan& plan,
                                              const harness::Target& target,
                                              const amber::Destination& where) try {
  std::vector<harness::Module> modules = modules_in(where.frame, plan, target);
  for (harness::Module& module : modules) module = required(transform(target, std::move(module)));
  return modules;
} catch (const std::runtime_error& error) {
  throw amber::Inexpressible(error.what());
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
