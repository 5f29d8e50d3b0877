#include "harness/execute/device/apple_gpu.h"

#include <fmt/core.h>

#include "compiler/agx/instruction.h"
#include "harness/asahi/program.h"
#include "harness/asahi/simulation/simulated_kernel.h"

namespace litmus::device {
namespace {

constexpr std::string_view hardware_choice = "agx";
constexpr std::string_view simulated_choice = "agx:simulated";

std::unique_ptr<asahi::Kernel> open_kernel(std::string_view choice) {
  if (choice == hardware_choice) return asahi::open_render_node();
  if (choice.substr(0, choice.find(',')) != simulated_choice) {
    throw std::invalid_argument(
        fmt::format("no device is named {}; give {} for an Apple GPU, or {}", choice,
                    hardware_choice, simulated_choice));
  }
  return asahi::simulated_kernel(asahi::parse_simulation(choice.substr(simulated_choice.size())));
}

}  // namespace

std::string AppleGpuInfo::name() const {
  return (software ? "a simulated " : "") + asahi::chip_name(params);
}

std::string AppleGpuInfo::caveat() const {
  return fmt::format("{}{}", software ? "the interpreter stands in for the GPU, and " : "",
                     asahi::caveat);
}

bool names_apple_gpu(std::string_view choice) {
  return choice.substr(0, choice.find(':')) == hardware_choice;
}

AppleGpu::AppleGpu(std::string_view choice)
    : Gpu(open_kernel(choice)), is_simulated_(choice != hardware_choice) {}

generators::Capacity capacity_of(const AppleGpuInfo& /*gpu*/) {
  return {.takes_both = true,
          .subgroup_size = agx::simd_width,
          .workgroup_size = asahi::most_threadgroup_threads,
          .workgroup_words = asahi::most_threadgroup_bytes / 4,
          .quads = 1,
          .loop_iterations = 1U << 20};
}

generators::Stress simulated_stress() {
  return {.teams = 2, .rounds = 4, .lane_copies = 8, .patience = 64, .spin_limit = 64};
}

}  // namespace litmus::device
