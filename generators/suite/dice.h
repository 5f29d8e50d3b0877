// Chance that is the same everywhere: the standard distributions differ between libraries.
#pragma once

#include <cstdint>
#include <initializer_list>
#include <vector>

namespace litmus::generators::suite {

// SplitMix64's output function.
constexpr std::uint64_t scramble(std::uint64_t bits) {
  bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9;
  bits = (bits ^ (bits >> 27)) * 0x94d049bb133111eb;
  return bits ^ (bits >> 31);
}

// C++ leaves the order of a call's arguments open, so roll at most once among them. A braced list
// is evaluated in order.
class Dice {
 public:
  explicit Dice(std::uint64_t seed) : state_(scramble(seed)) {}

  std::uint32_t below(std::size_t bound) {
    state_ += 0x9e3779b97f4a7c15;
    return static_cast<std::uint32_t>(scramble(state_) % bound);
  }
  bool one_in(std::size_t odds) { return below(odds) == 0; }

  template <typename T>
  T pick(const std::vector<T>& options) {
    return options[below(options.size())];
  }
  template <typename T>
  T pick(std::initializer_list<T> options) {
    return options.begin()[below(options.size())];
  }

 private:
  std::uint64_t state_;
};

}  // namespace litmus::generators::suite
