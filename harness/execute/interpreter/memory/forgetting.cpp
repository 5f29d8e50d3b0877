#include "harness/execute/interpreter/memory/forgetting.h"

#include <algorithm>
#include <limits>

namespace litmus::interpreter {
namespace {

constexpr Position no_floor = std::numeric_limits<Position>::max();

void clear_if_known(Position& position, Position known) {
  if (position <= known) position = 0;
}

void clear_if_known(View& view, View known) {
  clear_if_known(view.in_threadgroup, known.in_threadgroup);
  clear_if_known(view.coherent, known.coherent);
}

}  // namespace

void Forgetting::apply(State& state) {
  if (words_.columns().empty()) return;
  outlooks_.resize(state.groups.size());
  for (unsigned group = 0; group < state.groups.size(); ++group) {
    const GroupState& own = state.groups[group];
    const bool defers = own.deferred_fence != EventId::none;
    outlooks_[group] = {
        .is_running = !own.stopped(),
        .fence_first = defers ? paths_[own.deferred_fence].scope : FenceScope::none};
  }
  oldest_.clear();
  for (const WordId word : words_.columns()) oldest_.push_back(forget_views(state, words_[word]));
  forget_accesses(state);
  forget_writes(state);
}

// Returns the lowest floor of any access that is yet to be issued.
Position Forgetting::forget_views(State& state, const Word& word) {
  bool is_used = false;
  for (Outlook& outlook : outlooks_) outlook.uses_word = false;
  for (const Use* use = word.uses; use != nullptr; use = use->next) {
    if (prospects_.is_to_come(state, *use)) is_used = outlooks_[use->group].uses_word = true;
  }
  const std::span<View> views = views_.of_word(state, word.column);
  if (!is_used) {
    std::ranges::fill(views, View{});
    return no_floor;
  }
  if (std::ranges::all_of(views, [](View view) { return view == View{}; })) return 0;
  Position floor = no_floor;
  for (unsigned first = 0; first < grid_.groups(); first += grid_.groups_each()) {
    floor = std::min(floor, forget_views(state, word, first));
  }
  // Trimming the history of a loop would hide that its reads stay behind its writes.
  return word.written_in_a_loop || word.used_as_image ? 0 : floor;
}

// The same for one threadgroup. A view is needless where a wider one that holds as much is sure to
// be joined to it before it is consulted.
Position Forgetting::forget_views(State& state, const Word& word, unsigned first_group) const {
  unsigned running = 0;
  bool is_used = false;
  bool acquires_from_device_first = true;
  for (const Outlook& each : std::span(outlooks_).subspan(first_group, grid_.groups_each())) {
    running += each.is_running;
    is_used |= each.uses_word;
    acquires_from_device_first &= !each.uses_word || each.fence_first == FenceScope::device;
  }

  Position floor = no_floor;
  for (const unsigned group : grid_.siblings(first_group)) {
    const Outlook& outlook = outlooks_[group];
    const Views::Column<View> views = views_.column(state, group, word.column);
    const bool consults_own = outlook.uses_word && outlook.fence_first == FenceScope::none;
    if (!consults_own || !word.used_as_image) views.image = {};
    if (!outlook.is_running) {
      views.own = {};
      continue;
    }
    if (outlook.uses_word) {
      View known = consults_own ? views.own : joined(views.own, views.threadgroup);
      if (outlook.fence_first == FenceScope::device) known = joined(known, views.device);
      floor = std::min(floor, word.always_coherent ? known.coherent : known.in_threadgroup);
    }
    if (running == 1) {
      if (!consults_own) views.own = joined(views.own, views.threadgroup);
      clear_if_known(views.threadgroup, views.own);
    } else if (!consults_own) {
      clear_if_known(views.own, views.threadgroup);
    }
    if (!is_used) views.own.in_threadgroup = 0;
    if (acquires_from_device_first || outlook.fence_first == FenceScope::device)
      clear_if_known(views.own.coherent, views.device.coherent);
  }

  const Views::Column<View> views = views_.column(state, first_group, word.column);
  if (running == 0) views.threadgroup = {};
  if (!is_used) views.threadgroup.in_threadgroup = 0;
  if (acquires_from_device_first) clear_if_known(views.threadgroup.coherent, views.device.coherent);
  return floor;
}

// An access that is over has only its position left to tell. Its group has learned that once it has
// waited, and will learn as much from a later access that the same wait covers.
void Forgetting::forget_accesses(State& state) const {
  std::vector<InFlight>& entries = state.in_flight;
  const auto is_superseded = [&](const InFlight& entry, const InFlight& next) {
    const GroupEvent& event = paths_[entry.event];
    const GroupEvent& later = paths_[next.event];
    return entry.performed && !next.waited && entry.group == next.group &&
           event.load_id == LoadId::none && event.word == later.word && event.slot == later.slot &&
           words_[event.word].always_coherent;
  };
  std::size_t kept = 0;
  for (std::size_t index = 0; index < entries.size(); ++index) {
    InFlight entry = entries[index];
    if (index + 1 < entries.size() && is_superseded(entry, entries[index + 1])) continue;
    if (entry.performed && entry.waited) entry.position = 0;
    entries[kept++] = entry;
  }
  entries.resize(kept);
}

void Forgetting::forget_writes(State& state) {
  for (const InFlight& entry : state.in_flight) {
    if (entry.performed) continue;
    Position& oldest = oldest_[words_[paths_[entry.event].word].column];
    oldest = std::min(oldest, entry.position);
  }
  std::vector<Write>& writes = state.writes;
  std::size_t kept = 0;
  for (std::size_t first = 0, end = 0; first < writes.size(); first = end) {
    const unsigned column = writes[first].column;
    while (end < writes.size() && writes[end].column == column) ++end;
    Position& dropped = oldest_[column];
    dropped = std::min<std::size_t>(dropped, end - first - 1);
    writes[first + dropped].by_atomic = false;
    for (std::size_t at = first + dropped; at < end; ++at) writes[kept++] = writes[at];
    if (dropped == 0) continue;
    for (View& view : views_.of_word(state, column)) {
      view.in_threadgroup -= std::min(view.in_threadgroup, dropped);
      view.coherent -= std::min(view.coherent, dropped);
    }
  }
  if (kept == writes.size()) return;
  writes.resize(kept);
  for (InFlight& entry : state.in_flight) {
    const Word& word = words_[paths_[entry.event].word];
    if (word.has_history()) entry.position -= std::min(entry.position, oldest_[word.column]);
  }
}

}  // namespace litmus::interpreter
