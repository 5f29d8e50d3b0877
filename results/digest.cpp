#include "results/digest.h"

#include <fmt/core.h>

namespace litmus::results {

Digest& Digest::add(std::string_view bytes) {
  constexpr std::uint64_t prime = 0x100000001b3;
  for (const unsigned char byte : bytes) value_ = (value_ ^ byte) * prime;
  value_ = (value_ ^ bytes.size()) * prime;  // "ab", "c" differs from "a", "bc"
  return *this;
}

std::string Digest::hex() const { return fmt::format("{:016x}", value_); }

}  // namespace litmus::results
