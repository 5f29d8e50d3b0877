#include "harness/execute/interpreter/search/weaker_states.h"

#include <algorithm>
#include <utility>

namespace litmus::interpreter {
namespace {

// Bounds the time of a look-up. Any more are only not found.
constexpr std::size_t most_members = 64;

constexpr unsigned position_bits = 8 * sizeof(Position);
static_assert(max_view_bytes + max_in_flight < 1U << (32 - position_bits));

bool knows_no_more(std::span<const std::uint32_t> knowledge, std::span<const std::uint32_t> other) {
  auto theirs = other.begin();
  for (const std::uint32_t own : knowledge) {
    while (theirs != other.end() && *theirs < own) ++theirs;
    if (theirs == other.end() || *theirs >> position_bits != own >> position_bits) return false;
  }
  return true;
}

}  // namespace

std::optional<StateId> WeakerStates::find(const State& state) {
  knowledge_.clear();
  std::uint32_t place = 0;
  const auto note = [&](Position position) {
    if (position != 0) knowledge_.push_back(place << position_bits | position);
    ++place;
  };
  outline_ = state;
  for (const View view : outline_.views) {
    note(view.in_threadgroup);
    note(view.coherent);
  }
  outline_.views.clear();
  for (InFlight& entry : outline_.in_flight) note(std::exchange(entry.position, 0));

  const auto [outline, is_new] = outlines_.insert(outline_);
  if (is_new) members_.emplace_back();
  outline_id_ = outline;
  for (const Member& member : members_[outline]) {
    if (knows_no_more(member.knowledge, knowledge_)) return member.id;
  }
  return std::nullopt;
}

void WeakerStates::add(StateId id) {
  std::vector<Member>& members = members_[outline_id_];
  std::erase_if(members,
                [&](const Member& each) { return knows_no_more(knowledge_, each.knowledge); });
  if (members.size() == most_members) return;
  members.push_back({id, knowledge_});
  member_bytes_ += 2 * sizeof(Member) + std::span(knowledge_).size_bytes();
}

std::size_t WeakerStates::size_in_bytes() const {
  return outlines_.size_in_bytes() + members_.capacity() * sizeof(std::vector<Member>) +
         member_bytes_;
}

}  // namespace litmus::interpreter
