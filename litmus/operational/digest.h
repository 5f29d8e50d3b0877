// A 128-bit hash, by which the search knows a state that it has seen.
#pragma once

#include <bit>
#include <compare>
#include <cstdint>

#include "litmus/operational/workload.h"

namespace litmus::operational {

// SplitMix64's finaliser.
constexpr std::uint64_t scramble(std::uint64_t x) {
  x = (x ^ x >> 30) * 0xbf58476d1ce4e5b9;
  x = (x ^ x >> 27) * 0x94d049bb133111eb;
  return x ^ x >> 31;
}

constexpr std::uint64_t mix(std::uint64_t seed, std::uint64_t word) {
  return scramble(seed + word + 0x9e3779b97f4a7c15) + std::rotl(seed, 23);
}

constexpr std::uint64_t doubts_of(const Scalar& value) {
  return std::uint64_t{std::bit_cast<std::uint32_t>(value.error)} << 32 | value.unwritten;
}

// One register's part in the hash of a lap.
constexpr std::uint64_t mix(std::uint64_t seed, const Scalar& value) {
  return mix(seed, value.bits + 0x9e3779b97f4a7c15 * doubts_of(value));
}

struct Digest {
  std::uint64_t low = 1;
  std::uint64_t high = 2;

  Digest& operator<<(std::uint64_t word) {
    low = mix(low, word);
    high = mix(high ^ 0x2545f4914f6cdd1d, std::rotl(word, 32));
    return *this;
  }
  Digest& operator<<(const Scalar& value) { return *this << value.bits << doubts_of(value); }
  Digest& operator<<(const Digest& part) { return *this << part.low << part.high; }
  auto operator<=>(const Digest&) const = default;
};

template <typename... Parts>
Digest digest_of(const Parts&... parts) {
  Digest digest;
  (digest << ... << parts);
  return digest;
}

}  // namespace litmus::operational
