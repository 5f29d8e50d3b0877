#include "harness/compile/mesa/control_stream.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

namespace litmus::mesa {
namespace {

using agx::Address;

// Far more than one dispatch needs. They end a stream that links back to itself.
constexpr int most_blocks = 64;
constexpr int most_usc_words = 64;
constexpr std::size_t uniform_halves = 512;

enum class Block : std::uint8_t { launch, link, terminate, barrier };

enum class UscTag : std::uint8_t {
  shader = 0x0d,
  uniforms = 0x1d,
  preamble = 0x38,
  high_uniforms = 0x3d,
  shared = 0x4d,
  no_preamble = 0x88,
  registers = 0x8d,
  samplers = 0x9d,
};

[[noreturn]] void refuse(const std::string& what) {
  throw std::runtime_error("cannot read what Mesa submitted: " + what);
}

std::uint64_t bits(std::uint64_t word, unsigned first, unsigned count) {
  return word >> first & ((std::uint64_t{1} << count) - 1);
}

// In a field that counts, zero stands for the first value that does not fit.
std::uint32_t count_in(std::uint64_t word, unsigned first, unsigned count) {
  const std::uint64_t value = bits(word, first, count);
  return value != 0 ? value : 1U << count;
}

class Cursor {
 public:
  Cursor(GpuMemory& memory, Address address) : memory_(&memory), address_(address) {}

  void take_into(void* destination, std::size_t size) {
    const std::span<const std::uint8_t> bytes = memory_->from(address_);
    if (bytes.size() < size) refuse(fmt::format("nothing is mapped at {:#x}", address_));
    std::memcpy(destination, bytes.data(), size);
    address_ += size;
  }

  std::uint64_t take(std::size_t size) {
    std::uint64_t value = 0;
    take_into(&value, size);
    return value;
  }

  std::uint64_t peek(std::size_t size) const { return Cursor(*this).take(size); }

 private:
  GpuMemory* memory_;
  Address address_;
};

// Nothing records a program's length, but its last `stop` is followed by `trap` as padding.
std::vector<std::uint8_t> read_program(GpuMemory& memory, Address start) {
  constexpr std::array<std::uint8_t, 6> stop_and_traps{0x88, 0, 0x08, 0, 0x08, 0};
  const std::span<const std::uint8_t> code = memory.from(start);
  const auto stop =
      std::search(code.begin(), code.end(), stop_and_traps.begin(), stop_and_traps.end());
  if (stop == code.end()) refuse(fmt::format("the program at {:#x} has no end", start));
  return {code.begin(), stop + 2};
}

void read_uniforms(GpuMemory& memory, std::uint64_t word, std::size_t bank, agx::Launch& launch) {
  const std::size_t first = bank + bits(word, 8, 8);
  const std::size_t count = count_in(word, 20, 6);
  if (first + count > uniform_halves) refuse("a range of uniforms runs past the last");
  launch.uniforms.resize(std::max(launch.uniforms.size(), first + count));
  Cursor(memory, bits(word, 26, 38) << 2)
      .take_into(&launch.uniforms[first], count * sizeof(std::uint16_t));
}

// The word about the preamble is always the last.
void read_usc_words(GpuMemory& memory, Address code_base, std::uint32_t at, agx::Launch& launch) {
  Cursor words(memory, code_base + at);
  for (int i = 0; i < most_usc_words; ++i) {
    switch (static_cast<UscTag>(words.peek(1))) {
      case UscTag::uniforms: read_uniforms(memory, words.take(8), 0, launch); break;
      case UscTag::high_uniforms:
        read_uniforms(memory, words.take(8), uniform_halves / 2, launch);
        break;
      case UscTag::samplers: words.take(8); break;  // a storage image is never filtered
      case UscTag::shared:
        if (const auto word = words.take(4); bits(word, 8, 1) != 0) {
          launch.threadgroup_memory_bytes = 256 * count_in(word, 24, 8);
        }
        break;
      case UscTag::shader:
        launch.main = read_program(memory, code_base + bits(words.take(6), 16, 32));
        break;
      case UscTag::registers:
        if (bits(words.take(4), 18, 4) != 0) throw NeedsScratch();
        break;
      case UscTag::preamble:
        launch.preamble = read_program(memory, code_base + bits(words.take(8), 32, 32));
        return;
      case UscTag::no_preamble: return;
      default: refuse(fmt::format("unknown USC word {:#04x}", words.peek(1)));
    }
  }
  refuse("the USC words do not end");
}

agx::Launch read_launch(GpuMemory& memory, Address code_base, Cursor& stream) {
  if (bits(stream.take(4), 27, 2) != 0) refuse("the launch is indirect");
  agx::Launch launch;
  read_usc_words(memory, code_base, stream.take(4) & ~std::uint32_t{63}, launch);
  if (launch.main.empty()) refuse("the launch has no program");

  std::array<std::uint32_t, 3> threads{};
  stream.take_into(threads.data(), sizeof threads);
  stream.take_into(launch.threadgroup_size.data(), sizeof launch.threadgroup_size);
  for (std::size_t axis = 0; axis < threads.size(); ++axis) {
    const std::uint32_t size = launch.threadgroup_size[axis];
    if (size == 0 || threads[axis] % size != 0) refuse("the grid is not of whole threadgroups");
    launch.threadgroups[axis] = threads[axis] / size;
  }
  return launch;
}

}  // namespace

std::vector<agx::Launch> read_launches(GpuMemory& memory, const ComputeCommand& command) {
  std::vector<agx::Launch> launches;
  Cursor stream(memory, command.stream);
  for (int i = 0; i < most_blocks; ++i) {
    const std::uint64_t head = stream.peek(4);
    switch (static_cast<Block>(bits(head, 29, 3))) {
      case Block::launch: launches.push_back(read_launch(memory, command.code_base, stream)); break;
      case Block::barrier: stream.take(4); break;
      case Block::link:
        if (bits(head, 28, 1) != 0) refuse("the control stream calls another");
        stream = Cursor(memory, bits(head, 0, 8) << 32 | stream.take(8) >> 32);
        break;
      case Block::terminate: return launches;
      default: refuse(fmt::format("unknown control block {:#010x}", head));
    }
  }
  refuse("the control stream does not end");
}

}  // namespace litmus::mesa
