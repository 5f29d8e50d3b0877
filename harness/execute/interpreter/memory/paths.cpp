#include "harness/execute/interpreter/memory/paths.h"

#include <fmt/format.h>

#include <algorithm>
#include <string_view>

#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {

Paths::Paths(const DecodedProgram& program, Environment& environment, WordTable& words,
             Reductions reductions)
    : program_(program), work_(environment.work), words_(words), reductions_(reductions) {
  constexpr std::size_t typical_events = 128;
  events_.reserve(typical_events);
  for (unsigned group = 0; group < environment.grid.groups(); ++group) {
    firsts_.push_back(run(SimdGroup(program, environment, group), 0));
    if (words.is_symmetric())
      sign(firsts_.back(), {~0U, environment.grid.index_in_threadgroup(group)});
  }
}

EventId Paths::resume(EventId ending, std::span<const std::uint32_t> values) {
  constexpr std::size_t in_a_hash_table = 80;
  const GroupEvent event = (*this)[ending];
  const std::string_view bytes(reinterpret_cast<const char*>(values.data()), values.size_bytes());
  const std::size_t hash = std::hash<std::string_view>()(bytes) + event.snapshot;
  for (auto [entry, end] = branches_.equal_range(hash); entry != end; ++entry) {
    const Branch& branch = entry->second;
    if (branch.snapshot == event.snapshot && std::ranges::equal(values, branch.values))
      return branch.first;
  }
  auto [group, phase, kept_at] = snapshots_[event.snapshot];
  if (event.kind == GroupEvent::Kind::use) group.deliver(event.load_id, values);
  const EventId first = run(std::move(group), phase);
  if (words_.is_symmetric()) {
    std::vector<std::uint32_t> cause{signature(kept_at)};
    cause.insert(cause.end(), values.begin(), values.end());
    sign(first, std::move(cause));
  }
  branches_.emplace(hash, Branch{event.snapshot, first, {values.begin(), values.end()}});
  bytes_ += in_a_hash_table + sizeof(Branch) + values.size_bytes();
  return first;
}

// The newest segment, which is decided by its cause: where it went on from, and with which values.
void Paths::sign(EventId first, std::vector<std::uint32_t> cause) {
  constexpr std::size_t in_a_map = 96;
  const std::size_t events = events_.size() - static_cast<std::size_t>(first);
  bytes_ += in_a_map + (cause.size() + 2 * events) * sizeof(std::uint32_t);
  const auto [known, is_new] = first_signatures_.try_emplace(std::move(cause), signed_);
  if (is_new) signed_ += events;
  for (std::uint32_t i = 0; i < events; ++i) signatures_.push_back(known->second + i);
}

bool Paths::are_alike(EventId use, EventId other) const {
  const GroupEvent& a = (*this)[use];
  const GroupEvent& b = (*this)[other];
  return a.phase == b.phase && snapshots_[a.snapshot].group.goes_on_like(
                                   a.load_id, snapshots_[b.snapshot].group, b.load_id);
}

const Finding& Paths::fault(EventId ending) const {
  return snapshots_[(*this)[ending].snapshot].group.fault();
}

