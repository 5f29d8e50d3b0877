// The stated limits. Input past one is refused; none of them ever shrinks an answer in silence.
#pragma once

#include <cstddef>
#include <stdexcept>

namespace litmus {

// The test is past a stated limit, so there is no answer. what() names the limit.
struct LimitExceeded : std::runtime_error {
  using std::runtime_error::runtime_error;
};

namespace limits {

inline constexpr std::size_t file_bytes = std::size_t{1} << 20;
inline constexpr std::size_t threads = 64;
inline constexpr std::size_t instructions = 4096;  // in all threads together
inline constexpr std::size_t references = 1024;
inline constexpr std::size_t nesting = 100;  // of a condition, and of calls
inline constexpr std::size_t word_offset = 65535;

// Of one execution.
inline constexpr std::size_t events = 256;
inline constexpr std::size_t pending_values = 4096;  // computed from reads, or carried round loops

// Of one search. A step is about one event's share of checking one partial execution.
inline constexpr std::size_t search_steps = 100'000'000;
inline constexpr std::size_t search_depth = 1024;

// Of one operational search. A step is about one arithmetic instruction of one invocation.
inline constexpr std::size_t workload_steps = 2'000'000'000;
inline constexpr unsigned workload_seconds = 7;
inline constexpr std::size_t workload_bytes = std::size_t{320} << 20;
inline constexpr std::size_t invocations = std::size_t{1} << 24;  // in one dispatch

// States times variables. Past it the list is marked as cut, and the verdicts are still exact.
inline constexpr std::size_t listed_values = 250'000;

}  // namespace limits
}  // namespace litmus
