#include "harness/cli/common.h"

#include <algorithm>
#include <system_error>
#include <thread>

#include "results/text.h"

namespace litmus::cli {
namespace {

void require_written(bool written) {
  if (written || errno == EBADF || errno == EPIPE) return;
  throw std::system_error(errno, std::generic_category(), "cannot write the output");
}

}  // namespace

// Tests take turns on a device, and a few are enough to have the next one compiled in time.
unsigned job_count(Jobs given, const harness::TargetOptions& target) {
  constexpr unsigned most_on_device = 4;
  const unsigned cores = std::max(1U, std::thread::hardware_concurrency());
  return given.value_or(target.on_interpreter() ? cores : std::min(cores, most_on_device));
}

std::FILE* log_stream(const results::ReportPaths& reports) {
  return std::ranges::any_of(reports.given(), results::is_standard_output) ? stderr : stdout;
}

void say(std::FILE* stream, std::string_view text) {
  require_written(text.empty() || std::fwrite(text.data(), 1, text.size(), stream) == text.size());
}

void flush(std::FILE* stream) { require_written(std::fflush(stream) == 0); }

void complain(std::string_view message) {
  std::fflush(stdout);
  std::fputs((results::printable(message) + '\n').c_str(), stderr);
}

}  // namespace litmus::cli
