// What accesses and barriers mean between passes.
#include "harness/nir/drivers/rules.h"

namespace litmus::nir {

// NIR has no private accesses but those that it may reorder, and no scope on an access: `coherent`
// and every atomic reach the whole device. Workgroup memory is always coherent.
Promise Rules::promise(const Access& access) const {
  const Flags& flags = access.flags;
  const Scope reach = access.space == Space::shared ? Scope::workgroup : Scope::device;
  if (access.kind == Access::Kind::update || flags.atomic) return {Sharing::atomic, reach, reach};
  if (flags.reorderable) return {Sharing::private_access};
  if (flags.coherent || flags.is_volatile || access.space == Space::shared) {
    return {Sharing::coherent, reach, reach};
  }
  return {Sharing::non_private};
}

// Unlike SPIR-V's, it may make writes available with no release, or visible with no acquire. That
// is what spirv_to_nir makes of an access's MakePointerAvailable or MakePointerVisible.
void Rules::barrier(const Barrier& barrier) {
  const Scope scope = barrier.memory.value_or(Scope::subgroup);
  const StorageClasses classes = barrier.memory ? barrier.classes() : StorageClasses{};
  if (barrier.makes_available && !barrier.releases)
    builder_.synchronise(std::nullopt, scope, {.classes = classes, .make_available = true});
  builder_.synchronise(barrier.execution, scope, barrier.semantics(classes));
  if (barrier.makes_visible && !barrier.acquires)
    builder_.synchronise(std::nullopt, scope, {.classes = classes, .make_visible = true});
}

bool Rules::masks_helpers(const Access& access) const { return !access.flags.includes_helpers; }

}  // namespace litmus::nir
