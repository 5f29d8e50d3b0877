#pragma once

#include <chrono>
#include <cstdint>
#include <functional>
#include <mutex>
#include <string>

namespace litmus::cli {

// A bar on standard error, if that is a terminal. With a total of 0, only searches are shown.
class Progress {
 public:
  explicit Progress(std::uint64_t total, std::chrono::steady_clock::time_point deadline =
                                             std::chrono::steady_clock::time_point::max());
  ~Progress() { clear(); }
  Progress(const Progress&) = delete;
  Progress& operator=(const Progress&) = delete;

  void advance(bool failed);
  // Before printing anything else. The next advance draws it again.
  void clear();
  // For a shader's search to call, from any thread, with the share of its allowed work that it has
  // used. A search that is soon over shows nothing.
  std::function<void(double)> of_search(std::string name);

 private:
  using Clock = std::chrono::steady_clock;

  void draw();
  void show(const std::string& line);

  std::uint64_t total_;
  std::uint64_t done_ = 0;
  std::uint64_t failed_ = 0;
  std::chrono::steady_clock::time_point deadline_;
  bool on_terminal_;
  std::mutex mutex_;
  bool drawn_ = false;
  bool is_cleared_ = false;
  Clock::time_point start_ = Clock::now();
  Clock::time_point last_drawn_;
};

}  // namespace litmus::cli
