// The intrinsics for memory that all drivers have in common.
#include <algorithm>

#include "harness/nir/drivers/rules.h"
#include "litmus/limits.h"

namespace litmus::nir {
namespace {

enum class Base : std::uint8_t { handle, address, shared, scratch, push_constants };

struct MemoryIntrinsic {
  std::string_view name;
  Access::Kind kind;
  Space space;
  Base base;
};

constexpr MemoryIntrinsic memory_intrinsics[] = {
    {"load_ssbo", Access::Kind::load, Space::ssbo, Base::handle},
    {"store_ssbo", Access::Kind::store, Space::ssbo, Base::handle},
    {"ssbo_atomic", Access::Kind::update, Space::ssbo, Base::handle},
    {"ssbo_atomic_swap", Access::Kind::update, Space::ssbo, Base::handle},
    {"load_shared", Access::Kind::load, Space::shared, Base::shared},
    {"store_shared", Access::Kind::store, Space::shared, Base::shared},
    {"shared_atomic", Access::Kind::update, Space::shared, Base::shared},
    {"shared_atomic_swap", Access::Kind::update, Space::shared, Base::shared},
    {"load_global", Access::Kind::load, Space::global, Base::address},
    {"store_global", Access::Kind::store, Space::global, Base::address},
    {"global_atomic", Access::Kind::update, Space::global, Base::address},
    {"global_atomic_swap", Access::Kind::update, Space::global, Base::address},
    {"load_global_constant", Access::Kind::load, Space::constant, Base::address},
    {"load_ubo", Access::Kind::load, Space::constant, Base::handle},
    {"load_push_constant", Access::Kind::load, Space::constant, Base::push_constants},
    {"load_scratch", Access::Kind::load, Space::scratch, Base::scratch},
    {"store_scratch", Access::Kind::store, Space::scratch, Base::scratch},
};

}  // namespace

std::optional<Register> Builder::ask(std::optional<Register> (Vocabulary::*question)(const Value&),
                                     std::size_t source) {
  const Value handle = this->source(source);
  if (early_forms_ != nullptr) {
    if (const std::optional<Register> answer = (*early_forms_.*question)(handle)) return answer;
  }
  return (*rules_.*question)(handle);
}

// The sources are a store's value, then any handle, the offset or address, and an atomic's data.
bool Builder::lower_memory_intrinsic(std::string_view name) {
  if (name == "load_constant" || name == "load_constant_base_ptr") {
    throw LimitExceeded("the shader indexes a large constant array, which NIR's text leaves out");
  }
  if (name == "get_ssbo_size") {
    const std::optional<Register> size = ask(&Vocabulary::buffer_size, 0);
    if (!size) refuse("unknown form of buffer handle");
    ignore({"access"});
    define({*size});
    return true;
  }
  if (name == "load_global_constant_offset") {
    lower_load(offset(scalar(0), scalar(1)), Space::constant);
    return true;
  }
  const auto* const found = std::ranges::find(memory_intrinsics, name, &MemoryIntrinsic::name);
  if (found == std::end(memory_intrinsics)) return false;

  std::size_t next = found->kind == Access::Kind::store ? 1 : 0;
  std::optional<Register> address;
  switch (found->base) {
    case Base::handle: address = ask(&Vocabulary::buffer, next++); break;
    case Base::address: address = scalar(next++); break;
    case Base::shared: address = constant(shared_memory()); break;
    case Base::scratch: address = scratch(); break;
    case Base::push_constants: address = constant(push_constants()); break;
  }
  if (!address) refuse("unknown form of buffer handle");
  if (found->base != Base::address) {
    // An offset wraps round at 32 bits, also with its base.
    const Register at = add(scalar(next++), constant(static_cast<std::uint32_t>(number("base"))));
    address = offset(*address, multiply(at, std::uint64_t{1} << (number("offset_shift") & 31)));
  }
  switch (found->kind) {
    case Access::Kind::load: lower_load(*address, found->space); break;
    case Access::Kind::store: lower_store(*address, found->space); break;
    case Access::Kind::update: lower_update(*address, found->space, next); break;
  }
  return true;
}

}  // namespace litmus::nir
