// A payload passed along threads, by hops of two scopes. In a chain, a write is made available to
// the inner scope and another thread takes it on to the outer one, or the reverse for visibility.
// In a relay, the payload is at the outer scope throughout and only the ordering is passed on.
#include <algorithm>
#include <array>

#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

struct ChainShape {
  std::string_view name;
  std::string_view hops;  // inner or outer, from the writer to the reader
  bool is_chain;
};

constexpr std::array<ChainShape, 6> chain_shapes{{{"chain_available", "io", true},
                                                  {"chain_visible", "oi", true},
                                                  {"chain_both", "ioi", true},
                                                  {"relay_out", "io", false},
                                                  {"relay_in", "oi", false},
                                                  {"relay_both", "ioi", false}}};

// The next thread is just inside the hop's scope.
Placement beyond(Placement placement, Scope hop) {
  if (hop == Scope::subgroup) return placement;
  if (hop == Scope::workgroup) return {placement.subgroup + 1, placement.workgroup};
  return {.workgroup = placement.workgroup + 1};
}

void build_chain(const Choice& choice, Program& program) {
  const ChainShape& shape = chain_shapes[choice.shape];
  Choice inner_choice = choice;
  inner_choice.scope = choice.inner_scope;
  Choice outer_choice = choice;
  outer_choice.flag = choice.payload;
  if (shape.is_chain && choice.sync != Sync::relaxed) {
    outer_choice.availability = Availability::semantics;
  }
  Protocol inner(program, inner_choice);
  Protocol outer(program, outer_choice);
  const auto protocol_for = [&](char hop) -> Protocol& { return hop == 'i' ? inner : outer; };
  const auto at_end = [&](char hop) -> Protocol& {
    return shape.is_chain ? protocol_for(hop) : outer;
  };

  const Payload x = outer.add_payload("x", choice.payload);
  Placement placement;
  ThreadId thread = program.add_thread(placement);
  at_end(shape.hops.front()).write(thread, x, 1);
  for (const char hop : shape.hops) {
    Protocol& protocol = protocol_for(hop);
    const Cell flag = protocol.add_flag(std::string(1, "yzw"[index(thread)]));
    protocol.release(thread, flag, 1);
    placement = beyond(placement, hop == 'i' ? choice.inner_scope : choice.scope);
    thread = program.add_thread(placement);
    protocol.acquire(thread, flag, 1);
  }
  program.expect(at_end(shape.hops.back()).read(thread, x), 0);
}

// An atomic payload must be at the outer scope, so a chain's twin is the relay's.
std::optional<Choice> weaken_chain(const Choice& choice) {
  Choice twin = relaxed_twin(choice);
  twin.scope = choice.scope == Scope::workgroup ? Scope::workgroup : Scope::device;
  const auto is_relay = [&](const ChainShape& shape) {
    return !shape.is_chain && shape.hops == chain_shapes[choice.shape].hops;
  };
  twin.shape = std::ranges::find_if(chain_shapes, is_relay) - chain_shapes.begin();
  return twin;
}

bool chain_inner_scope_fits(const Choice& choice) { return choice.inner_scope < choice.scope; }

bool chain_sync_fits(const Choice& choice) {
  if (choice.sync != Sync::relaxed) return true;
  return !chain_shapes[choice.shape].is_chain && choice.scope != Scope::queue_family;
}

bool chain_payload_fits(const Choice& choice) {
  return choice.payload != MemoryKind::workgroup || choice.scope == Scope::workgroup;
}

bool chain_availability_fits(const Choice& choice) {
  if (!chain_shapes[choice.shape].is_chain) {
    return availability_fits_sync(choice) && choice.availability != Availability::semantics;
  }
  if (choice.availability != Availability::semantics) {
    return choice.availability == Availability::access;
  }
  // The published models differ over a chain whose inner element is a fence, or an atomic in a
  // class that the outer element does not name.
  return choice.sync == Sync::atomic && classes_of(choice.mask).contains(class_of(choice.flag));
}

bool chain_form_fits(const Choice& choice) {
  return form_fits_protocol(choice) &&
         (choice.form != Form::spin || choice.inner_scope != Scope::subgroup);
}

double chain_share(const Choice& choice) {
  const double for_size = chain_shapes[choice.shape].hops.size() == 2 ? 1 : 0.2;
  return 0.04 * for_size * (choice.inner_scope == Scope::subgroup ? 0.3 : 1);
}

}  // namespace

Family chain_family() {
  return {
      .name = "chain",
      .axes =
          {shape_axis_of(chain_shapes),
           scope_axis({Scope::workgroup, Scope::queue_family, Scope::device}),
           inner_scope_axis({Scope::subgroup, Scope::workgroup}, chain_inner_scope_fits),
           sync_axis(
               {Sync::relaxed, Sync::atomic, Sync::fence, Sync::atomic_fence, Sync::fence_atomic},
               chain_sync_fits),
           payload_axis(all_memories(), chain_payload_fits), flag_axis(all_memories()), any_mask(),
           availability_axis({Availability::atomic, Availability::access, Availability::semantics},
                             chain_availability_fits),
           form_axis({Form::plain, Form::branch, Form::spin, Form::call_sync}, chain_form_fits)},
      .build = build_chain,
      .weaken = weaken_chain,
      .gate_share = chain_share,
      .smoke = {"chain_available|chain_visible|relay_out|relay_in.scope_dv.inner_wg.sync_atomic."
                "payload_buffer.flag_buffer.mask_buffer.avail_access"}};
}

}  // namespace litmus::generators::suite
