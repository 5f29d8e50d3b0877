#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <system_error>

#include "harness/process/protocol.h"
#include "harness/process/worker.h"

namespace litmus::process {
namespace {

std::string own_executable() {
  std::string path(PATH_MAX, '\0');
  const ssize_t size = readlink("/proc/self/exe", path.data(), path.size());
  if (size < 0) throw std::system_error(errno, std::generic_category(), "/proc/self/exe");
  path.resize(size);
  return path;
}

std::string inherited(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

// An empty element of a search path would stand for the working folder.
std::string search_path(std::vector<std::string> elements) {
  std::erase(elements, "");
  return fmt::format("{}", fmt::join(elements, ":"));
}

Command command_in(const Runtime& runtime) {
  Command command{.environment = current_environment()};
  for (const std::string& prefix : runtime.hidden_prefixes) {
    std::erase_if(command.environment, [&](const auto& each) { return each.starts_with(prefix); });
  }
  for (const std::string& each : runtime.variables) set_variable(command.environment, each);

  const std::string folders =
      search_path({search_path(runtime.library_folders), inherited("LD_LIBRARY_PATH")});
  if (!runtime.dynamic_loader.empty()) {
    command.arguments = {runtime.dynamic_loader, "--library-path", folders, "--preload",
                         runtime.preload};
  } else if (!runtime.library_folders.empty()) {
    set_variable(command.environment, "LD_LIBRARY_PATH=" + folders);
    // The user's preloads stay first, as a sanitizer's runtime must.
    set_variable(command.environment,
                 "LD_PRELOAD=" + search_path({inherited("LD_PRELOAD"), runtime.preload}));
  }
  command.arguments.push_back(own_executable());
  return command;
}

// One request and its reply, under one deadline.
class Exchange {
 public:
  Exchange(Child& worker, std::chrono::milliseconds time_limit)
      : worker_(worker), time_limit_(time_limit), deadline_(Clock::now() + time_limit) {}

  void send(const std::string& bytes) {
    if (bytes.size() > largest_frame) fail("the request is too large for a worker");
    const FrameHeader header{.size = static_cast<std::uint32_t>(bytes.size())};
    const std::string frame = Message::of(header).bytes() + bytes;
    check(worker_.send(frame.data(), frame.size(), deadline_));
  }

  Message receive() {
    FrameHeader header;
    check(worker_.receive(&header, sizeof header, deadline_));
    if (header.kind > FrameKind::failure || header.size > largest_frame) {
      fail("the driver's process sent a corrupt reply");
    }
    std::string bytes(header.size, '\0');
    check(worker_.receive(bytes.data(), bytes.size(), deadline_));
    if (header.kind == FrameKind::failure) fail(bytes);
    return Message(std::move(bytes));
  }

 private:
  void check(Child::Transfer transfer) {
    if (transfer == Child::Transfer::done) return;
    if (const auto ending = worker_.wait(deadline_)) {
      fail("the driver's process " + ending->description);
    }
    fail(fmt::format("the driver's process gave no answer in {:g} s and was killed",
                     std::chrono::duration<double>(time_limit_).count()));
  }

  [[noreturn]] void fail(const std::string& what) {
    throw std::runtime_error(quoting(what, worker_.take_output()));
  }

  Child& worker_;
  std::chrono::milliseconds time_limit_;
  Clock::time_point deadline_;
};

}  // namespace

WorkerPool::WorkerPool(const Role& role, const std::vector<std::string>& arguments,
                       const Runtime& runtime)
    : command_(command_in(runtime)) {
  command_.arguments.emplace_back(worker_command);
  command_.arguments.emplace_back(role.name);
  command_.arguments.insert(command_.arguments.end(), arguments.begin(), arguments.end());
}

Message WorkerPool::ask(const Message& request, std::chrono::milliseconds time_limit,
                        std::string* output) {
  return Lease(*this).ask(request, time_limit, output);
}

WorkerPool::Lease::Lease(WorkerPool& pool) : pool_(pool), worker_(pool.workers_.take()) {
  if (!worker_) worker_ = std::make_unique<Child>(pool.command_);
}

WorkerPool::Lease::~Lease() {
  if (worker_) pool_.workers_.give_back(std::move(worker_));
}

Message WorkerPool::Lease::ask(const Message& request, std::chrono::milliseconds time_limit,
                               std::string* output) {
  std::unique_ptr<Child> worker = std::move(worker_);  // so that an exception ends it

  Exchange exchange(*worker, time_limit);
  exchange.send(request.bytes());
  Message reply = exchange.receive();

  std::string printed = worker->take_output();
  if (output != nullptr) *output = std::move(printed);
  worker_ = std::move(worker);
  return reply;
}

}  // namespace litmus::process
