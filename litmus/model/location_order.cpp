// "Availability and Visibility" and "Location-Ordered".
#include "litmus/model/execution.h"

namespace litmus::model {

// A chain has an element in the access's own thread, and reaches out through ever wider domains.
// Each element includes the access, and is tied to the next by happens-before within its domain's
// instance.
Chains chains(const Execution& x) {
  const Structure& s = *x.structure;
  const Relation at_or_before = s.program_order | only(s.all);
  Relation available = s.made_available_by & at_or_before;
  Relation visible = s.makes_visible & at_or_before;
  Chains result;
  for (std::size_t domain = 0; domain < all_scopes.size(); ++domain) {
    result.availability[domain] = available >> only(s.reaches_domain[domain]);
    result.visibility[domain] = only(s.reaches_domain[domain]) >> visible;
    if (!s.rules.chains || all_scopes[domain] == Scope::device || !s.is_shared[domain]) continue;
    const Relation link = x.happens_before & s.same_instance[domain];
    available |= result.availability[domain] >> link & s.made_available_by;
    visible |= link >> result.visibility[domain] & s.makes_visible;
  }
  return result;
}

namespace {

// A write is made available to a domain before another write, or before a read makes it visible.
Relation through_shader_domains(const Execution& x) {
  const Structure& s = *x.structure;
  auto [availability, visibility] = chains(x);
  Relation result(s.size());
  for (std::size_t domain = 0; domain < all_scopes.size(); ++domain) {
    if (!s.is_shared[domain] || s.is_only_passed_through(domain)) continue;
    result |= std::move(availability[domain]) >> (x.happens_before & s.same_instance[domain]) >>
              (std::move(visibility[domain]) | only(s.writes));
  }
  return std::move(result) >> only(s.non_private) & s.same_reference;
}

// The same with the device domain, which also joins different references.
Relation through_device_domain(const Execution& x) {
  const Structure& s = *x.structure;
  const Relation& hb = x.happens_before;
  return only(s.writes) >> hb >> only(s.available_to_device) >> hb >>
         (only(s.visible_from_device) >> hb >> only(s.reads) | only(s.writes));
}

}  // namespace

Relation location_ordered(const Execution& x) {
  const Structure& s = *x.structure;
  Relation ordered = only(s.reads & s.non_private) >> x.happens_before >> only(s.non_private) |
                     only(s.reads) >> s.system_synchronizes_with;
  if (x.happens_before != s.program_order) ordered |= through_shader_domains(x);
  if (!s.available_to_device.empty()) ordered |= through_device_domain(x);
  if (s.rules.model == MemoryModel::opencl && x.happens_before != s.program_order) {
    ordered = std::move(ordered) & (happens_before_in_own_space(x) | s.program_order);
  }
  return {s.size(), s.accesses, [&](EventId a) {
            const EventSet in_own_thread =
                x.happens_before[a] & s.same_thread(a) & s.same_reference[a];
            return ((ordered[a] | in_own_thread) & s.same_location(a)) - a;
          }};
}

}  // namespace litmus::model
