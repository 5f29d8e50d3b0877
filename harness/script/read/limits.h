// The stated limits of shader files. Input past one is refused with a message that names it.
#pragma once

#include <cstddef>

namespace litmus::script::input_limits {

inline constexpr std::size_t file_bytes = std::size_t{16} << 20;
inline constexpr std::size_t glsl_bytes = std::size_t{1} << 20;   // of one shader with its includes
inline constexpr std::size_t includes = 1024;                     // in one shader
inline constexpr std::size_t glsl_operators = 4096;               // in one expression
inline constexpr std::size_t glsl_tokens = std::size_t{1} << 20;  // that macros take and give
inline constexpr std::size_t macro_nesting = 256;
inline constexpr std::size_t nesting = 64;  // of includes, and of brackets

// Of a whole script.
inline constexpr std::size_t buffers = 1024;
inline constexpr std::size_t buffer_bytes = std::size_t{64} << 20;
inline constexpr std::size_t declarations = 1024;  // of each other kind
inline constexpr std::size_t runs = 1024;
inline constexpr std::size_t module_words = std::size_t{16} << 20;  // counted once for each run
inline constexpr std::size_t claimed_values = std::size_t{1} << 18;

inline constexpr std::size_t structure_scalars = 4096;
inline constexpr std::size_t subgroup_size = 128;

}  // namespace litmus::script::input_limits
