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

void Rules::barrier(const Barrier& barrier) {
  builder_.synchronise(barrier.execution, barrier.memory.value_or(Scope::subgroup),
                       barrier.semantics(barrier.classes()));
}

bool Rules::masks_helpers(const Access& access) const { return !access.flags.includes_helpers; }

}  // namespace litmus::nir
