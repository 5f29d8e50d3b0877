#pragma once

#include <chrono>
#include <cstdint>

namespace litmus::cli {

// A bar on standard error, if that is a terminal.
class Progress {
 public:
  explicit Progress(std::uint64_t total);
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(bool failed);
  // Before printing anything else. The next advance draws it again.
  void clear();

 private:
  using Clock = std::chrono::steady_clock;

  void draw();

  std::uint64_t total_;
  std::uint64_t done_ = 0;
  std::uint64_t failed_ = 0;
  bool on_terminal_;
  bool drawn_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_;
};

}  // namespace litmus::cli
