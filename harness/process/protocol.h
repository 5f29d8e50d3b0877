// What a pool and its workers agree on.
#pragma once

#include <cstdint>
#include <string_view>

namespace litmus::process {

// A worker's command line is: litmus __worker ROLE ARGUMENT...
inline constexpr std::string_view worker_command = "__worker";

// All but a message carry an exception's text.
enum class FrameKind : std::uint32_t { message, unsupported, failure };

struct FrameHeader {
  FrameKind kind = FrameKind::message;
  std::uint32_t size = 0;
};

inline constexpr std::uint32_t largest_frame = 256 << 20;

}  // namespace litmus::process
