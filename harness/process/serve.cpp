// The worker's side of the channel.
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <thread>

#include "harness/process/protocol.h"
#include "harness/process/worker.h"

namespace litmus::process {
namespace {

// No destructors run: a driver that has failed may hang in its own.
[[noreturn]] void leave() { _exit(0); }

// The main thread may be stuck in the driver when the parent dies. PR_SET_PDEATHSIG would not do:
// it fires when the thread that started this worker ends.
void leave_with_parent() {
  pollfd channel{.fd = channel_descriptor, .events = POLLRDHUP};
  while (poll(&channel, 1, -1) <= 0) continue;
  leave();
}

// `transfer` moves some of the bytes from an offset on, as read() and write() do.
void transfer_all(std::size_t size, const auto& transfer) {
  for (std::size_t done = 0; done < size;) {
    const ssize_t count = transfer(done);
    if (count > 0) {
      done += count;
    } else if (count == 0 || errno != EINTR) {
      leave();
    }
  }
}

Message read_bytes(std::size_t size) {
  std::string bytes(size, '\0');
  transfer_all(size, [&](auto at) { return read(channel_descriptor, &bytes[at], size - at); });
  return Message(std::move(bytes));
}

void reply(FrameKind kind, const std::string& bytes) {
  std::fflush(nullptr);  // so that what the driver printed is charged to this request
  const FrameHeader header{kind, static_cast<std::uint32_t>(bytes.size())};
  const std::string frame = Message::of(header).bytes() + bytes;
  transfer_all(frame.size(), [&](auto at) {
    return send(channel_descriptor, &frame[at], frame.size() - at, MSG_NOSIGNAL);
  });
}

[[noreturn]] void serve(const Role& role, const std::vector<std::string>& arguments) {
  prctl(PR_SET_NAME, "litmus-worker");
  std::setvbuf(stdout, nullptr, _IOLBF, BUFSIZ);  // or a crash would lose its last words
  std::thread(leave_with_parent).detach();

  for (Handler handler;;) {
    Message request = read_bytes(read_bytes(sizeof(FrameHeader)).take<FrameHeader>().size);
    try {
      if (!handler) handler = role.start(arguments);
      reply(FrameKind::message, handler(request).bytes());
    } catch (const std::exception& failure) {
      reply(FrameKind::failure, failure.what());
    }
  }
}

}  // namespace

void serve_if_worker(int argc, const char* const* argv, std::initializer_list<Role> roles) {
  if (argc < 3 || argv[1] != worker_command) return;
  const Role* role = std::find_if(roles.begin(), roles.end(),
                                  [&](const Role& each) { return each.name == argv[2]; });
  if (role == roles.end() || fcntl(channel_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    fmt::print(stderr, "litmus: cannot serve as the worker '{}'\n", argv[2]);
    _exit(2);
  }
  serve(*role, {argv + 3, argv + argc});
}

}  // namespace litmus::process
