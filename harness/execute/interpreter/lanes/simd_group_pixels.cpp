// What only a fragment shader has. A pixel has one sample, which passes every test that it takes.
#include <bit>

#include "harness/execute/interpreter/lanes/simd_group.h"
#include "litmus/half.h"

namespace litmus::interpreter {

void SimdGroup::act_on_pixels(const agx::Instruction& instruction) {
  const agx::Launch& launch = environment_->launch;
  if (is_preamble_ || launch.quad_coverage.empty()) {
    throw NotModelled{"this instruction outside a fragment shader"};
  }
  const auto lanes_naming_sample = [&](const agx::Operand& samples) {
    LaneSet lanes = 0;
    for (const unsigned lane : Members(active_))
      lanes |= (registers_.read(samples, lane) & 1) << lane;
    return lanes;
  };
  switch (instruction.op) {
    case agx::Op::sample_mask: {
      const LaneSet affected = lanes_naming_sample(instruction.src[0]) & ~tested_;
      const LaneSet kept = lanes_naming_sample(instruction.src[1]);
      helpers_ |= affected & ~kept;
      tested_ |= affected & kept;
      return;
    }
    case agx::Op::zs_emit: tested_ |= lanes_naming_sample(instruction.src[0]); return;
    case agx::Op::iterate:
      for (const unsigned lane : Members(active_)) {
        const std::uint64_t which = registers_.read(instruction.src[0], lane);
        if (which >= launch.varyings.size()) throw NotModelled{"a varying that is not bound"};
        const float value = launch.varyings[which];
        const bool is_half = instruction.dest.width == agx::Width::b16;
        registers_.write(instruction.dest, lane,
                         is_half ? to_half(value) : std::bit_cast<std::uint32_t>(value));
      }
      return;
    default: return;  // no two fragments share a pixel, so a pixel_wait has nothing to wait for
  }
}

std::uint32_t SimdGroup::pixel_register(agx::SpecialRegister special, unsigned lane) const {
  using enum agx::SpecialRegister;
  switch (special) {
    case thread_in_grid_x: return 2 * index_ + lane % 2;
    case thread_in_grid_y: return lane / 2;
    case samples_log2: return 0;
    case coverage_mask:
    case input_sample_mask: return ~began_as_helpers_ >> lane & 1;
    default: throw NotModelled{"this special register in a fragment shader"};
  }
}

LaneSet SimdGroup::storing_lanes() const {
  return environment_->launch.sample_shading ? active_ : active_ & ~helpers_;
}

}  // namespace litmus::interpreter
