// Past any of these the answer is Undecided.
#pragma once

#include <cstddef>

namespace litmus::interpreter {

inline constexpr unsigned kMaxGroups = 64;
inline constexpr unsigned kMaxSharedWords = 1024;
inline constexpr unsigned kMaxWritesToAWord = 200;
inline constexpr unsigned kMaxInFlight = 8192;
inline constexpr unsigned kMaxPreambleSegments = 100'000;
inline constexpr std::size_t kMaxPathBytes = std::size_t{64} << 20;
inline constexpr std::size_t kMaxStates = 2'000'000;
inline constexpr std::size_t kMaxOutcomes = 200'000;
inline constexpr std::size_t kMaxStateBytes = std::size_t{256} << 20;
inline constexpr std::size_t kMaxLoopSteps = std::size_t{8}
                                             << 20;  // kept only for code with a loop

}  // namespace litmus::interpreter
