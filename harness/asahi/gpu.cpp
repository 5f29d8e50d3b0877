#include "harness/asahi/gpu.h"

#include <fmt/core.h>

#include "harness/target_info.h"

namespace litmus::asahi {
namespace {

constexpr std::uint32_t m1_generation = 13;

std::string_view tier_of(std::uint32_t variant) {
  switch (variant) {
    case 'S': return " Pro";
    case 'C': return " Max";
    case 'D': return " Ultra";
    default: return "";
  }
}

}  // namespace

std::string chip_name(const uapi::Params& params) {
  return fmt::format("Apple M{}{} (G{}{} {:02X})", params.generation - m1_generation + 1,
                     tier_of(params.variant), params.generation, static_cast<char>(params.variant),
                     params.revision + 0xa0);
}

Gpu::Gpu(std::unique_ptr<Kernel> kernel) : kernel_(std::move(kernel)) {
  try {
    kernel_->ask(uapi::GetParams{.params = &params_, .size = sizeof params_},
                 "ask the asahi driver about its GPU");
  } catch (const std::system_error& error) {
    // Earlier kernels of Asahi Linux have another interface under the same request numbers.
    const bool may_be_old = error.code() == std::errc::invalid_argument;
    throw harness::Unavailable(
        fmt::format("{}{}", error.what(),
                    may_be_old ? "; the kernel must have the asahi_drm.h of mainline Linux" : ""));
  }
  if (params_.generation != m1_generation) {
    throw harness::Unavailable(fmt::format(
        "this GPU is an {}, and litmus can submit only to a G13, the GPU of the M1 family",
        name()));
  }
}

}  // namespace litmus::asahi
