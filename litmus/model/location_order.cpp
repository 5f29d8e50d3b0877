// "Availability and Visibility" and "Location-Ordered".
#include "litmus/model/execution.h"

namespace litmus::model {
namespace {

// Availability and visibility chains mirror each other. Both start at an operation in the access's
// own thread and reach out through ever wider domains; `links` is happens-before, outwards.
template <typename Links>
ByScope chains(const Structure& s, const Relation& covered_by, EventId access,
               const EventSet& own_side, Links links) {
  ByScope outermost;
  EventSet elements = covered_by[access] & own_side;
  for (const Scope domain : all_scopes) {
    outermost[index(domain)] = elements & s.scope_at_least[index(domain)];
    if (!s.rules.chains || domain == Scope::device) continue;
    for (const EventId inner : outermost[index(domain)]) {
      const EventSet outer = (covered_by[access] & s.same_instance(inner, domain)) - elements;
      for (const EventId candidate : outer) {
        if (links(inner, candidate)) elements.insert(candidate);
      }
    }
  }
  return outermost;
}

// Many writes ask after the same read.
class VisibilityChains {
 public:
  VisibilityChains(const Execution& x, std::vector<ByScope>& storage) : x_(x), by_read_(storage) {
    by_read_.resize(x.structure->size());
  }

  const ByScope& of(EventId read) {
    if (!known_.contains(read)) by_read_[read] = visibility_chains(x_, read);
    known_.insert(read);
    return by_read_[read];
  }

 private:
  const Execution& x_;
  std::vector<ByScope>& by_read_;
  EventSet known_;
};

EventSet ordered_through_shader_domains(const Execution& x, EventId write,
                                        const EventSet& candidates, VisibilityChains& visibility) {
  const Structure& s = *x.structure;
  const ByScope available = availability_chains(x, write);
  ByScope after_available;
  EventSet anywhere;
  for (const Scope domain : all_scopes) {
    for (const EventId last : available[index(domain)]) {
      after_available[index(domain)] |= x.happens_before[last] & s.same_instance(last, domain);
    }
    anywhere |= after_available[index(domain)];
  }
  if (anywhere.empty()) return {};

  EventSet ordered = candidates & s.writes & anywhere;
  for (const EventId read : (candidates & s.reads) - ordered) {
    if (!s.made_visible_by[read].intersects(anywhere)) continue;
    const ByScope& visible = visibility.of(read);
    for (const Scope domain : all_scopes) {
      if (visible[index(domain)].intersects(after_available[index(domain)])) ordered.insert(read);
    }
  }
  return ordered;
}

EventSet ordered_through_device_domain(const Execution& x, EventId write) {
  const Structure& s = *x.structure;
  const Relation& after = x.happens_before;
  const EventSet after_available = after.image(after[write] & s.available_to_device);
  const EventSet after_visible = after.image(after_available & s.visible_from_device);
  return (after_available & s.writes) | (after_visible & s.reads);
}

}  // namespace

ByScope availability_chains(const Execution& x, EventId write) {
  const Structure& s = *x.structure;
  return chains(s, s.made_available_by, write, s.same_thread(write) - s.before(write),
                [&](EventId inner, EventId outer) { return x.happens_before(inner, outer); });
}

ByScope visibility_chains(const Execution& x, EventId read) {
  const Structure& s = *x.structure;
  return chains(s, s.made_visible_by, read, s.same_thread(read) - s.after(read),
                [&](EventId inner, EventId outer) { return x.happens_before(outer, inner); });
}

void find_location_order(Execution& x, std::vector<ByScope>& scratch) {
  VisibilityChains visibility(x, scratch);
  const Structure& s = *x.structure;
  x.location_ordered.clear(s.size());
  for (const EventId access : s.accesses) {
    const EventSet others = s.same_location(access) - access;
    if (others.empty()) continue;
    const bool is_non_private = s.non_private.contains(access);
    const EventSet& after = x.happens_before[access];

    EventSet ordered = after & s.same_thread(access) & s.same_reference[access];
    if (s.reads.contains(access)) {
      if (is_non_private) ordered |= after & s.non_private;
      ordered |= s.system_synchronizes_with[access];
    }
    if (s.writes.contains(access)) {
      const EventSet candidates = (others & s.same_reference[access] & s.non_private) - ordered;
      if (is_non_private && !candidates.empty()) {
        ordered |= ordered_through_shader_domains(x, access, candidates, visibility);
      }
      if (!s.available_to_device.empty()) ordered |= ordered_through_device_domain(x, access);
    }
    x.location_ordered[access] = ordered & others;
  }
}

}  // namespace litmus::model
