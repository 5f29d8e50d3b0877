#include "harness/execute/interpreter/search/weaker_states.h"

#include <algorithm>
#include <utility>

namespace litmus::interpreter {
namespace {

// Bounds the time of a look-up. Any more are only not found.
constexpr std::size_t most_members = 64;

bool knows_no_more(std::string_view positions, std::string_view other) {
  return std::ranges::equal(positions, other, [](Position a, Position b) { return a <= b; });
}

}  // namespace

std::optional<StateId> WeakerStates::find(const State& state) {
  positions_.assign(reinterpret_cast<const char*>(state.views.data()),
                    std::span(state.views).size_bytes());
  outline_ = state;
  outline_.views.clear();
  for (InFlight& entry : outline_.in_flight)
    positions_.push_back(static_cast<char>(std::exchange(entry.position, 0)));

  const auto [outline, is_new] = outlines_.insert(outline_);
  if (is_new) members_.emplace_back();
  outline_id_ = outline;
  for (const Member member : members_[outline]) {
    if (knows_no_more(knowledge_[member.knowledge], positions_)) return member.id;
  }
  return std::nullopt;
}

void WeakerStates::add(StateId id) {
  std::vector<Member>& members = members_[outline_id_];
  std::erase_if(members,
                [&](Member each) { return knows_no_more(positions_, knowledge_[each.knowledge]); });
  if (members.size() < most_members) {
    members.push_back({id, knowledge_.insert(positions_).first});
    ++added_;
  }
}

std::size_t WeakerStates::size_in_bytes() const {
  return outlines_.size_in_bytes() + knowledge_.size_in_bytes() +
         members_.capacity() * sizeof(std::vector<Member>) + added_ * 2 * sizeof(Member);
}

}  // namespace litmus::interpreter
