// What a pool and its workers agree on.
#pragma once

#include <cstdint>
#include <string_view>

namespace litmus::process {

// A worker's command line is: litmus __worker ROLE ARGUMENT...
inline constexpr std::string_view worker_command = "__worker";

// A failure carries an exception's text.
enum class FrameKind : std::uint32_t { message, failure };

struct FrameHeader {
  FrameKind kind = FrameKind::message;
  std::uint32_t size = 0;
};

inline constexpr std::uint32_t largest_frame = 256 << 20;

}  // namespace litmus::process
