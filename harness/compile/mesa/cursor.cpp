#include "harness/compile/mesa/cursor.h"

#include <fmt/core.h>

#include <cstring>
#include <stdexcept>

namespace litmus::mesa {

void refuse(const std::string& what) {
  throw std::runtime_error("cannot read what Mesa submitted: " + what);
}

void Cursor::take_into(void* destination, std::size_t size) {
  const agx::Address address = start_ + offset_;
  const std::span<const std::uint8_t> bytes = memory_->from(address);
  if (bytes.size() < size) refuse(fmt::format("nothing is mapped at {:#x}, in {}", address, name_));
  std::memcpy(destination, bytes.data(), size);
  offset_ += size;
}

std::uint64_t Cursor::take(std::size_t size) {
  std::uint64_t value = 0;
  take_into(&value, size);
  return value;
}

std::uint32_t Cursor::take_known(std::uint64_t known) {
  if (const std::uint64_t unknown = peek(4) & ~known; unknown != 0) {
    refuse_word(fmt::format("unknown bits {:#x} in word", unknown));
  }
  return take(4);
}

agx::Address Cursor::take_address(std::uint64_t also_known) {
  const agx::Address high = bits(take_known(block_type | field(0, 8) | also_known), 0, 8);
  return high << 32 | take(4);
}

void Cursor::follow_link() {
  if (bits(peek(4), 28) != 0) refuse_word("a call to another stream in word");
  *this = Cursor(*memory_, take_address(), name_);
}

void Cursor::refuse_word(std::string_view what, std::size_t size) const {
  refuse(fmt::format("{} {:#0{}x} at offset {:#x} of {} at {:#x}", what, peek(size), 2 + 2 * size,
                     offset_, name_, start_));
}

}  // namespace litmus::mesa
