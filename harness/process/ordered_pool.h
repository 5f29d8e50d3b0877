#pragma once

#include <condition_variable>
#include <deque>
#include <functional>
#include <future>
#include <mutex>
#include <thread>
#include <vector>

namespace litmus::harness {

// Runs tasks on several threads and finishes them in the order given, on the submitting thread, so
// that output does not depend on the number of jobs. Only a window of tasks is alive at once.
class OrderedPool {
 public:
  using Finish = std::function<void()>;

  // The caller is one of the `jobs`: it runs tasks while it waits for one.
  explicit OrderedPool(unsigned jobs);
  // Tasks that have not begun are dropped.
  ~OrderedPool();

  // These two rethrow what a task threw.
  void submit(std::function<Finish()> task);
  void finish_all();

 private:
  bool run_next(std::unique_lock<std::mutex> lock);
  void work();
  void finish_oldest();

  std::size_t window_;
  std::deque<std::future<Finish>> unfinished_;
  std::mutex mutex_;
  std::condition_variable changed_;
  std::deque<std::packaged_task<Finish()>> waiting_;
  bool closing_ = false;
  std::vector<std::jthread> threads_;
};

}  // namespace litmus::harness
