#pragma once

#include <memory>
#include <mutex>
#include <vector>

namespace litmus::process {

// Costly things that one thread uses at a time. What is not given back is replaced on demand.
template <typename T>
class Pool {
 public:
  // Null when all are in use.
  std::unique_ptr<T> take() {
    const std::lock_guard lock(mutex_);
    if (idle_.empty()) return nullptr;
    std::unique_ptr<T> taken = std::move(idle_.back());
    idle_.pop_back();
    return taken;
  }

  void give_back(std::unique_ptr<T> item) {
    const std::lock_guard lock(mutex_);
    idle_.push_back(std::move(item));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<T>> idle_;
};

}  // namespace litmus::process
