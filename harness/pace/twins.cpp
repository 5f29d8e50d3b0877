#include "harness/pace/twins.h"

#include <algorithm>

#include "harness/pace/pace.h"

namespace litmus::harness {

TwinRun Twins::run_of(const std::string& name, const std::function<TwinRun()>& run) {
  if (is_left_out_ && is_left_out_(name)) return {{.name = name, .status = results::Status::skip}};
  std::unique_lock lock(mutex_);
  Entry& entry = entries_[name];
  lock.unlock();
  const std::scoped_lock running(entry.running);
  if (entry.run) return *entry.run;
  TwinRun ran = run();
  lock.lock();
  if (ran.result.status != results::Status::error) entry.run = ran;
  return ran;
}

bool Twins::has_run(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto entry = entries_.find(name);
  return entry != entries_.end() && entry->second.run;
}

void Twins::leave_out(std::function<bool(const std::string&)> is_left_out) {
  is_left_out_ = std::move(is_left_out);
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
        where.is_pair = true;
        where.first_writes = previous->writes();
        where.second_writes = access.writes();
        where.has_image =
            previous->storage == StorageClass::image || access.storage == StorageClass::image;
        if (std::ranges::count(found, where) == 0) found.push_back(where);
      }
      previous = &access;
    }
  }
  if (found.empty()) found.push_back(where);
  return found;
}

std::uint32_t& Twins::chances_of(const Reordering& reordering) {
  constexpr std::uint32_t at_first = 2;
  return chances_.try_emplace(reordering, at_first).first->second;
}

bool Twins::are_hidden(const std::vector<Reordering>& reorderings) {
  return std::ranges::all_of(reorderings,
                             [&](const Reordering& each) { return chances_of(each) == 0; });
}

bool Twins::is_promising(const Test& twin) {
  constexpr std::uint64_t check_every = 32;
  const std::vector<Reordering> reorderings = reorderings_in(twin);
  const std::scoped_lock lock(mutex_);
  return !are_hidden(reorderings) || ++cut_short_ % check_every == 0;
}

void Twins::learn(const Test& twin, bool has_shown) {
  const std::vector<Reordering> reorderings = reorderings_in(twin);
  const std::scoped_lock lock(mutex_);
  // A sighting is put down to the reorderings that are not yet hidden, if there are any.
  const bool is_news = are_hidden(reorderings);
  constexpr std::uint32_t after_sighting = 4;
  for (const Reordering& each : reorderings) {
    std::uint32_t& chances = chances_of(each);
    if (has_shown && (is_news || chances != 0)) {
      chances = after_sighting;
    } else if (chances != 0) {
      --chances;
    }
  }
}

}  // namespace litmus::harness
