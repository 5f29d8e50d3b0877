// Drivers crash and hang, so they run in workers: this binary again, answering requests.
#pragma once

#include <chrono>
#include <functional>
#include <initializer_list>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "harness/process/child.h"
#include "harness/process/message.h"
#include "harness/process/pool.h"

namespace litmus::process {

using Handler = std::function<Message(Message& request)>;

// One kind of worker. `start` runs in each new worker, as part of its first request.
struct Role {
  std::string_view name;
  Handler (*start)(std::span<const std::string> arguments);
};

// Call it first in main(). If this process was started as a worker it never returns.
void serve_if_worker(int argc, const char* const* argv, std::initializer_list<Role> roles);

// The libraries and variables that a worker runs with. By default, this process's.
struct Runtime {
  std::string dynamic_loader;  // of another root, for libraries that need its glibc
  std::vector<std::string> library_folders;
  std::string preload;                       // a file name in one of library_folders
  std::vector<std::string> hidden_prefixes;  // variables that start so are not inherited
  std::vector<std::string> variables;        // NAME=value
};

// Starts a worker for each thread that asks at once, and keeps it for later requests.
class WorkerPool {
 public:
  WorkerPool(const Role& role, const std::vector<std::string>& arguments, const Runtime& runtime);

  // An exception in the handler, a crash or a time-out is a std::runtime_error that quotes the
  // worker's output, and ends that worker.
  // `output` receives what a successful request printed.
  Message ask(const Message& request, std::chrono::milliseconds time_limit,
              std::string* output = nullptr);

  // One worker, for several requests that depend on each other.
  class Lease {
   public:
    explicit Lease(WorkerPool& pool);
    ~Lease();

    // As WorkerPool::ask. Once it has thrown, it must not be called again.
    Message ask(const Message& request, std::chrono::milliseconds time_limit,
                std::string* output = nullptr);

   private:
    WorkerPool& pool_;
    std::unique_ptr<Child> worker_;
  };

 private:
  Command command_;
  Pool<Child> workers_;
};

}  // namespace litmus::process
