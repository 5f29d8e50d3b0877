// Who may use a device when. Workgroups that are to meet need it to themselves. A software device
// is the processor, so there compiling disturbs them too.
#pragma once

#include <mutex>
#include <shared_mutex>

namespace litmus::device {

class Turns {
 public:
  std::shared_lock<std::shared_mutex> beside_others() {
    const std::lock_guard queue(queue_);
    return std::shared_lock(device_);
  }

  std::unique_lock<std::shared_mutex> alone() {
    const std::lock_guard queue(queue_);
    return std::unique_lock(device_);
  }

 private:
  // Held while waiting, or those who share could keep one who cannot waiting for ever.
  std::mutex queue_;
  std::shared_mutex device_;
};

}  // namespace litmus::device
