// What one search may spend. Work is counted, so that an answer does not depend on the machine. A
// limit on processor time backs that up, since some arithmetic costs far more than the rest.
#pragma once

#include <cstdint>
#include <functional>

namespace litmus::operational {

class Budget {
 public:
  Budget(std::uint64_t work, std::function<void(double)> progress);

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
  double started_at_;  // in seconds of this thread
  std::uint64_t spent_ = 0;
  std::uint64_t next_look_ = 0;
};

}  // namespace litmus::operational
