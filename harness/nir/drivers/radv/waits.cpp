#include "harness/nir/drivers/radv/waits.h"

#include <algorithm>

#include "harness/nir/lower/module_reads.h"

namespace litmus::nir {
namespace {

using operational::zero;

bool names_update(std::string_view name) {
  return name.find("_atomic") != std::string_view::npos || name == "shared_append_amd" ||
         name == "shared_consume_amd";
}

StorageClass class_named_in(std::string_view name) {
  if (name.find("shared") != std::string_view::npos) return StorageClass::workgroup;
  return name.find("image") != std::string_view::npos ? StorageClass::image : StorageClass::buffer;
}

Scope scope_of_all(const Builder& builder) {
  if (builder.dispatch.workgroups.count() > 1) return Scope::queue_family;
  const bool is_one_wave = builder.dispatch.workgroup_size.count() <= builder.machine.subgroup_size;
  return is_one_wave ? Scope::subgroup : Scope::workgroup;
}

}  // namespace

bool RadvWaits::can_matter(const Builder& builder) {
  // Only the axiomatic search can follow these fences, and it takes no 64-bit atomics.
  using enum spv::Capability;
  if (builder.busy == Busy::many ||
      has_any_capability(builder.dispatch.spirv, {Int64Atomics, Float64})) {
    return false;
  }
  std::size_t updates = 0;
  std::size_t barriers = 0;
  for (const Function& function : builder.shader.functions) {
    for (const Block& block : function.blocks) {
      updates += std::ranges::count_if(block.instructions, names_update, &Instruction::name);
      barriers += std::ranges::count(block.instructions, "barrier", &Instruction::name);
    }
  }
  return barriers != 0 && updates < count_updates(builder.dispatch.spirv);
}

RadvWaits::RadvWaits(Builder& builder, Scope unit)
    : builder_(builder),
      whole_(scope_of_all(builder)),
      is_on_one_unit_(whole_ <= unit),
      word_(builder.add_object({.bytes = std::vector<std::uint8_t>(4)})),
      has_accessed_(builder.code.variable()),
      has_stored_{builder.code.variable(), builder.code.variable()} {}

void RadvWaits::fence_if(Register condition, StorageClasses classes) {
  script::lowering::CodeBuilder& code = builder_.code;
  const script::lowering::Label done = code.label();
  const Register is_needed = builder_.compute(spv::Op::OpBitwiseAnd, 32, condition, has_accessed_);
  code.branch(builder_.compute(spv::Op::OpIEqual, 32, is_needed), done);
  code.append(
      {.kind = operational::Step::Kind::update,
       .operands = {builder_.constant(word_)},
       .function = atomic_update("iadd", 32).value().function,
       .operation = {.sharing = Sharing::atomic, .semantics = {Order::acquire_release, classes}}});
  for (const Register each : {has_accessed_, has_stored_[0], has_stored_[1]}) code.copy(each, zero);
  code.bind(done);
}

// A release waits for everything, but only at a write. An acquire waits for loads alone, so it is a
// fence only where no store is under way. A wave's accesses need no wait to keep their order, and
// nor do those of one unit to one kind of memory.
void RadvWaits::before(const Instruction& instruction) {
  const std::string_view name = instruction.name;
  const bool updates = names_update(name);
  const bool stores = name.starts_with("store_") || name.ends_with("image_store");
  const bool loads = name.starts_with("load_") || name.ends_with("image_load");
  script::lowering::CodeBuilder& code = builder_.code;
  const StorageClass storage = class_named_in(name);
  const std::size_t kind = storage == StorageClass::workgroup ? 1 : 0;
  const bool is_atomic = updates || ((stores || loads) && builder_.flags().atomic);
  for (const auto& [barrier, is_pending] : waits_) {
    if (!is_atomic || !barrier.classes().contains(storage)) continue;
    if (whole_ == Scope::subgroup || (barrier.releases && !loads)) {
      fence_if(is_pending, barrier.classes());
      code.copy(is_pending, zero);
    } else if (barrier.acquires) {
      const Register unhindered = code.select(has_stored_[1 - kind], zero, is_pending);
      fence_if(is_on_one_unit_ ? unhindered : code.select(has_stored_[kind], zero, unhindered),
               barrier.classes());
      if (!barrier.releases) code.copy(is_pending, zero);
    }
  }
  if (is_atomic) code.copy(has_accessed_, builder_.constant(1));
  if (stores) code.copy(has_stored_[kind], builder_.constant(1));
}

void RadvWaits::after(const Barrier& barrier) {
  if (barrier.execution || barrier.memory < whole_ || (!barrier.acquires && !barrier.releases))
    return;
  waits_.push_back({barrier, builder_.code.variable()});
  builder_.code.copy(waits_.back().is_pending, has_accessed_);
}

}  // namespace litmus::nir
