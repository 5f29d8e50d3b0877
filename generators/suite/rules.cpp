#include "generators/suite/rules.h"

#include <algorithm>
#include <iterator>

namespace litmus::generators::suite {
namespace {

bool is_one_workgroup(Place place) { return place <= Place::same_workgroup; }

bool mask_holds(const Choice& choice, MemoryKind memory) {
  return classes_of(choice.mask).contains(class_of(memory));
}

}  // namespace

Scope narrowest_scope(Place place) {
  if (place <= Place::same_subgroup) return Scope::subgroup;
  return place == Place::same_workgroup ? Scope::workgroup : Scope::queue_family;
}

bool memory_fits_place(MemoryKind memory, Place place) {
  return memory != MemoryKind::workgroup || is_one_workgroup(place);
}

bool type_fits_memory(ValueType type, MemoryKind memory) {
  return memory != MemoryKind::image ||
         is_one_of(type, ValueType::u32, ValueType::u64, ValueType::f32);
}

bool scope_fits_place(const Choice& choice) {
  return choice.scope >= narrowest_scope(choice.place);
}

bool sync_fits_place(const Choice& choice) {
  if (choice.sync == Sync::subgroup_barrier) return choice.place == Place::same_subgroup;
  return !uses_control_barrier(choice.sync) || is_one_workgroup(choice.place);
}

bool payload_fits_place(const Choice& choice) {
  return memory_fits_place(choice.payload, choice.place);
}

bool flag_fits_place(const Choice& choice) { return memory_fits_place(choice.flag, choice.place); }

bool mask_fits_payload(const Choice& choice) {
  return choice.sync == Sync::relaxed ? choice.mask == Mask::none
                                      : mask_holds(choice, choice.payload);
}

bool mask_fits_flag(const Choice& choice) {
  const bool orders_flag_itself =
      is_one_of(choice.sync, Sync::relaxed, Sync::atomic, Sync::rmw, Sync::seq_cst);
  return mask_fits_payload(choice) && (orders_flag_itself || mask_holds(choice, choice.flag));
}

bool mask_is_payload_alone(const Choice& choice) {
  if (is_one_of(choice.sync, Sync::relaxed, Sync::split)) return choice.mask == Mask::none;
  return classes_of(choice.mask) == StorageClasses{class_of(choice.payload)};
}

Choice relaxed_twin(const Choice& choice) {
  Choice twin = choice;
  twin.scope = narrowest_scope(choice.place);
  // Every stage has device scope, and a kernel has no queue-family scope.
  if (twin.scope == Scope::queue_family) twin.scope = Scope::device;
  twin.sync = Sync::relaxed;
  twin.mask = Mask::none;
  twin.availability = Availability::atomic;
  if (twin.form != Form::spin) twin.form = Form::plain;
  twin.declaration = Declaration::coherent_member;
  twin.addressing = Addressing::constant;
  return twin;
}

double share_for_place(Place place, std::size_t threads) {
  double orders = 1;
  for (std::size_t count = 2; place == Place::same_subgroup && count <= threads; ++count) {
    orders *= static_cast<double>(count);
  }
  // Most scopes, memories and barriers need one workgroup, yet the weakest machines span several.
  return is_one_workgroup(place) ? 1 / (orders * orders) : 3;
}

std::vector<MemoryKind> all_memories() {
  return {MemoryKind::buffer, MemoryKind::physical, MemoryKind::workgroup, MemoryKind::image};
}

Axis any_scope() {
  return scope_axis({Scope::subgroup, Scope::workgroup, Scope::queue_family, Scope::device},
                    scope_fits_place);
}

Axis any_release_and_acquire() {
  using enum Sync;
  return sync_axis({relaxed, atomic, fence, atomic_fence, fence_atomic});
}

Axis any_payload() { return payload_axis(all_memories(), payload_fits_place); }

Axis any_flag() { return flag_axis(all_memories(), flag_fits_place); }

Axis any_mask(Rule fits) {
  using enum Mask;
  return mask_axis(
      {none, buffer, workgroup, image, buffer_workgroup, buffer_image, workgroup_image, all}, fits);
}

Axis any_sharing() {
  using enum Availability;
  return availability_axis({plain, non_private, access, atomic});
}

Axis any_availability(const std::vector<Availability>& more, Rule fits) {
  using enum Availability;
  std::vector values{atomic, access, semantics, access_semantics, semantics_access};
  std::ranges::copy(more, std::back_inserter(values));
  return availability_axis(values, fits);
}

}  // namespace litmus::generators::suite
