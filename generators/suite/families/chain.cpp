// A payload passed along threads, by hops of two scopes. In a chain, a write is made available to
// the inner scope and another thread takes it on to the outer one, or the reverse for visibility.
// In a relay, the payload is at the outer scope throughout and only the ordering is passed on.
#include <algorithm>
#include <array>
#include <utility>

#include "generators/suite/family.h"
#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

struct ChainShape {
  std::string_view name;
  // From the writer to the reader: o is a flag at the outer scope, i one at the inner scope, and b
  // a control barrier at the inner scope.
  std::string_view hops;
  bool is_chain;

  bool has_barrier() const { return hops.find('b') != std::string_view::npos; }
};

constexpr std::array<ChainShape, 12> chain_shapes{{
    {"chain_available", "io", true},
    {"chain_visible", "oi", true},
    {"chain_both", "ioi", true},
    {"chain_barrier_available", "bo", true},
    {"chain_barrier_visible", "ob", true},
    {"chain_barrier_both", "bob", true},
    {"relay_out", "io", false},
    {"relay_in", "oi", false},
    {"relay_both", "ioi", false},
    {"relay_barrier_out", "bo", false},
    {"relay_barrier_in", "ob", false},
    {"relay_barrier_both", "bob", false},
}};

// The next thread is just inside the hop's scope.
Placement beyond(Placement placement, Scope hop) {
  if (hop == Scope::subgroup) return placement;
  if (hop == Scope::workgroup) return {placement.subgroup + 1, placement.workgroup};
  return {.workgroup = placement.workgroup + 1};
}

Choice inner_part(Choice choice) {
  choice.scope = choice.inner_scope;
  if (chain_shapes[choice.shape].has_barrier() && choice.sync != Sync::relaxed) {
    choice.sync = Sync::barrier;
  }
  return choice;
}

// The flag axis is the inner flags' where there are any, since only they can be workgroup memory.
Choice outer_part(Choice choice) {
  const ChainShape& shape = chain_shapes[choice.shape];
  if (!shape.has_barrier()) choice.flag = choice.payload;
  if (shape.is_chain) choice.availability = Availability::semantics;
  return choice;
}

void build_chain(const Choice& choice, TestBuilder& program) {
  const ChainShape& shape = chain_shapes[choice.shape];
  Protocol inner(program, inner_part(choice));
  Protocol outer(program, outer_part(choice));
  const auto at_end = [&](char hop) -> Protocol& {
    return shape.is_chain && hop != 'o' ? inner : outer;
  };

  // A twin's threads still meet, at a barrier without semantics.
  const auto meet = [&](ThreadId thread) {
    if (choice.sync != Sync::relaxed) return inner.separate(thread);
    program.control_barrier(thread, Scope::workgroup, Scope::workgroup, {});
  };

  const Payload x = outer.add_payload("x", choice.payload);
  Placement placement;
  ThreadId thread = program.add_thread(placement);
  at_end(shape.hops.front()).write(thread, x, 1);
  for (const char hop : shape.hops) {
    placement = beyond(placement, hop == 'o' ? choice.scope : choice.inner_scope);
    const ThreadId before = std::exchange(thread, program.add_thread(placement));
    if (hop == 'b') {
      meet(before);
      meet(thread);
      continue;
    }
    Protocol& protocol = hop == 'o' ? outer : inner;
    const MemoryRef flag = protocol.add_flag(std::string(1, "yzw"[index(before)]));
    protocol.release(before, flag, 1);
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

bool chain_inner_scope_fits(const Choice& choice) {
  return choice.inner_scope < choice.scope &&
         (choice.inner_scope == Scope::workgroup || !chain_shapes[choice.shape].has_barrier());
}

bool chain_sync_fits(const Choice& choice) {
  if (choice.sync != Sync::relaxed) return true;
  return !chain_shapes[choice.shape].is_chain && choice.scope != Scope::queue_family;
}

bool chain_payload_fits(const Choice& choice) {
  return choice.payload != MemoryKind::workgroup || choice.scope == Scope::workgroup;
}

bool chain_flag_fits(const Choice& choice) {
  return choice.flag != MemoryKind::workgroup || !chain_shapes[choice.shape].has_barrier();
}

bool chain_availability_fits(const Choice& choice) {
  if (!chain_shapes[choice.shape].is_chain) {
    return choice.availability != Availability::semantics;
  }
  return is_one_of(choice.availability, Availability::access, Availability::semantics);
}

bool chain_form_fits(const Choice& choice) {
  const ChainShape& shape = chain_shapes[choice.shape];
  if (shape.has_barrier() && choice.form == Form::call_sync) return false;
  // A barrier cannot be guarded, so a thread that must see the flag before it waits for the flag.
  const bool is_guarded =
      choice.form == Form::branch ||
      (choice.form != Form::spin && choice.availability != Availability::atomic);
  if (is_guarded && shape.hops.back() == 'b') return false;
  return form_fits(choice) && (choice.form != Form::spin || choice.inner_scope != Scope::subgroup);
}

double chain_share(const Choice& choice) {
  const double for_size = chain_shapes[choice.shape].hops.size() == 2 ? 1 : 0.2;
  return 0.04 * for_size * (choice.inner_scope == Scope::subgroup ? 0.3 : 1);
}

}  // namespace

Family chain_family() {
  return {.name = "chain",
          .axes = {shape_axis_of(chain_shapes),
                   scope_axis({Scope::workgroup, Scope::queue_family, Scope::device}),
                   inner_scope_axis({Scope::subgroup, Scope::workgroup}, chain_inner_scope_fits),
                   sync_axis({Sync::relaxed, Sync::atomic, Sync::fence, Sync::atomic_fence,
                              Sync::fence_atomic},
                             chain_sync_fits),
                   payload_axis(all_memories(), chain_payload_fits),
                   flag_axis(all_memories(), chain_flag_fits), any_mask(),
                   availability_axis(
                       {Availability::atomic, Availability::access, Availability::semantics},
                       chain_availability_fits),
                   form_axis({Form::plain, Form::branch, Form::spin, Form::call_sync},
                             chain_form_fits)},
          .build = build_chain,
          .weaken = weaken_chain,
          .gate_share = chain_share,
          .smoke = R"(
            chain_available|chain_visible|relay_out|relay_in .scope_dv .inner_wg .sync_atomic
                .payload_buffer .flag_buffer .mask_buffer .avail_access
            chain_barrier_available .scope_dv .inner_wg .sync_atomic .payload_buffer .flag_buffer
                .mask_buffer .avail_sem
          )",
          .gate = R"(
            chain_barrier_available|chain_barrier_visible|chain_barrier_both .scope_dv .inner_wg
                .payload_buffer|image .flag_buffer .mask_buffer|buffer_image .avail_sem
                .form_plain|spin
          )"};
}

}  // namespace litmus::generators::suite
