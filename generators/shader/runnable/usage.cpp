#include "generators/shader/runnable/usage.h"

namespace litmus::generators {

std::vector<Usage> location_usage(const Test& test) {
  std::vector<Usage> usages(test.locations.size());
  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    const auto thread = static_cast<ThreadId>(i);
    for (const Instruction& access : test.threads[i].instructions) {
      if (!access.accesses_memory()) continue;
      Usage& usage = usages[index(test.location_of(access))];
      if (usage.threads.empty()) usage.storage = access.storage;
      usage.is_read |= access.reads();
      usage.is_written |= access.writes();
      usage.is_atomic |= access.sharing == Sharing::atomic;
      if (usage.threads.empty() || usage.threads.back() != thread) usage.threads.push_back(thread);
    }
  }
  return usages;
}

}  // namespace litmus::generators
