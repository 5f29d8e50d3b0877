#include "harness/cli/progress.h"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>

#include "results/text.h"

namespace litmus::cli {

constexpr std::size_t bar_width = 24;
constexpr std::chrono::milliseconds redraw_interval{100};
constexpr std::chrono::milliseconds slow_search{500};
constexpr std::size_t longest_name = 32;  // a line that wraps cannot be drawn over

Progress::Progress(std::uint64_t total, Clock::time_point deadline)
    : total_(total), deadline_(deadline), on_terminal_(isatty(STDERR_FILENO) != 0) {
  draw();
}

void Progress::advance(bool failed) {
  const std::scoped_lock lock(mutex_);
  is_cleared_ = false;
  ++done_;
  if (failed) ++failed_;
  if (!drawn_ || Clock::now() - last_drawn_ >= redraw_interval) draw();
}

std::function<void(double)> Progress::of_search(std::string name) {
  if (!on_terminal_) return {};
  name.erase(0, name.size() - std::min(name.size(), longest_name));
  return [this, shown = results::printable(name), start = Clock::now()](double share) {
    const Clock::time_point now = Clock::now();
    const std::scoped_lock lock(mutex_);
    if (is_cleared_ || now - start < slow_search || now - last_drawn_ < redraw_interval) return;
    last_drawn_ = now;
    show(fmt::format("{}: {:.1f} s, {:.0f}% of the search's limit", shown,
                     std::chrono::duration<double>(now - start).count(), 100 * share));
  };
}

void Progress::clear() {
  const std::scoped_lock lock(mutex_);
  is_cleared_ = true;
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

void Progress::draw() {
  if (!on_terminal_ || total_ == 0) return;
  last_drawn_ = Clock::now();
  const std::size_t filled = bar_width * std::min(done_, total_) / total_;
  std::string line = fmt::format("[{:<{}}] {}/{}", std::string(filled, '#'), bar_width,
                                 results::with_separators(done_), results::with_separators(total_));
  if (failed_ != 0) line += fmt::format(", {} failed", results::with_separators(failed_));
  if (done_ != 0 && done_ < total_) {
    const double elapsed = std::chrono::duration<double>(last_drawn_ - start_).count();
    const double needed =
        elapsed / static_cast<double>(done_) * static_cast<double>(total_ - done_);
    const double allowed = std::chrono::duration<double>(deadline_ - last_drawn_).count();
    line += fmt::format(", {:.0f} s left", std::clamp(allowed, 0.0, needed));
  }
  show(line);
}

void Progress::show(const std::string& line) {
  drawn_ = true;
  std::fflush(stdout);
  fmt::print(stderr, "\r{}\x1b[K", line);
}

}  // namespace litmus::cli
