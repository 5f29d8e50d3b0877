#include "harness/pace/twins.h"

#include <algorithm>

#include "harness/pace/pace.h"

namespace litmus::harness {

const TwinRun& Twins::run_of(const std::string& name, const std::function<TwinRun()>& run) {
  std::unique_lock lock(mutex_);
  const auto [entry, is_new] = runs_.try_emplace(name);
  if (is_new) entry->second = std::async(std::launch::deferred, run).share();
  const std::shared_future<TwinRun> future = entry->second;
  lock.unlock();
  return future.get();
}

std::vector<Twins::Reordering> Twins::reorderings_in(const Test& twin) {
  Reordering where{.distance = distance_of(twin),
                   .stage = twin.stage,
                   .needs_third_thread = twin.threads.size() > 2};
  std::vector<Reordering> found;
  for (const Thread& thread : twin.threads) {
    const Instruction* previous = nullptr;
    for (const Instruction& access : thread.instructions) {
      if (!access.accesses_memory()) continue;
      if (previous != nullptr) {
        where.first_writes = previous->writes();
        where.second_writes = access.writes();
        where.has_image =
            previous->storage == StorageClass::image || access.storage == StorageClass::image;
        if (std::ranges::count(found, where) == 0) found.push_back(where);
      }
      previous = &access;
    }
  }
  return found;
}

bool Twins::is_hidden(const Reordering& reordering) {
  constexpr std::uint32_t convincing_silences = 2;
  return silent_runs_[reordering] >= convincing_silences;
}

bool Twins::is_promising(const Test& twin) {
  constexpr std::uint64_t check_every = 32;
  const std::vector<Reordering> reorderings = reorderings_in(twin);
  const std::scoped_lock lock(mutex_);
  const auto hidden = [&](const Reordering& each) { return is_hidden(each); };
  return !std::ranges::all_of(reorderings, hidden) || ++cut_short_ % check_every == 0;
}

void Twins::learn(const Test& twin, bool has_shown) {
  const std::vector<Reordering> reorderings = reorderings_in(twin);
  const std::scoped_lock lock(mutex_);
  // A sighting is put down to a reordering that the device is known to show, if there is one.
  const bool is_news =
      std::ranges::all_of(reorderings, [&](const Reordering& each) { return is_hidden(each); });
  for (const Reordering& each : reorderings) {
    if (!has_shown) {
      ++silent_runs_[each];
    } else if (is_news || !is_hidden(each)) {
      silent_runs_[each] = 0;
    }
  }
}

}  // namespace litmus::harness
