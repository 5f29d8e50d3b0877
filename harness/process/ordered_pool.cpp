#include "harness/process/ordered_pool.h"

namespace litmus::harness {

// Wide enough that one slow test does not leave the other threads idle.
constexpr std::size_t window_per_job = 512;

OrderedPool::OrderedPool(unsigned jobs) : window_(window_per_job * jobs) {
  for (unsigned i = 1; i < jobs; ++i) threads_.emplace_back([this] { work(); });
}

OrderedPool::~OrderedPool() {
  const std::scoped_lock lock(mutex_);
  closing_ = true;
  changed_.notify_all();
}

void OrderedPool::submit(std::function<Finish()> task) {
  {
    const std::scoped_lock lock(mutex_);
    unfinished_.push_back(waiting_.emplace_back(std::move(task)).get_future());
  }
  changed_.notify_one();
  if (unfinished_.size() > window_) finish_oldest();
}

void OrderedPool::finish_all() {
  while (!unfinished_.empty()) finish_oldest();
}

void OrderedPool::finish_oldest() {
  std::future<Finish> oldest = std::move(unfinished_.front());
  unfinished_.pop_front();
  const auto is_ready = [&] {
    return oldest.wait_for(std::chrono::seconds(0)) == std::future_status::ready;
  };
  while (!is_ready() && run_next(std::unique_lock(mutex_))) {
  }
  oldest.get()();
}

bool OrderedPool::run_next(std::unique_lock<std::mutex> lock) {
  if (closing_ || waiting_.empty()) return false;
  std::packaged_task<Finish()> task = std::move(waiting_.front());
  waiting_.pop_front();
  lock.unlock();
  task();
  return true;
}

void OrderedPool::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (!run_next(std::move(lock))) return;
  }
}

}  // namespace litmus::harness
