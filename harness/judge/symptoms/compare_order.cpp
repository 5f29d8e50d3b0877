#include <fmt/core.h>

#include <algorithm>

#include "harness/judge/symptoms/compare.h"

namespace litmus::symptoms {
namespace {

bool gathers_workgroup(const Action& action) {
  return action.operation.opcode == Opcode::control_barrier &&
         action.operation.execution_scope >= Scope::workgroup;
}

// By its storage class, or by one that its own semantics name.
bool is_covered(const model::Operation& access, const Semantics& by) {
  return by.classes.contains(access.storage) || !(by.classes & access.semantics.classes).empty();
}

// The widest scope at which the first of these is ordered before the last: by a release that covers
// the first, where the last is an atomic write, or by an acquire the other way round. A barrier
// must also name the classes in `also`.
template <typename T>
std::optional<Scope> ordered_at(std::span<const T> run, bool releases, StorageClasses also = {}) {
  const model::Operation& covered = (releases ? run.front() : run.back()).operation;
  const T& atomic = releases ? run.back() : run.front();
  std::optional<Scope> widest;
  for (const T& each : run) {
    const Semantics& semantics = each.operation.semantics;
    const bool names_all = (semantics.classes & also) == also;
    if (((each.operation.is_barrier() && names_all) || &each == &atomic) &&
        (releases ? semantics.releases() : semantics.acquires()) &&
        is_covered(covered, semantics)) {
      widest = std::max(widest, std::optional(each.operation.scope));
    }
  }
  return widest;
}

std::optional<Symptom> compare_pair(const Aligned& thread, std::size_t first, std::size_t last,
                                    bool releases) {
  const auto intents = std::span(thread.source.intents).subspan(first, last + 1 - first);
  const Intent& atomic = releases ? intents.back() : intents.front();
  const Intent& covered = releases ? intents.front() : intents.back();
  if (atomic.operation.sharing != Sharing::atomic ||
      covered.operation.sharing == Sharing::private_access ||
      !(releases ? atomic.operation.writes() : atomic.operation.reads())) {
    return std::nullopt;
  }
  const std::optional<Scope> asked = ordered_at(intents, releases);
  if (!asked) return std::nullopt;
  const auto symptom = [&](std::string_view before, std::string_view between) {
    return Symptom{Change::order, fmt::format("{}{} {} its {}", before, thread.name_of(first),
                                              between, thread.noun_for(last))};
  };
  const Action* from = thread.became[first];
  const Action* to = thread.became[last];
  // The compiler may have turned their loop, so that either comes first.
  if (from->is_in_loop && to->is_in_loop) return std::nullopt;
  if (to < from) return symptom("", "has changed places with");
  const Scope needed = std::min(*asked, std::max(atomic.reach, covered.reach));
  // A machine keeps these in order by itself.
  if (thread.code.is_machine_code &&
      (needed == Scope::subgroup || (from->operation.storage == StorageClass::workgroup &&
                                     to->operation.storage == StorageClass::workgroup))) {
    return std::nullopt;
  }
  const std::optional<Scope> given = ordered_at(std::span(from, to + 1), releases);
  if (!given) return symptom("no barrier orders ", "before");
  if (given < needed) return symptom("too narrow a barrier orders ", "before");
  // As when each class gets a barrier of its own. A machine's fences have no such rule.
  const StorageClasses own{atomic.operation.storage};
  if (!thread.code.is_machine_code && ordered_at(intents, releases, own) &&
      !ordered_at(std::span(from, to + 1), releases, own)) {
    return symptom("no single barrier names the memory of both ", "and");
  }
  return std::nullopt;
}

// The actions between what the nearest intents on each side became.
std::span<const Action> actions_around(const Aligned& thread, std::size_t at) {
  const std::span all(thread.code.actions);
  const Action* from = all.data();
  const Action* to = from + all.size();
  for (std::size_t other = 0; other < thread.became.size(); ++other) {
    const Action* action = thread.became[other];
    if (action == nullptr ||
        thread.source.intents[other].operation.sharing == Sharing::private_access)
      continue;
    // A loop on either side has no one order, and the compiler may have unrolled it.
    if (action->is_in_loop || thread.source.intents[other].is_in_loop) return all;
    if (other < at) from = std::max(from, action);
    if (other > at) to = std::min(to, action);
  }
  return from < to ? std::span(from, to) : std::span<const Action>();
}

void compare_control_barriers(const Aligned& thread, std::vector<Symptom>& found) {
  const std::vector<Intent>& intents = thread.source.intents;
  const auto add = [&](std::string_view what) {
    found.push_back({Change::control_barrier, fmt::format("{}{}", thread.source.name, what)});
  };
  const auto asked = std::ranges::count_if(intents, gathers_workgroup);
  const auto given = std::ranges::count_if(thread.code.actions, gathers_workgroup);
  if (given > asked && std::ranges::none_of(intents, &Action::is_in_loop))
    return add(" has a control barrier too many");
  if (thread.code.may_lack_barriers) return;
  // A workgroup of one subgroup needs none.
  if (std::ranges::none_of(intents,
                           [](auto& each) { return each.word && each.reach >= Scope::workgroup; }))
    return;
  for (std::size_t at = 0; at < intents.size(); ++at) {
    if (!gathers_workgroup(intents[at]) ||
        std::ranges::any_of(actions_around(thread, at), gathers_workgroup))
      continue;
    return add(given < asked ? "'s control barrier is gone"
                             : " has an access on the wrong side of a control barrier");
  }
}

}  // namespace

std::vector<Symptom> compare_order(const Aligned& thread) {
  std::vector<Symptom> found;
  compare_control_barriers(thread, found);
  const std::vector<Intent>& intents = thread.source.intents;
  const auto is_there = [&](std::size_t at) {
    return thread.became[at] != nullptr && !intents[at].location.empty();
  };
  // The nearest pair says enough.
  for (std::size_t distance = 1; distance < intents.size(); ++distance) {
    for (std::size_t first = 0, last = distance; last < intents.size(); ++first, ++last) {
      if (!is_there(first) || !is_there(last) || intents[first].word == intents[last].word)
        continue;
      for (const bool releases : {true, false}) {
        std::optional<Symptom> symptom = compare_pair(thread, first, last, releases);
        if (!symptom) continue;
        found.push_back(*std::move(symptom));
        return found;
      }
    }
  }
  return found;
}

}  // namespace litmus::symptoms
