#include "litmus/operational/budget.h"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "litmus/limits.h"

namespace litmus::operational {
namespace {

double processor_seconds() {
  timespec now{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
  return static_cast<double>(now.tv_sec) + 1e-9 * static_cast<double>(now.tv_nsec);
}

}  // namespace

Budget::Budget(std::uint64_t work, std::function<void(double)> progress)
    : whole_(work), most_(work), progress_(std::move(progress)), started_at_(processor_seconds()) {}

void Budget::look() {
  constexpr std::uint64_t steps_between_looks = 2'000'000;
  if (spent_ > most_)
    throw LimitExceeded(fmt::format("the search takes more than {} steps", whole_));
  const double time_used = (processor_seconds() - started_at_) / limits::workload_seconds;
  if (time_used > 1) {
    throw LimitExceeded(
        fmt::format("the search takes more than {} s of processor time", limits::workload_seconds));
  }
  if (progress_)
    progress_(std::max(time_used, static_cast<double>(spent_) / static_cast<double>(whole_)));
  next_look_ = std::min(spent_ + steps_between_looks, most_ + 1);
}

void Budget::hold(std::uint64_t bytes) {
  if (bytes <= limits::workload_bytes) return;
  throw LimitExceeded(
      fmt::format("the search needs more than {} MB", limits::workload_bytes >> 20));
}

void Budget::wind_down() { most_ = std::min(most_, spent_ + limits::workload_steps / 16); }

}  // namespace litmus::operational
