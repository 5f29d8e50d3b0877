// Loads, stores and atomics, one component at a time.
#include <fmt/core.h>

#include <bit>
#include <utility>

#include "harness/nir/drivers/rules.h"
#include "harness/nir/lower/module_reads.h"

namespace litmus::nir {
namespace {

using operational::Step;

// Of Mesa 25.3, which brought the `atomic` flag.
constexpr std::uint32_t first_to_mark_atomics = 25U << 22 | 3U << 12;

StorageClass class_of(Space space) {
  if (space == Space::shared) return StorageClass::workgroup;
  return space == Space::image ? StorageClass::image : StorageClass::buffer;
}

}  // namespace

Step Builder::access_step(Step::Kind kind, Access access, unsigned bits) {
  if (bits < 8) refuse("an access is narrower than a byte");
  Step step{.kind = kind, .bytes = static_cast<std::uint8_t>(bits / 8)};
  if (access.space == Space::constant || access.space == Space::scratch) return step;
  trailing_fences_.clear();
  if (machine.version < first_to_mark_atomics) {
    access.flags.atomic |=
        access.flags.coherent || access.flags.is_volatile || access.space == Space::shared;
  }
  const Promise promise =
      form == Form::final ? rules_->promise(access) : rules_->Rules::promise(access);
  step.operation = {.storage = promise.storage.value_or(class_of(access.space)),
                    .sharing = promise.sharing,
                    .scope = promise.scope,
                    .domain = promise.domain};
  return step;
}

// What a helper's atomic returns is undefined. It is 0 here, as in the model of a test.
void Builder::append_write(const Step& step, const Access& access) {
  const bool is_masked =
      is_helper_ != operational::zero && access.space != Space::scratch &&
      (form == Form::final ? rules_->masks_helpers(access) : rules_->Rules::masks_helpers(access));
  if (!is_masked) return code.append(step);
  const script::lowering::Label done = code.label();
  code.copy(step.result, operational::zero);
  code.branch(is_helper_, done);
  code.append(step);
  code.bind(done);
}

// Lanes that load one address in one instruction get one value, so the passes drop a broadcast or a
// vote on it. Only an atomic load could show otherwise, and only in a module that has those.
bool Builder::lanes_must_agree(Flags flags) const {
  using enum spv::Capability;
  const bool may_be_atomic =
      flags.atomic || (machine.version < first_to_mark_atomics && flags.coherent);
  return may_be_atomic && instruction_->line.starts_with("con ") &&
         has_any_capability(dispatch.spirv, {GroupNonUniformVote, GroupNonUniformBallot,
                                             GroupNonUniformShuffle, GroupNonUniformArithmetic});
}

// Each loads for itself, so that each acquires, until they agree.
Register Builder::load_alike(const Step& load) {
  const script::lowering::Label again = code.label();
  code.bind(again);
  const Register value = code.append_with_result(load);
  const Register agree =
      across_lanes("vote_ieq", 1, Vector{static_cast<std::uint8_t>(8 * load.bytes), {value}});
  code.branch(compute(spv::Op::OpIEqual, 32, agree), again);
  return value;
}

Registers Builder::load(Register address, Space space, Flags flags, unsigned bits,
                        unsigned components) {
  // Passes widen loads, and move them out of branches. Only a coherent one makes anything visible.
  const bool has_effect = flags.atomic || flags.is_volatile || (flags.coherent && components == 1);
  Step step = access_step(Step::Kind::load, {Access::Kind::load, space, flags}, bits);
  Registers values;
  for (unsigned i = 0; i < components; ++i) {
    step.operands[0] = offset(address, operational::zero, std::int64_t{step.bytes} * i);
    if (const std::optional<std::uint64_t> value = read_constant(step.operands[0], step.bytes)) {
      values.push_back(constant(*value));
      continue;
    }
    values.push_back(lanes_must_agree(flags) ? load_alike(step) : code.append_with_result(step));
    if (!has_effect) needless_if_unused_.push_back(values.back());
    if (flags.skips_helpers) {
      values.back() =
          code.select(is_helper_, code.constant(script::lowering::undefined), values.back());
    }
  }
  return values;
}

void Builder::store(Register address, Space space, Flags flags, const Vector& value,
                    std::uint32_t mask) {
  const Access access{Access::Kind::store, space, flags};
  Step step = access_step(Step::Kind::store, access, value.bits);
  for (std::size_t i = 0; i < value.components.size(); ++i) {
    if ((mask >> i & 1) == 0) continue;
    step.operands = {offset(address, operational::zero, static_cast<std::int64_t>(step.bytes * i)),
                     value.components[i]};
    append_write(step, access);
  }
}

Register Builder::update(Register address, Space space, Flags flags, unsigned bits,
                         std::span<const Register> data, std::string_view operation) {
  const Access access{Access::Kind::update, space, flags};
  const std::string_view name = attribute("atomic_op").value_or(operation);
  Step step = access_step(Step::Kind::update, access, bits);
  if (name == "cmpxchg" && data.size() == 2) {
    step.kind = Step::Kind::compare_exchange;
    step.operands = {address, data[1], data[0]};
  } else if (const auto known = atomic_update(name, bits); known && data.size() == 1) {
    step.commutes = known->commutes;
    step.function = known->function;
    step.operands = {address,
                     known->negates ? compute(spv::Op::OpSNegate, bits, data[0]) : data[0]};
  } else {
    refuse(fmt::format("unknown atomic operation `{}`", name));
  }
  step.result = code.variable();
  append_write(step, access);
  return step.result;
}

// A driver may write a 64-bit atomic as a vector of two words, which is still one instruction.
bool Builder::moves_pairs(const Access& access, unsigned bits, std::size_t components) {
  using enum spv::Capability;
  return bits == 32 && components % 2 == 0 &&
         has_any_capability(dispatch.spirv,
                            {Int64Atomics, AtomicFloat64AddEXT, AtomicFloat64MinMaxEXT, Float64}) &&
         (number("align_mul") | number("align_offset")) % 8 == 0 &&
         access_step(Step::Kind::load, access, bits).operation.sharing == Sharing::atomic;
}

void Builder::lower_load(Register address, Space space) {
  const auto [id, bits, components] = result();
  if (!moves_pairs({Access::Kind::load, space, flags()}, bits, components)) {
    return define(load(address, space, flags(), bits, components));
  }
  Registers words;
  for (const Register pair : load(address, space, flags(), 64, components / 2)) {
    for (const Register word : unpack(pair)) words.push_back(word);
  }
  define(std::move(words));
}

void Builder::lower_store(Register address, Space space, std::size_t value_source) {
  const Value value = source(value_source);
  const Registers& words = value.components;
  const bool is_whole = std::cmp_greater_equal(std::countr_one(write_mask()), words.size());
  if (!is_whole || !moves_pairs({Access::Kind::store, space, flags()}, value.bits, words.size())) {
    return store(address, space, flags(), value, write_mask());
  }
  Vector pairs{64};
  for (std::size_t at = 0; at < words.size(); at += 2) {
    pairs.components.push_back(pack(words[at], words[at + 1]));
  }
  store(address, space, flags(), pairs);
}

void Builder::lower_update(Register address, Space space, std::size_t first_data_source) {
  Registers data{scalar(first_data_source)};
  if (attribute("atomic_op") == "cmpxchg") data.push_back(scalar(first_data_source + 1));
  define({update(address, space, flags(), result().bits, data)});
}

}  // namespace litmus::nir
