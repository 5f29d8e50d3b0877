#include "litmus/operational/budget.h"

#include <fmt/core.h>

#include <algorithm>

#include "litmus/limits.h"

namespace litmus::operational {

void Budget::look() {
  constexpr std::uint64_t looks = 256;
  if (spent_ > most_)
    throw LimitExceeded(fmt::format("the search takes more than {} steps", whole_));
  if (progress_) progress_(static_cast<double>(spent_) / static_cast<double>(whole_));
  next_look_ = spent_ + most_ / looks;
}

void Budget::hold(std::uint64_t bytes) {
  if (bytes <= limits::workload_bytes) return;
  throw LimitExceeded(
      fmt::format("the search needs more than {} MB", limits::workload_bytes >> 20));
}

void Budget::wind_down() { most_ = std::min(most_, spent_ + limits::workload_steps / 8); }

}  // namespace litmus::operational
