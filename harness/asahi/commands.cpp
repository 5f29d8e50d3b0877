// Where nobody knows what a bit means, it has the value that Honeykrisp gives it.
#include "harness/asahi/commands.h"

#include <algorithm>

#include "compiler/agx/instruction.h"
#include "harness/asahi/program.h"
#include "harness/asahi/words.h"

namespace litmus::asahi {
namespace {

using agx::Address;

constexpr std::uint64_t shifted(auto value, unsigned first) {
  return static_cast<std::uint64_t>(value) << first;
}

// A field that counts in units: at least one, and zero for the first number that does not fit.
constexpr std::uint64_t units(std::uint32_t count, std::uint32_t unit, unsigned bits) {
  return std::max((count + unit - 1) / unit, 1U) % (1U << bits);
}

// An image load goes through a sampler. This one takes the nearest of any level, and gives zeros
// outside the image.
constexpr std::uint64_t texel_sampler() {
  constexpr unsigned highest_level = 14 * 64, nearest = 1, clamp_to_border = 3;
  return shifted(highest_level, 10) | shifted(nearest, 27) | shifted(clamp_to_border, 29) |
         shifted(clamp_to_border, 32) | shifted(clamp_to_border, 35);
}

class CommandWriter {
 public:
  CommandWriter(const agx::Launch& launch, Address base) : launch_(launch), base_(base) {}

  Commands write(const uapi::Params& chip) && {
    constexpr std::size_t code_alignment = 128;
    const Address main = append(loadable(launch_.main, chip), code_alignment);
    const Address preamble = append(loadable(launch_.preamble, chip), code_alignment);
    const Address uniforms = align(8);
    for (const std::uint16_t half : launch_.uniforms) put(half, 2);
    const Address sampler = align(8);
    put(texel_sampler(), 8);

    const Address usc_words = align(64);
    put_uniform_ranges(uniforms);
    if (main_.reads_images || preamble_.reads_images) {
      put(UscTag::samplers, shifted(1, 20) | shifted(sampler >> 3, 27), 8);
    }
    put_programs(main, preamble);

    const Address stream = align(1024);
    put_launch(usc_words);
    // It flushes every cache, without which an image write may never reach memory.
    constexpr std::uint64_t every_cache = 0xfffff;
    put(shifted(ComputeBlock::barrier, 29) | every_cache, 4);
    put(shifted(ComputeBlock::terminate, 29), 8);
    const Address end = align(1);
    return {std::move(bytes_), {stream, end}};
  }

 private:
  Address align(std::size_t alignment) {
    bytes_.resize((bytes_.size() + alignment - 1) / alignment * alignment);
    return base_ + bytes_.size();
  }

  Address append(std::span<const std::uint8_t> bytes, std::size_t alignment) {
    const Address start = align(alignment);
    bytes_.insert(bytes_.end(), bytes.begin(), bytes.end());
    return start;
  }

  void put(std::uint64_t word, unsigned size) {
    for (unsigned i = 0; i < size; ++i) bytes_.push_back(word >> 8 * i);
  }

  void put(UscTag tag, std::uint64_t fields, unsigned size) { put(shifted(tag, 0) | fields, size); }

  void put_uniform_ranges(Address values) {
    constexpr std::uint32_t longest = 64, bank = agx::uniform_halves / 2;
    const std::uint32_t count = launch_.uniforms.size();
    for (std::uint32_t first = 0; first < count; first += longest) {
      put(first < bank ? UscTag::uniforms : UscTag::high_uniforms,
          shifted(first % bank, 8) | shifted(units(std::min(count - first, longest), 1, 6), 20) |
              shifted((values + Address{2} * first) >> 2, 26),
          8);
    }
  }

  void put_programs(Address main, Address preamble) {
    constexpr std::uint64_t compute_layout = shifted(0x24, 10);
    const std::uint32_t shared = launch_.threadgroup_memory_bytes;
    put(UscTag::shared,
        compute_layout | (shared == 0 ? 0 : shifted(1, 8) | shifted(units(shared, 256, 8), 24)), 4);
    put(UscTag::shader, shifted(3, 10) | shifted(main - code_base, 16), 6);
    put(UscTag::registers, shifted(units(main_.register_halves, 8, 5), 8) | shifted(1, 24), 4);
    if (launch_.preamble.empty()) {
      put(UscTag::no_preamble, 0, 2);
    } else {
      put(UscTag::preamble, shifted(0xc08000, 8) | shifted(preamble - code_base, 32), 8);
    }
  }

  void put_launch(Address usc_words) {
    const auto most = [&](std::uint32_t Needs::* count) {
      return std::max(main_.*count, preamble_.*count);
    };
    const std::uint32_t uniforms =
        std::max<std::uint32_t>(launch_.uniforms.size(), most(&Needs::uniform_halves));
    // Honeykrisp reserves two for each that it uses, and only that is known to work.
    const std::uint32_t texture_states = 2 * most(&Needs::texture_states);
    put(shifted(ComputeBlock::launch, 29) | shifted(units(uniforms, 64, 3), 1) |
            shifted(units(texture_states, 8, 5), 4) |
            shifted((most(&Needs::sampler_states) + 3) / 4, 9) |
            shifted(units(preamble_.register_halves, 16, 4), 12),
        4);
    put(usc_words - code_base, 4);
    for (std::size_t axis = 0; axis < 3; ++axis) {
      put(std::uint64_t{launch_.threadgroups[axis]} * launch_.threadgroup_size[axis], 4);
    }
    for (const std::uint32_t size : launch_.threadgroup_size) put(size, 4);
  }

  const agx::Launch& launch_;
  Address base_;
  Needs main_ = needs_of(launch_.main);
  Needs preamble_ = needs_of(launch_.preamble);
  std::vector<std::uint8_t> bytes_;
};

}  // namespace

Commands write_commands(const agx::Launch& launch, const uapi::Params& chip, Address base) {
  return CommandWriter(launch, base).write(chip);
}

}  // namespace litmus::asahi
