#include "harness/process/child.h"

#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstring>
#include <memory>
#include <system_error>
#include <thread>

namespace litmus::process {
namespace {

using namespace std::chrono_literals;

constexpr std::size_t kept_output = 1 << 20;
constexpr std::size_t quoted_output = 2000;

void throw_if_failed(int result, const char* what) {
  if (result < 0) throw std::system_error(errno, std::generic_category(), what);
}

std::vector<char*> c_strings(const std::vector<std::string>& strings) {
  std::vector<char*> pointers;
  pointers.reserve(strings.size() + 1);
  for (const std::string& text : strings) pointers.push_back(const_cast<char*>(text.c_str()));
  pointers.push_back(nullptr);
  return pointers;
}

// The child is kept out of our process group so that Ctrl-C does not look like its own crash.
pid_t spawn(const Command& command, const Descriptor& channel, const Descriptor& output) {
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output.number(), STDOUT_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output.number(), STDERR_FILENO);
  posix_spawn_file_actions_adddup2(&actions, channel.number(), channel_descriptor);
  posix_spawn_file_actions_addopen(&actions, STDIN_FILENO, "/dev/null", O_RDONLY, 0);

  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setflags(&attributes,
                           POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
  posix_spawnattr_setpgroup(&attributes, command.group);
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(&attributes, &signals);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(&attributes, &signals);

  pid_t id = 0;
  const std::string& program = command.arguments.at(0);
  const int error =
      posix_spawn(&id, program.c_str(), &actions, &attributes, c_strings(command.arguments).data(),
                  c_strings(command.environment).data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) throw std::system_error(error, std::generic_category(), "cannot run " + program);
  return id;
}

int milliseconds_until(Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - Clock::now());
  return static_cast<int>(std::clamp<std::chrono::milliseconds>(left, 0ms, 1h).count());
}

// Leaves the child a zombie, so that its id and group stay ours until the destructor kills them.
std::optional<Child::Ending> ending_of(pid_t id) {
  siginfo_t info{};
  throw_if_failed(waitid(P_PID, id, &info, WEXITED | WNOHANG | WNOWAIT), "waitid");
  if (info.si_pid == 0) return std::nullopt;
  const int status = info.si_status;
  if (info.si_code == CLD_EXITED) {
    return Child::Ending{status == 0, fmt::format("exited with status {}", status)};
  }
  return Child::Ending{false,
                       fmt::format("was killed by signal {} ({})", status, strsignal(status))};
}

}  // namespace

Descriptor::~Descriptor() {
  if (number_ >= 0) close(number_);
}

std::vector<std::string> current_environment() {
  std::vector<std::string> variables;
  for (char** variable = environ; *variable != nullptr; ++variable) {
    variables.emplace_back(*variable);
  }
  return variables;
}

void set_variable(std::vector<std::string>& environment, const std::string& assignment) {
  const std::string name = assignment.substr(0, assignment.find('=') + 1);
  std::erase_if(environment, [&](const std::string& old) { return old.starts_with(name); });
  environment.push_back(assignment);
}

Child::Child(const Command& command) {
  std::array<int, 2> ends{};
  throw_if_failed(socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair");
  channel_ = Descriptor(ends[0]);
  const Descriptor its_channel(ends[1]);
  throw_if_failed(pipe2(ends.data(), O_CLOEXEC), "pipe");
  output_pipe_ = Descriptor(ends[0]);
  const Descriptor its_output(ends[1]);
  throw_if_failed(fcntl(output_pipe_.number(), F_SETFL, O_NONBLOCK), "fcntl");
  id_ = spawn(command, its_channel, its_output);
}

Child::~Child() {
  kill(-id_, SIGKILL);
  kill(id_, SIGKILL);
  // A process stuck in a GPU's kernel driver may never die, and must not take the run with it.
  const auto deadline = Clock::now() + 2s;
  while (waitpid(id_, nullptr, WNOHANG) == 0 && Clock::now() < deadline) {
    std::this_thread::sleep_for(200us);
  }
}

Child::Transfer Child::send(const void* data, std::size_t size, Clock::time_point deadline) {
  for (std::size_t sent = 0; sent < size;) {
    const ssize_t count = ::send(channel_.number(), static_cast<const char*>(data) + sent,
                                 size - sent, MSG_DONTWAIT | MSG_NOSIGNAL);
    if (count >= 0) {
      sent += count;
    } else if (errno != EAGAIN) {
      return Transfer::closed;
    } else if (!await_channel(POLLOUT, deadline)) {
      return Transfer::timed_out;
    }
  }
  return Transfer::done;
}

Child::Transfer Child::receive(void* data, std::size_t size, Clock::time_point deadline) {
  for (std::size_t received = 0; received < size;) {
    const ssize_t count =
        recv(channel_.number(), static_cast<char*>(data) + received, size - received, MSG_DONTWAIT);
    if (count > 0) {
      received += count;
    } else if (count == 0 || errno != EAGAIN) {
      return Transfer::closed;
    } else if (!await_channel(POLLIN, deadline)) {
      return Transfer::timed_out;
    }
  }
  return Transfer::done;
}

std::optional<Child::Ending> Child::wait(Clock::time_point deadline) {
  // The output pipe closes as the child ends, unless it closed it early or left it to another.
  for (auto pause = 50us;;) {
    if (auto ending = ending_of(id_)) return ending;
    if (Clock::now() >= deadline) return std::nullopt;
    if (output_pipe_.number() >= 0) {
      pollfd watched{.fd = output_pipe_.number(), .events = POLLIN};
      poll(&watched, 1, std::min(milliseconds_until(deadline), 20));
      collect_output();
    } else {
      std::this_thread::sleep_for(pause);
      pause = std::min(pause * 2, 20000us);
    }
  }
}

std::string Child::take_output() {
  collect_output();
  return std::exchange(output_, {});
}

// Reads the output meanwhile, or a talkative child would block on a full pipe.
bool Child::await_channel(short events, Clock::time_point deadline) {
  do {
    std::array<pollfd, 2> watched{{{.fd = channel_.number(), .events = events},
                                   {.fd = output_pipe_.number(), .events = POLLIN}}};
    poll(watched.data(), watched.size(), milliseconds_until(deadline));
    if (watched[1].revents != 0) collect_output();
    if (watched[0].revents != 0) return true;
  } while (Clock::now() < deadline);
  return false;
}

void Child::collect_output() {
  if (output_pipe_.number() < 0) return;
  // All that the pipe holds, which is 16 pages of whatever size this machine has.
  const int capacity = fcntl(output_pipe_.number(), F_GETPIPE_SZ);
  throw_if_failed(capacity, "fcntl");
  const auto chunk = std::make_unique_for_overwrite<char[]>(capacity);
  const ssize_t count = read(output_pipe_.number(), chunk.get(), capacity);
  if (count == 0) output_pipe_ = {};
  if (count > 0) output_.append(chunk.get(), count);
  if (output_.size() > 2 * kept_output) output_.erase(0, output_.size() - kept_output);
}

std::string quoting(const std::string& what, std::string output) {
  output.erase(output.find_last_not_of(" \t\r\n") + 1);
  if (output.empty()) return what;
  if (output.size() > quoted_output) output.replace(0, output.size() - quoted_output, "...");
  // Reports need valid text, and a terminal must not be sent a tool's escape sequences.
  std::replace_if(
      output.begin(), output.end(),
      [](unsigned char c) { return c > '~' || (c < ' ' && c != '\n' && c != '\t'); }, '?');
  return fmt::format("{}; it printed:\n{}", what, output);
}

}  // namespace litmus::process
