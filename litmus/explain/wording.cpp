#include <fmt/format.h>

#include <array>

#include "litmus/explain/story.h"
#include "litmus/format/format.h"

namespace litmus {

std::string_view name_of(Explanation::Relation relation) {
  constexpr std::array<std::string_view, 9> names = {
      "program-order",    "reads-from",        "modification-order",
      "from-reads",       "synchronizes-with", "system-synchronizes-with",
      "location-ordered", "sequential-order",  "data-race"};
  return names[index(relation)];
}

namespace explain {
namespace {

using model::EventSet;

std::string_view domain_name(const Test& test, Scope scope) {
  if (test.has_devices && scope > Scope::workgroup)
    return scope == Scope::device ? "all-devices" : "device";
  constexpr std::array<std::string_view, 4> names = {"subgroup instance", "workgroup instance",
                                                     "queue family instance", "shader"};
  return names[index(scope)];
}

Scope narrowest_common_domain(const model::Structure& s, EventId a, EventId b) {
  for (const Scope scope : model::all_scopes) {
    if (s.same_instance[index(scope)](a, b)) return scope;
  }
  return Scope::device;
}

}  // namespace

std::string Story::how_it_happens_before(EventId from, EventId to) const {
  const EventSet& after = x_.happens_before[from];
  model::Relation steps = s_.program_order;
  steps |= x_.synchronizes_with;
  steps |= s_.system_synchronizes_with;
  for (const EventId event : s_.all - from) {
    if (!after.contains(event) || !x_.happens_before(event, to)) steps[event] = {};
  }
  const std::vector<EventId> path = shortest_path(steps, from, to);
  std::vector<std::string> crossings;
  for (std::size_t i = 0; i + 1 < path.size(); ++i) {
    if (s_.program_order(path[i], path[i + 1])) continue;
    crossings.push_back(fmt::format("{} {}synchronizes-with {}", label(path[i]),
                                    x_.synchronizes_with(path[i], path[i + 1]) ? "" : "system-",
                                    label(path[i + 1])));
  }
  const std::string claim = fmt::format("{} happens-before {}", label(from), label(to));
  return crossings.empty() ? claim : fmt::format("{} ({})", claim, fmt::join(crossings, ", "));
}

std::string Story::why_location_ordered(EventId from, EventId to) const {
  if (s_.program_order(from, to) && s_.same_reference(from, to)) {
    return "they use the same agent and reference, in program order";
  }
  if (s_.reads.contains(from) && x_.happens_before(from, to)) {
    return fmt::format("{} is a read, and {}", label(from), how_it_happens_before(from, to));
  }
  const bool needs_visibility = !s_.writes.contains(to);
  const auto [available, visible] = chains(x_);
  for (const Scope domain : model::all_scopes) {
    const EventSet goals =
        needs_visibility ? (visible[index(domain)] >> model::only(EventSet::only(to))).domain()
                         : EventSet::only(to);
    for (const EventId last : available[index(domain)][from]) {
      const EventSet reached =
          goals & x_.happens_before[last] & s_.same_instance[index(domain)][last];
      if (reached.empty()) continue;
      const std::string visibility =
          fmt::format(", and {} makes it visible", label(reached.first()));
      return fmt::format("{} makes the write available to the {} domain, {}{}", label(last),
                         domain_name(test_, domain), how_it_happens_before(last, reached.first()),
                         needs_visibility ? visibility : "");
    }
  }
  return fmt::format("the write is made available to the device domain{} in between",
                     needs_visibility ? " and visible from it" : "");
}

std::string Story::reason_for(const Link& link) const {
  using Relation = Explanation::Relation;
  const std::string& from = label(link.from);
  const std::string& to = label(link.to);
  switch (link.relation) {
    case Relation::reads_from: return fmt::format("{} reads the value written by {}.", to, from);
    case Relation::program_order: return fmt::format("{} is sequenced before {}.", from, to);
    case Relation::synchronizes_with: return fmt::format("{} synchronizes-with {}.", from, to);
    case Relation::modification_order:
      return fmt::format("{} is before {} in their scoped modification order.", from, to);
    case Relation::location_ordered:
      return fmt::format("{} is location-ordered before {}: {}.", from, to,
                         why_location_ordered(link.from, link.to));
    case Relation::from_reads:
      if (const EventId source = x_.source[link.from]; source != model::initial_value) {
        return fmt::format(
            "{} from-reads {}: it reads {}, which is earlier than {} in {} order.", from, to,
            label(source), to,
            x_.modified_after(source).contains(link.to) ? "scoped modification" : "location");
      }
      return fmt::format("{} from-reads {}: it reads the initial value, which {} overwrites.", from,
                         to, to);
    default:
      return fmt::format(
          "{} must precede {} in the total order of sequentially consistent operations: {}.", from,
          to,
          x_.happens_before(link.from, link.to)
              ? how_it_happens_before(link.from, link.to)
              : fmt::format("an atomic at or after {} misses or precedes a write at or before {}",
                            from, to));
  }
}

std::string Story::why_not_happens_before(EventId first, EventId second) const {
  const std::string claim = "Neither happens-before the other";
  for (const auto& [from, to] : {std::pair(first, second), std::pair(second, first)}) {
    const EventSet sending = s_.program_order[from] | EventSet::only(from);
    const EventSet receiving = s_.same_thread(to) - s_.program_order[to];
    for (const EventId release : sending) {
      const EventSet acquires = x_.synchronizes_with[release] & receiving;
      if (acquires.empty()) continue;
      return fmt::format(
          "{}: {} synchronizes-with {}, but they do not both have the accesses' storage class in "
          "their semantics.",
          claim, label(release), label(acquires.first()));
    }
    for (const EventId read : (receiving & s_.atomics & s_.reads) - to) {
      const EventId write = x_.source[read];
      if (write == model::initial_value || !sending.contains(write)) continue;
      return fmt::format(
          "{}: {} reads from {}, but that needs a release at or before {} and an acquire at or "
          "after {}, in each other's scope and covering the flag's storage class.",
          claim, label(read), label(write), label(write), label(read));
    }
  }
  return claim + ": no synchronizes-with leads from one to the other.";
}

std::string Story::why_not_location_ordered(EventId from, EventId to) const {
  if (s_.writes.contains(from) && !s_.same_reference(from, to)) {
    return "they use different references, so the write must pass through the device domain";
  }
  for (const EventId access : {from, to}) {
    if (!s_.non_private.contains(access)) return label(access) + " is private";
  }
  if (s_.rules.model == MemoryModel::opencl && !happens_before_in_own_space(x_)(from, to)) {
    return "not by steps that all order their address space, and that leave a barrier only by its "
           "exit fence";
  }
  const Scope common = narrowest_common_domain(s_, from, to);
  const EventSet available = model::chains(x_).availability[index(common)][from];
  const std::string_view chains = s_.rules.chains ? "chain" : "operation (chains are off)";
  if (!x_.happens_before.image(available).contains(to)) {
    return fmt::format("no availability {} takes {} to the {} domain before {}", chains,
                       label(from), domain_name(test_, common), label(to));
  }
  return fmt::format("no visibility {} takes it from the {} domain to {} once it is available",
                     chains, domain_name(test_, common), label(to));
}

std::vector<std::string> Story::reasons_for_race(EventId first, EventId second) const {
  std::vector<std::string> reasons = {fmt::format(
      "{} and {} access the same location, at least one writes, and neither is location-ordered "
      "before the other. That is a data race.",
      label(first), label(second))};
  if (s_.atomics.contains(first) && s_.atomics.contains(second)) {
    reasons.push_back(fmt::format(
        "Both are atomic, but they are not mutually-ordered: {}.",
        !s_.same_reference(first, second) ? "they use different references"
        : s_.same_instance[index(std::min(s_.events[first].scope, s_.events[second].scope))](first,
                                                                                             second)
            ? "before OpenCL 3.1 their scopes must be equal"
            : "they are not both in the instance of the other's scope"));
  }
  if (!x_.happens_before(first, second)) std::swap(first, second);
  reasons.push_back(x_.happens_before(first, second)
                        ? fmt::format("{}, but {}.", how_it_happens_before(first, second),
                                      why_not_location_ordered(first, second))
                        : why_not_happens_before(first, second));
  return reasons;
}

std::vector<std::string> Story::reasons_for_hang() const {
  const model::Threads& threads = candidate_.threads;
  std::vector<std::string> reasons;
  for (const auto& [kind, id, at] : threads.waits()) {
    const Thread& thread = test_.threads[index(id)];
    std::vector<std::string> repeated;
    for (const EventId event : threads.spinning()) {
      if (s_.events[event].thread == id) repeated.push_back(label(event));
    }
    if (kind == model::Wait::Kind::at_barrier) {
      reasons.push_back(fmt::format(
          "P{} then waits at `{}`, and another thread that the barrier gathers never arrives.",
          thread.number, write_instruction(test_, thread.instructions[at->origin])));
    } else if (at) {
      reasons.push_back(
          fmt::format("P{} repeats {} for ever: what it reads is final, and keeps it in its loop.",
                      thread.number, fmt::join(repeated, ", ")));
    } else {
      reasons.push_back(fmt::format("P{} then loops without touching memory.", thread.number));
    }
  }
  reasons.emplace_back(
      "This assumes fair scheduling: every thread keeps running, and sees each write in the end.");
  return reasons;
}

}  // namespace explain
}  // namespace litmus
