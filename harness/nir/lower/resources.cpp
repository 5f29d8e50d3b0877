#include "harness/nir/lower/resources.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace litmus::nir {

Resources::Resources(Builder& builder)
    : builder_(builder), bindings_(builder.dispatch.bindings.size()) {
  std::iota(bindings_.begin(), bindings_.end(), 0);
  std::ranges::sort(bindings_, {}, [&](std::size_t at) {
    const generators::Binding& each = builder.dispatch.bindings[at];
    return std::tie(each.set, each.number, each.element);
  });
}

Register Resources::first_of(std::uint32_t set, std::uint32_t binding) const {
  std::optional<std::size_t> first;
  for (std::size_t ordinal = 0; ordinal < bindings_.size(); ++ordinal) {
    const generators::Binding& each = builder_.dispatch.bindings[bindings_[ordinal]];
    if (each.set != set || each.number != binding) continue;
    if (!first) first = ordinal;
    if (each.element != ordinal - *first) builder_.refuse("an array of descriptors has a gap");
  }
  if (!first) builder_.refuse("nothing is bound there");
  return builder_.constant(*first);
}

// An ordinal past the last gives what is neither a binding nor an address.
Register Resources::pick(Register ordinal,
                         const std::function<std::uint64_t(std::size_t)>& of) const {
  Register picked = builder_.constant(std::numeric_limits<std::int32_t>::max());
  for (std::size_t at = 0; at < bindings_.size(); ++at) {
    picked = builder_.code.select(
        builder_.compute(spv::Op::OpIEqual, 32, ordinal, builder_.constant(at)),
        builder_.constant(of(bindings_[at])), picked);
  }
  return picked;
}

Register Resources::binding(Register ordinal) const {
  return pick(ordinal, [](std::size_t at) { return at; });
}

Register Resources::address(Register ordinal) const {
  return pick(ordinal,
              [&](std::size_t at) { return builder_.address_of(builder_.dispatch.bindings[at]); });
}

Register Resources::bytes(Register ordinal) const {
  const generators::Dispatch& dispatch = builder_.dispatch;
  return pick(ordinal, [&](std::size_t at) { return dispatch.bytes_of(dispatch.bindings[at]); });
}

// The formats are an address; an address in two words, a size and an offset; and an index of one
// or two words with an offset.
Registers Resources::descriptor(Register ordinal, const Definition& shape) const {
  if (shape.bits == 64) return {address(ordinal)};
  if (shape.components != 4) return {ordinal, operational::zero, operational::zero};
  Registers words = builder_.unpack(address(ordinal));
  words.insert(words.end(), {bytes(ordinal), operational::zero});
  return words;
}

}  // namespace litmus::nir
