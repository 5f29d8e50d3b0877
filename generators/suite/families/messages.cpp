// Message passing and its kin along the Vulkan CTS's axes: other types, other memory, and vertices.
#include "generators/suite/cycles.h"
#include "generators/suite/families/cycle.h"
#include "generators/suite/family.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

using enum ValueType;

Axis message_shapes(std::string_view prefix) {
  return shape_axis_of(critical_cycles(), prefix, [](const Cycle& cycle) {
    return cycle.threads.size() == 2 && cycle.locations() == 2 && cycle.is_causal;
  });
}

void build_message(const Choice& choice, TestBuilder& program) {
  build_cycle(choice, program);
  Location& payload = program.location(LocationId{0});
  payload.type = choice.payload_type;
  payload.host_visible = choice.payload_heap == Heap::host_visible;
  Location& flag = program.location(LocationId{1});
  flag.type = choice.flag_type;
  flag.host_visible = choice.flag_heap == Heap::host_visible;
}

// A twin's accesses are all atomic, and far more devices have those of a u64 than of an f64.
std::optional<Choice> weaken_message(const Choice& choice) {
  Choice twin = choice;
  for (ValueType* type : {&twin.payload_type, &twin.flag_type}) {
    if (*type == f64) *type = u64;
  }
  return weaken_cycle(twin);
}

// A tool's output with wide atomics is judged as a user's shader is, and that search leaves load
// buffering between atomics undecided where they synchronise or follow a barrier. So the typed
// family's `lb` is write-after-read, and in workgroup memory it has no twin.
bool buffers_loads(const Choice& choice) {
  return critical_cycles()[choice.shape].starts_with_read;
}

bool typed_availability_fits(const Choice& choice) {
  const bool orders_atomics =
      choice.availability == Availability::atomic && choice.sync != Sync::relaxed;
  return cycle_availability_fits(choice) && !(buffers_loads(choice) && orders_atomics);
}

std::optional<Choice> weaken_typed(const Choice& choice) {
  if (buffers_loads(choice) && is_one_of(MemoryKind::workgroup, choice.payload, choice.flag))
    return std::nullopt;
  return weaken_message(choice);
}

bool message_type_fits(const Choice& choice) {
  return type_fits_memory(choice.payload_type, choice.payload);
}
bool message_flag_type_fits(const Choice& choice) {
  return type_fits_memory(choice.flag_type, choice.flag);
}

Axis message_orderings() {
  using enum Sync;
  return sync_axis({relaxed, atomic, fence, atomic_fence, fence_atomic, rmw, barrier},
                   cycle_sync_fits);
}

Axis message_availabilities(Rule fits = cycle_availability_fits) {
  using enum Availability;
  return availability_axis({atomic, non_private, access, semantics}, fits);
}

bool names_no_spare_class(const Choice& choice) {
  const StorageClasses used{class_of(choice.payload), class_of(choice.flag)};
  return mask_fits_flag(choice) && (classes_of(choice.mask) | used) == used;
}

std::vector<MemoryKind> global_memories() {
  return {MemoryKind::buffer, MemoryKind::physical, MemoryKind::image};
}

}  // namespace

Family typed_family() {
  const auto has_a_new_type = [](const Choice& choice) {
    return message_flag_type_fits(choice) &&
           (choice.payload_type != u32 || choice.flag_type != u32);
  };
  return {
      .name = "typed",
      .axes = {message_shapes("typed_"),
               place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup}),
               any_scope(), message_orderings(), any_payload(), any_flag(),
               any_mask(names_no_spare_class), message_availabilities(typed_availability_fits),
               payload_type_axis({u32, u64, f32, f64}, message_type_fits),
               flag_type_axis({u32, u64, f32, f64}, has_a_new_type),
               form_axis({Form::plain, Form::spin}, cycle_form_fits)},
      .build = build_message,
      .weaken = weaken_typed,
      // AGX has few of the other types' atomics, so most of the sample needs none.
      .gate_share =
          [](const Choice& choice) {
            const bool is_plain =
                choice.availability != Availability::atomic && choice.flag_type == u32;
            return (is_plain ? 0.02 : 0.001) * share_for_place(choice.place, 2);
          },
      .smoke = R"(
            typed_mp .place_cross_wg .scope_dv .sync_atomic .payload_buffer .flag_buffer
                .mask_buffer .avail_access .type_u64|f32|f64
            typed_mp .place_same_wg .scope_wg .sync_barrier .payload_workgroup .flag_workgroup
                .mask_workgroup .avail_sem .type_u64 .flagtype_f64
            typed_mp .place_cross_wg .scope_dv .sync_atomic .payload_buffer .flag_buffer
                .mask_buffer .avail_sem .flagtype_u64|f32|f64
          )"};
}

Family heap_family() {
  const std::vector heaps{Heap::device_local, Heap::host_visible};
  const auto has_host_memory = [](const Choice& choice) {
    return is_one_of(Heap::host_visible, choice.payload_heap, choice.flag_heap);
  };
  return {
      .name = "heap",
      .axes = {message_shapes("heap_"),
               place_axis({Place::same_subgroup, Place::same_workgroup, Place::cross_workgroup}),
               any_scope(), message_orderings(), payload_axis(global_memories()),
               flag_axis(global_memories()), any_mask(names_no_spare_class),
               message_availabilities(), payload_heap_axis(heaps),
               flag_heap_axis(heaps, has_host_memory),
               form_axis({Form::plain, Form::spin}, cycle_form_fits)},
      .build = build_message,
      .weaken = weaken_message,
      .gate_share = [](const Choice& choice) { return 0.006 * share_for_place(choice.place, 2); },
      .smoke = R"(
            heap_mp .place_cross_wg .scope_dv .sync_atomic .payload_buffer .flag_buffer
                .mask_buffer .avail_sem .heap_* .flagheap_*
          )"};
}

// Each thread is a vertex. Two may share a subgroup, so neither spins.
Family vertex_family() {
  return {.name = "vertex",
          .stage = ShaderStage::vertex,
          .axes = {message_shapes("vert_"), place_axis({Place::cross_workgroup}),
                   scope_axis({Scope::queue_family, Scope::device}), message_orderings(),
                   payload_axis(global_memories()), flag_axis(global_memories()),
                   any_mask(names_no_spare_class), message_availabilities(),
                   payload_type_axis({u32, u64, f32, f64}, message_type_fits),
                   flag_type_axis({u32, u64, f32, f64}, message_flag_type_fits),
                   form_axis({Form::plain, Form::call_payload}, cycle_form_fits)},
          .build = build_message,
          .weaken = weaken_message,
          .gate_share =
              [](const Choice& choice) {
                return choice.payload_type == u32 && choice.flag_type == u32 ? 0.06 : 0.002;
              },
          .smoke = R"(
            vert_mp .place_cross_wg .scope_dv .sync_atomic|fence .payload_buffer .flag_buffer
                .mask_buffer .avail_sem
          )"};
}

}  // namespace litmus::generators::suite
