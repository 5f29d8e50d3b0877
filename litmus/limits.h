// The stated limits. Input past one is refused; none of them ever shrinks an answer in silence.
#pragma once

#include <cstddef>

namespace litmus::limits {

inline constexpr std::size_t file_bytes = std::size_t{1} << 20;
inline constexpr std::size_t threads = 64;
inline constexpr std::size_t instructions = 4096;  // in all threads together
inline constexpr std::size_t references = 1024;
inline constexpr std::size_t nesting = 100;  // of a condition, and of calls
inline constexpr std::size_t word_offset = 65535;

}  // namespace litmus::limits
