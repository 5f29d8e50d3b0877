#include "litmus/operational/clocks.h"

#include <algorithm>

namespace litmus::operational {

std::size_t Clocks::find(std::uint64_t key, InvocationId invocation) const {
  return std::ranges::partition_point(runs_,
                                      [&](const Run& run) {
                                        return run.key != key ? run.key < key
                                                              : run.who.last < invocation;
                                      }) -
         runs_.begin();
}

bool Clocks::covers(const Run& run) const {
  InvocationId next = run.who.first;
  for (std::size_t i = find(run.key, next); i < runs_.size(); ++i) {
    const Run& own = runs_[i];
    if (own.key != run.key || own.who.first > next || own.time < run.time) break;
    if (own.who.last >= run.who.last) return true;
    next = own.who.last + 1;
  }
  return false;
}

bool Clocks::add(const Run& run) {
  if (covers(run)) return false;
  const auto from = runs_.begin() + find(run.key, std::max(run.who.first, 1U) - 1);
  const auto to = std::find_if(from, runs_.end(), [&](const Run& own) {
    return own.key != run.key || own.who.first > run.who.last + 1;
  });
  if (from == to) {
    runs_.insert(from, run);
    return true;
  }
  if (to - from == 1 &&
      (from->time == run.time || (from->time < run.time && run.who.holds(from->who)))) {
    *from = {run.key,
             {std::min(from->who.first, run.who.first), std::max(from->who.last, run.who.last)},
             run.time};
    return true;
  }

  std::vector<Run> pieces;
  pieces.reserve(2 * (to - from) + 1);
  const auto emit = [&](InvocationId first, InvocationId end, Time time) {
    if (first >= end) return;
    if (!pieces.empty() && pieces.back().time == time) {
      pieces.back().who.last = end - 1;
    } else {
      pieces.push_back({run.key, {first, end - 1}, time});
    }
  };
  const InvocationId end = run.who.last + 1;
  InvocationId next = run.who.first;
  for (auto own = from; own != to; ++own) {
    const InvocationId own_end = own->who.last + 1;
    emit(own->who.first, std::min(own_end, run.who.first), own->time);
    emit(next, std::min(own->who.first, end), run.time);
    emit(std::max(own->who.first, run.who.first), std::min(own_end, end),
         std::max(own->time, run.time));
    emit(std::max(own->who.first, end), own_end, own->time);
    next = std::max(next, own_end);
  }
  emit(next, end, run.time);
  runs_.insert(runs_.erase(from, to), pieces.begin(), pieces.end());
  return true;
}

bool Clocks::join(const Clocks& other) {
  if (empty()) {
    runs_ = other.runs_;
    return !empty();
  }
  bool has_changed = false;
  for (const Run& run : other) has_changed |= add(run);
  return has_changed;
}

Digest& operator<<(Digest& digest, const Clocks& clocks) {
  for (const auto& [key, who, time] : clocks) {
    digest << mix(key, time) << (std::uint64_t{who.first} << 32 | who.last);
  }
  return digest << clocks.size();
}

}  // namespace litmus::operational
