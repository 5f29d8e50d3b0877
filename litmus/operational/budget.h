// What one search may spend. Work is counted and not timed, so that an answer never depends on the
// machine's load.
#pragma once

#include <cstdint>
#include <functional>

namespace litmus::operational {

class Budget {
 public:
  Budget(std::uint64_t work, std::function<void(double)> progress)
      : whole_(work), most_(work), progress_(std::move(progress)) {}

  // A unit is about one arithmetic step of one invocation. Throws LimitExceeded.
  void spend(std::uint64_t work) {
    spent_ += work;
    if (spent_ >= next_look_) look();
  }
  static void hold(std::uint64_t bytes);

  // A fault is an answer, so what more the search might add to it is worth only a little time.
  void wind_down();
  void resume() { most_ = whole_; }

 private:
  void look();

  std::uint64_t whole_;
  std::uint64_t most_;
  std::function<void(double)> progress_;
  std::uint64_t spent_ = 0;
  std::uint64_t next_look_ = 0;
};

}  // namespace litmus::operational
