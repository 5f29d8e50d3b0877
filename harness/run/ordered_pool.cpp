#include "harness/run/ordered_pool.h"

namespace litmus::harness {

// Wide enough that one slow test does not leave the other threads idle.
constexpr std::size_t window_per_job = 512;

OrderedPool::OrderedPool(unsigned jobs) : window_(window_per_job * jobs) {
  for (unsigned i = 0; i < jobs; ++i) threads_.emplace_back([this] { work(); });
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
  oldest.get()();
}

void OrderedPool::work() {
  while (true) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [&] { return closing_ || !waiting_.empty(); });
    if (closing_) return;
    std::packaged_task<Finish()> task = std::move(waiting_.front());
    waiting_.pop_front();
    lock.unlock();
    task();
  }
}

}  // namespace litmus::harness