EventId Paths::run(SimdGroup group, Phase phase) {
  const std::size_t first = events_.size();
  group.run(events_);
  // A loop that only computes is kept at one turn in many, which still shows if it never ends.
  constexpr unsigned turns_at_once = 64;
  for (unsigned turn = 1; turn < turns_at_once && reductions_ != Reductions::off; ++turn) {
    if (events_.size() != first + 1 || events_.back().kind != GroupEvent::Kind::loop) break;
    const SimdGroup before = group;
    group.run(events_);
    const bool only_loops =
        events_.size() == first + 2 && events_.back().kind == GroupEvent::Kind::loop;
    if (only_loops) events_[first] = events_.back();
    events_.resize(first + 1);
    if (only_loops) continue;
    group = before;
    break;
  }
  if (events_.back().kind == GroupEvent::Kind::stop) ignore_unused_results(first);
  for (GroupEvent& event : std::span(events_).subspan(first)) {
    event.phase = phase;
    phase += event.kind == GroupEvent::Kind::execution_barrier;
    if (event.kind == GroupEvent::Kind::access)
      event.word = words_.record(group.index(), event, program_.reachable_until(event.offset));
  }
  work_.spend(10 * (events_.size() - first));
  if (events_.back().kind != GroupEvent::Kind::stop) {
    keep(std::move(group), events_.back());
  } else if (reductions_ != Reductions::off) {
    share_ending(group.index(), first);
  }
  // A vector that grows is there twice for a moment.
  if (bytes_ + 2 * std::span(events_).size_bytes() + words_.size_in_bytes() > max_path_bytes) {
    throw CutOff(
        fmt::format("search cut off: the SIMD-groups' own paths fill {} MB, as when a "
                    "loop counts without end",
                    max_path_bytes >> 20));
  }
  return static_cast<EventId>(first);
}

// Of a group's last segment. A load there that no write or barrier follows changes nothing at all.
void Paths::ignore_unused_results(std::size_t first) {
  if (reductions_ == Reductions::off) return;
  const auto is_access = [](const GroupEvent& each) {
    return each.kind == GroupEvent::Kind::access;
  };
  auto tail = events_.begin() + first;
  for (auto event = tail; event != events_.end(); ++event) {
    event->load_id = LoadId::none;
    if (event->kind == GroupEvent::Kind::execution_barrier ||
        (is_access(*event) && event->access.writes())) {
      tail = event + 1;
    }
  }
  if (reductions_ == Reductions::on)
    events_.erase(std::remove_if(tail, events_.end(), is_access), events_.end());
}

// Groups wait long at a last barrier, and what they read before it then tells states apart for no
// reason. So where a path ends as an earlier one does from there, it goes on along that one.
void Paths::share_ending(unsigned group, std::size_t first) {
  const std::span segment = std::span(events_).subspan(first);
  const auto last = std::ranges::find(segment.rbegin(), segment.rend(),
                                      GroupEvent::Kind::execution_barrier, &GroupEvent::kind);
  if (last == segment.rend()) return;
  const std::span ending = segment.last(last - segment.rbegin() + 1);
  const std::size_t own = events_.size() - ending.size();
  const std::size_t earlier = endings_.try_emplace(group, own).first->second;
  // Only the last of its events is a stop, so no comparison runs past that.
  if (earlier != own && std::equal(ending.begin(), ending.end(), events_.begin() + earlier))
    ending.front().snapshot = earlier;
}

EventId Paths::shared(EventId id) const {
  const GroupEvent& event = (*this)[id];
  const bool leads_on = event.kind == GroupEvent::Kind::execution_barrier && event.snapshot != 0;
  return leads_on ? EventId{event.snapshot} : id;
}

// Every cycle of the machine's states passes a loop that `repeats`. Where it passes an execution
// barrier too, the loop of the threadgroup's first group is enough.
void Paths::keep(SimdGroup group, GroupEvent& ending) {
  constexpr std::size_t in_a_hash_table = 64;
  ending.snapshot = snapshots_.size();
  if (ending.kind == GroupEvent::Kind::loop) {
    const std::size_t hash = group.hash();
    for (auto [entry, end] = loop_snapshots_.equal_range(hash); entry != end; ++entry) {
      const Snapshot& earlier = snapshots_[entry->second];
      if (earlier.group != group) continue;
      if (earlier.phase != ending.phase)
        words_.merge_phases(group.index(), std::min(earlier.phase, ending.phase));
      ending.snapshot = entry->second;
      ending.repeats = ending.phase <= earlier.phase || group.is_first_of_threadgroup();
      return;
    }
    loop_snapshots_.emplace(hash, ending.snapshot);
  }
  bytes_ += in_a_hash_table + group.size_in_bytes();
  snapshots_.push_back({std::move(group), ending.phase, static_cast<EventId>(events_.size() - 1)});
}

}  // namespace litmus::interpreter
