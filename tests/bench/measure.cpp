#include "tests/bench/measure.h"

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

namespace litmus::bench {
namespace {

double to_seconds(const timeval& time) {
  return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
}

Cost run_once(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), LITMUS_BINARY);
  std::vector<char*> argv(arguments.size() + 1);
  std::ranges::transform(arguments, argv.begin(), [](std::string& each) { return each.data(); });
  int status = -1;
  rusage usage{};
  const double seconds = seconds_of([&] {
    const pid_t child = fork();
    if (child == 0) {
      const int nowhere = open("/dev/null", O_WRONLY);
      dup2(nowhere, STDOUT_FILENO);
      dup2(nowhere, STDERR_FILENO);
      execv(argv[0], argv.data());
      _exit(127);
    }
    wait4(child, &status, 0, &usage);
  });
  if (status != 0) {
    throw std::runtime_error(
        fmt::format("litmus {} ended with status {}", arguments[1], WEXITSTATUS(status)));
  }
  return {seconds, to_seconds(usage.ru_utime) + to_seconds(usage.ru_stime),
          static_cast<double>(usage.ru_maxrss) / 1024};
}

}  // namespace

Cost cost_of(const std::vector<std::string>& arguments, unsigned repeats) {
  std::vector<Cost> costs(repeats);
  std::ranges::generate(costs, [&] { return run_once(arguments); });
  std::ranges::sort(costs, {}, &Cost::seconds);
  return costs[repeats / 2];
}

double seconds_of(const std::function<void()>& work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double cpu_seconds_of(const std::function<void()>& work) {
  const auto so_far = [] {
    double seconds = 0;
    for (const int who : {RUSAGE_SELF, RUSAGE_CHILDREN}) {
      rusage usage{};
      getrusage(who, &usage);
      seconds += to_seconds(usage.ru_utime) + to_seconds(usage.ru_stime);
    }
    return seconds;
  };
  const double start = so_far();
  work();
  return so_far() - start;
}

}  // namespace litmus::bench
