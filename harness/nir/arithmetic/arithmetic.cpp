// Sends each ALU operation to its function or its family.
#include "harness/nir/arithmetic/arithmetic.h"

#include <algorithm>

#include "harness/nir/arithmetic/operations.h"
#include "harness/script/arithmetic/lowering.h"

namespace litmus::nir {
namespace arithmetic {
namespace {

const Operation* find_operation(std::string_view name) {
  for (const Operations* operations : {&integer_operations(), &float_operations()}) {
    if (const auto found = operations->find(name); found != operations->end()) {
      return &found->second;
    }
  }
  return nullptr;
}

// "f2f16_rtz" is "f2f_rtz", "i2imp" is "i2i", and "ilt32" is "ilt".
std::string without_width(std::string_view name, unsigned bits) {
  const std::string_view stem = name.substr(0, name.find('_'));
  const std::string width = stem.ends_with("mp") ? "mp" : std::to_string(bits);
  if (!stem.ends_with(width)) return {};
  return std::string(name).erase(stem.size() - width.size(), width.size());
}

bool is_selection(std::string_view name) {
  return name == "bcsel" || name == "b8csel" || name == "b16csel" || name == "b32csel";
}

script::Computed lower_by_component(script::Emitter& emitter, std::string_view name,
                                    const Definition& result, std::span<const Vector> sources) {
  const auto has_all = [&](const Vector& x) { return x.components.size() == result.components; };
  if (!std::ranges::all_of(sources, has_all)) return std::nullopt;
  if ((name == "mov" || name == "fcanonicalize") && sources.size() == 1) {
    return sources[0].components;
  }
  const auto source = [&](std::size_t index, std::size_t component) {
    return index < sources.size() ? sources[index].components[component] : operational::zero;
  };
  Registers results(result.components);
  if (is_selection(name) && sources.size() == 3) {
    for (std::size_t i = 0; i < results.size(); ++i) {
      results[i] = emitter.select(source(0, i), source(1, i), source(2, i));
    }
    return results;
  }

  const Operation* operation = find_operation(name);
  bool is_wide_boolean = false;  // which has all its bits set if it is true
  if (operation == nullptr) {
    operation = find_operation(without_width(name, result.bits));
    is_wide_boolean = operation != nullptr && name[1] != '2';
  }
  if (operation == nullptr || operation->sources != sources.size()) return std::nullopt;
  const auto function = operation->function({sources[0].bits, result.bits});
  if (!function) return std::nullopt;
  for (std::size_t i = 0; i < results.size(); ++i) {
    results[i] = emitter.compute(*function, source(0, i), source(1, i), source(2, i));
    if (is_wide_boolean) results[i] = apply(emitter, "b2b", {1, result.bits}, results[i]);
  }
  return results;
}

// The old value and the operand, which is the largest that the counter takes.
Scalar count_up(std::uint32_t, const Scalar& old, const Scalar& top, const Scalar&) {
  return {old.bits >= top.bits ? 0 : old.bits + 1, error_from(old, top)};
}

Scalar count_down(std::uint32_t, const Scalar& old, const Scalar& top, const Scalar&) {
  return {old.bits == 0 || old.bits > top.bits ? top.bits : old.bits - 1, error_from(old, top)};
}

}  // namespace

Register apply(script::Emitter& emitter, std::string_view name, Widths widths, Register a,
               Register b, Register c) {
  const Operation* operation = find_operation(name);
  const auto function = operation != nullptr ? operation->function(widths) : std::nullopt;
  if (!function) throw Unknown("an operation on values of this width", name);
  return emitter.compute(*function, a, b, c);
}

Registers regroup(script::Emitter& emitter, const Registers& pieces, unsigned from, unsigned to) {
  return script::arithmetic::regrouped({emitter, {}}, pieces, from, to);
}

}  // namespace arithmetic

script::Computed lower_alu(script::Emitter& emitter, const Instruction& instruction,
                           std::span<const Vector> sources) {
  if (!instruction.result || sources.empty()) return std::nullopt;
  const Definition& result = *instruction.result;
  auto results = arithmetic::lower_by_component(emitter, instruction.name, result, sources);
  if (!results) results = arithmetic::lower_compound(emitter, instruction.name, result, sources);
  return results && results->size() == result.components ? results : std::nullopt;
}

std::optional<script::Update> atomic_update(std::string_view name, std::uint8_t bits) {
  using enum spv::Op;
  static const std::unordered_map<std::string_view, spv::Op> opcodes{
      {"iadd", OpAtomicIAdd},     {"isub", OpAtomicISub},    {"imin", OpAtomicSMin},
      {"umin", OpAtomicUMin},     {"imax", OpAtomicSMax},    {"umax", OpAtomicUMax},
      {"iand", OpAtomicAnd},      {"ior", OpAtomicOr},       {"ixor", OpAtomicXor},
      {"xchg", OpAtomicExchange}, {"fadd", OpAtomicFAddEXT}, {"fmin", OpAtomicFMinEXT},
      {"fmax", OpAtomicFMaxEXT}};
  if (name == "inc_wrap") return script::Update{{arithmetic::count_up}};
  if (name == "dec_wrap") return script::Update{{arithmetic::count_down}};
  const auto found = opcodes.find(name);
  const bool is_float = name.starts_with('f');
  if (found == opcodes.end() || (is_float && bits < 16)) return std::nullopt;
  using Kind = script::ScalarType::Kind;
  return script::atomic_update(found->second,
                               {is_float ? Kind::floating : Kind::unsigned_integer, bits});
}

}  // namespace litmus::nir
