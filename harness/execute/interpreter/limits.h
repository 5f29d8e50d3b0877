// Past any of these the search throws CutOff.
#pragma once

#include <cstddef>

namespace litmus::interpreter {

inline constexpr unsigned max_groups = 1024;
inline constexpr unsigned max_shared_words = 65'535;
inline constexpr std::size_t max_view_bytes = std::size_t{8} << 20;  // of one state
inline constexpr unsigned max_writes_to_a_word = 200;
inline constexpr unsigned max_in_flight = 65'535;
inline constexpr unsigned max_preamble_segments = 100'000;
inline constexpr std::size_t max_outcomes = 200'000;
inline constexpr std::size_t max_path_bytes = std::size_t{80} << 20;
inline constexpr std::size_t max_state_bytes = std::size_t{112} << 20;
inline constexpr std::size_t max_work = 600'000'000;

// Not a limit: with more threadgroups than this, their symmetry costs more than it saves.
inline constexpr unsigned max_symmetric_threadgroups = 64;

// Bounds the time, and is the same on every machine. A unit is some 10 ns.
class Work {
 public:
  void spend(std::size_t units) {
    spent_ += units;
    if (spent_ > max_work) give_up();
  }

 private:
  [[noreturn]] static void give_up();

  std::size_t spent_ = 0;
};

}  // namespace litmus::interpreter
