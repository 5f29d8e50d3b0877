#include "generators/shader/ast/spirv_module.h"

#include <algorithm>

namespace litmus::generators::ast {

void encode(Words& section, spv::Op op, SpirvOperands operands,
            std::span<const std::uint32_t> more) {
  section.push_back((1 + operands.size() + more.size()) << spv::WordCountShift | op);
  section.insert(section.end(), operands.begin(), operands.end());
  section.insert(section.end(), more.begin(), more.end());
}

Words encode_string(std::string_view text) {
  Words words(text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    words[i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (8 * (i % 4));
  }
  return words;
}

void SpirvModule::require(spv::Capability capability) {
  if (std::ranges::count(capabilities_, capability) == 0) capabilities_.push_back(capability);
}

void SpirvModule::decorate(SpirvId target, spv::Decoration decoration, SpirvOperands operands) {
  encode(annotations, spv::OpDecorate, {target, decoration}, operands);
}

SpirvId SpirvModule::type(spv::Op op, const Words& operands) {
  for (const KnownType& known : types_) {
    if (known.op == op && known.operands == operands) return known.id;
  }
  const SpirvId id = new_id();
  encode(declarations_, op, {id}, operands);
  types_.push_back({op, operands, id});
  return id;
}

SpirvId SpirvModule::pointer_type(spv::StorageClass storage, SpirvId pointee) {
  return type(spv::OpTypePointer, {storage, pointee});
}

SpirvId SpirvModule::constant(std::uint32_t value) {
  for (const auto& [known, id] : constants_) {
    if (known == value) return id;
  }
  const SpirvId word = word_type();
  const SpirvId id = new_id();
  encode(declarations_, spv::OpConstant, {word, id, value});
  constants_.emplace_back(value, id);
  return id;
}

SpirvId SpirvModule::distinct_type(spv::Op op, const Words& operands) {
  const SpirvId id = new_id();
  encode(declarations_, op, {id}, operands);
  return id;
}

SpirvId SpirvModule::variable(spv::StorageClass storage, SpirvId pointee) {
  const SpirvId pointer = pointer_type(storage, pointee);
  variables_.push_back(new_id());
  encode(declarations_, spv::OpVariable, {pointer, variables_.back(), storage});
  return variables_.back();
}

Words SpirvModule::finish(std::uint32_t version) const {
  Words words{spv::MagicNumber, version, 0, bound_, 0};
  for (const spv::Capability capability : capabilities_) {
    encode(words, spv::OpCapability, {capability});
  }
  for (const Words* section : {&preamble, &annotations, &declarations_, &functions}) {
    words.insert(words.end(), section->begin(), section->end());
  }
  return words;
}

SpirvId SpirvCode::value(spv::Op op, SpirvId type, SpirvOperands operands,
                         std::span<const std::uint32_t> more) {
  const SpirvId id = module_.new_id();
  const std::size_t head = words.size();
  encode(words, op, {type, id}, operands);
  words.insert(words.end(), more.begin(), more.end());
  words[head] += more.size() << spv::WordCountShift;
  return id;
}

}  // namespace litmus::generators::ast
