// Past any of these the search throws CutOff.
#pragma once

#include <cstddef>

namespace litmus::interpreter {

inline constexpr unsigned max_groups = 64;
inline constexpr unsigned max_shared_words = 1024;
inline constexpr unsigned max_writes_to_a_word = 200;
inline constexpr unsigned max_in_flight = 8192;
inline constexpr unsigned max_preamble_segments = 100'000;
inline constexpr std::size_t max_path_bytes = std::size_t{64} << 20;
inline constexpr std::size_t max_states = 2'000'000;
inline constexpr std::size_t max_outcomes = 200'000;
inline constexpr std::size_t max_state_bytes = std::size_t{256} << 20;
// Bounds the time. A step costs one, and one more for every 8 accesses in flight.
inline constexpr std::size_t max_work = 10'000'000;

}  // namespace litmus::interpreter
