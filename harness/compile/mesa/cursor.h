// Reads the words of a stream or a record out of the GPU's memory.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "harness/compile/mesa/gpu_memory.h"

namespace litmus::mesa {

// Far more than one dispatch needs. It ends a stream that links back to itself.
inline constexpr int most_blocks = 64;

// Throws std::runtime_error.
[[noreturn]] void refuse(const std::string& what);

constexpr std::uint64_t field(unsigned first, unsigned count = 1) {
  return ((std::uint64_t{1} << count) - 1) << first;
}

constexpr std::uint64_t bits(std::uint64_t word, unsigned first, unsigned count = 1) {
  return (word & field(first, count)) >> first;
}

// In either kind of stream, the top of a block's first word says what the block is.
inline constexpr std::uint64_t block_type = field(29, 3);

class Cursor {
 public:
  // `name` is what messages call the words, as in "the render stream".
  Cursor(GpuMemory& memory, agx::Address start, std::string_view name)
      : memory_(&memory), start_(start), name_(name) {}

  std::size_t offset() const { return offset_; }
  void take_into(void* destination, std::size_t size);
  std::uint64_t take(std::size_t size);
  std::uint64_t peek(std::size_t size) const { return Cursor(*this).take(size); }
  void skip(std::size_t size) { offset_ += size; }

  // Takes a word of 4 bytes, and refuses it if it has a bit outside `known`.
  std::uint32_t take_known(std::uint64_t known);

  // Takes a block that holds an address: 8 bits in its first word, and 32 in its second.
  agx::Address take_address(std::uint64_t also_known = 0);

  // Takes a link block, and goes on where it points.
  void follow_link();

  // Gives the next `size` bytes and their place, after `what`.
  [[noreturn]] void refuse_word(std::string_view what, std::size_t size = 4) const;

 private:
  GpuMemory* memory_;
  agx::Address start_;
  std::string_view name_;
  std::size_t offset_ = 0;
};

}  // namespace litmus::mesa
