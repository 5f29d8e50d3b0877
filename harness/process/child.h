// A child process that is never waited for without a deadline.
#pragma once

#include <sys/types.h>

#include <chrono>
#include <optional>
#include <string>
#include <utility>
#include <vector>

namespace litmus::process {

using Clock = std::chrono::steady_clock;

// In the child: a socket whose other end only the parent holds, so it closes when the parent dies.
inline constexpr int channel_descriptor = 3;

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor&& other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  int number() const { return number_; }

 private:
  int number_ = -1;
};

struct Command {
  std::vector<std::string> arguments;  // the first is the program's path
  std::vector<std::string> environment;
  pid_t group = 0;  // the process group to join; by default it leads a new one
};

// NAME=value for each of this process's variables.
std::vector<std::string> current_environment();
void set_variable(std::vector<std::string>& environment, const std::string& assignment);

class Child {
 public:
  explicit Child(const Command& command);
  Child(const Child&) = delete;
  Child& operator=(const Child&) = delete;
  // Kills it, and the group that it leads.
  ~Child();

  pid_t id() const { return id_; }

  enum class Transfer { done, closed, timed_out };
  Transfer send(const void* data, std::size_t size, Clock::time_point deadline);
  Transfer receive(void* data, std::size_t size, Clock::time_point deadline);

  struct Ending {
    bool success = false;
    std::string description;  // "exited with status 3", "was killed by signal 11 (...)"
  };
  // Empty if it is still running at the deadline.
  std::optional<Ending> wait(Clock::time_point deadline);

  // What it wrote to stdout and stderr since the last call; of very much, the end.
  std::string take_output();

 private:
  bool await_channel(short events, Clock::time_point deadline);
  void collect_output();

  pid_t id_ = 0;
  Descriptor channel_;
  Descriptor output_pipe_;
  std::string output_;
};

// `what`, followed by as much of the end of a process's output as a report can hold.
std::string quoting(const std::string& what, std::string output);

}  // namespace litmus::process
