#include "litmus/operational/tickets.h"

#include <algorithm>

namespace litmus::operational {
namespace {

// With fewer, trying every order is as quick.
constexpr std::size_t fewest_takers = 4;

// Two takers never have one ticket, so they cannot meet at a word that belongs to a ticket or to a
// taker.
class Ownership {
 public:
  bool allows(const Touch& touch, std::size_t ticket) {
    Use& use = uses_.try_emplace(touch.location, Use{touch.invocation, ticket}).first->second;
    use.has_one_taker &= use.taker == touch.invocation;
    use.has_one_ticket &= use.ticket == ticket;
    use.is_written |= touch.writes;
    return touch.is_incidental && (!use.is_written || use.has_one_taker || use.has_one_ticket);
  }

 private:
  struct Use {
    InvocationId taker = 0;
    std::size_t ticket = 0;
    bool has_one_taker = true;
    bool has_one_ticket = true;
    bool is_written = false;
  };

  std::unordered_map<std::uint64_t, Use> uses_;
};

}  // namespace

std::optional<std::vector<Snapshot>> rotate_tickets(const Snapshot& state,
                                                    std::span<const InvocationId> takers,
                                                    Machine& machine, const Lessons& lessons,
                                                    Budget& budget) {
  if (takers.size() < fewest_takers || lessons.has_promises()) return std::nullopt;
  const Invocation& first = *state.invocation(takers.front());
  const Step& step = machine.prepared(state).steps[first.step];
  const std::uint64_t counter = machine.location_of(state, first);
  Traits& traits = machine.traits_of(state, first);
  const auto is_like_the_first = [&](InvocationId id) {
    const Invocation& other = *state.invocation(id);
    return other.step == first.step && other.operands == first.operands;
  };
  if (step.kind != Step::Kind::update || traits.is_loaded_or_stored || traits.needs_history ||
      traits.has_entangled_tickets || step.operation.storage == StorageClass::workgroup ||
      !std::ranges::all_of(takers, is_like_the_first)) {
    return std::nullopt;
  }

  std::map<Digest, Snapshot> endings;
  Ownership ownership;
  std::vector<Touch> touches;
  for (std::size_t turn = 0; turn < takers.size(); ++turn) {
    Snapshot next = state;
    for (std::size_t ticket = 0; ticket < takers.size(); ++ticket) {
      const InvocationId taker = takers[(turn + ticket) % takers.size()];
      const std::uint64_t progress = next.progress;
      touches.clear();
      machine.trace_into(&touches);
      const bool leads_on = machine.take(next, {taker});
      machine.trace_into(nullptr);
      budget.spend(20 + 20 * touches.size());
      // Its own update and its end are all the progress that there may be.
      if (!leads_on || next.progress != progress + 2 || next.invocation(taker) != nullptr ||
          machine.carries_messages(next, counter) ||
          !std::ranges::all_of(touches, [&](const Touch& touch) {
            return touch.invocation == taker && ownership.allows(touch, ticket);
          })) {
        traits.has_entangled_tickets = true;
        return std::nullopt;
      }
    }
    std::uint64_t work = 0;
    const Digest digest = digest_snapshot(next, lessons, work);
    budget.spend(work);
    Budget::hold(endings.size() * std::max<std::int64_t>(next.bytes - state.bytes, 0));
    endings.try_emplace(digest, std::move(next));
  }
  std::vector<Snapshot> states;
  states.reserve(endings.size());
  for (auto& [digest, ending] : endings) states.push_back(std::move(ending));
  return states;
}

}  // namespace litmus::operational
