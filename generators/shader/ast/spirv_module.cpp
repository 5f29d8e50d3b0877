#include "generators/shader/ast/spirv_module.h"

#include <algorithm>

namespace litmus::generators::ast {

void encode(SpirvWords& section, spv::Op op, SpirvOperands operands,
            std::span<const std::uint32_t> more) {
  section.push_back((1 + operands.size() + more.size()) << spv::WordCountShift | op);
  section.insert(section.end(), operands.begin(), operands.end());
  section.insert(section.end(), more.begin(), more.end());
}

SpirvWords encode_string(std::string_view text) {
  SpirvWords words(text.size() / 4 + 1);
  for (std::size_t i = 0; i < text.size(); ++i) {
    words[i / 4] |= std::uint32_t{static_cast<unsigned char>(text[i])} << (8 * (i % 4));
  }
  return words;
}

void SpirvModule::require(spv::Capability capability) {
  if (std::ranges::count(capabilities_, capability) == 0) capabilities_.push_back(capability);
}

void SpirvModule::require_extension(std::string_view name) {
  if (std::ranges::count(extensions_, name) != 0) return;
  extensions_.push_back(name);
  encode(preamble, spv::OpExtension, {}, encode_string(name));
}

void SpirvModule::decorate(SpirvId target, spv::Decoration decoration, SpirvOperands operands) {
  encode(annotations, spv::OpDecorate, {target, decoration}, operands);
}

SpirvId SpirvModule::type(spv::Op op, std::span<const std::uint32_t> operands) {
  for (const KnownType& known : types_) {
    if (known.op == op && std::ranges::equal(known.operands, operands)) return known.id;
  }
  SpirvWords kept(operands.begin(), operands.end());
  const SpirvId id = distinct_type(op, kept);
  types_.push_back({op, std::move(kept), id});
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

SpirvId SpirvModule::distinct_type(spv::Op op, const SpirvWords& operands) {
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

SpirvWords SpirvModule::finish(std::uint32_t version) const {
  SpirvWords words{spv::MagicNumber, version, 0, bound_, 0};
  for (const spv::Capability capability : capabilities_) {
    encode(words, spv::OpCapability, {capability});
  }
  for (const SpirvWords* section : {&preamble, &annotations, &declarations_, &functions}) {
    words.insert(words.end(), section->begin(), section->end());
  }
  return words;
}

SpirvId SpirvCode::value(spv::Op op, SpirvId type, SpirvOperands operands,
                         std::span<const std::uint32_t> more) {
  const SpirvId id = module_.new_id();
  const std::size_t head = words_.size();
  encode(words_, op, {type, id}, operands);
  words_.insert(words_.end(), more.begin(), more.end());
  words_[head] += more.size() << spv::WordCountShift;
  return id;
}

std::pair<SpirvId, SpirvWords> SpirvCode::begin_function(const SpirvWords& parameter_types) {
  const SpirvId nothing = module_.type(spv::OpTypeVoid);
  SpirvWords signature = parameter_types;
  signature.insert(signature.begin(), nothing);
  const SpirvId function =
      value(spv::OpFunction, nothing,
            {spv::FunctionControlMaskNone, module_.type(spv::OpTypeFunction, signature)});
  SpirvWords parameters;
  for (const SpirvId type : parameter_types)
    parameters.push_back(value(spv::OpFunctionParameter, type, {}));
  emit(spv::OpLabel, {module_.new_id()});
  return {function, parameters};
}

void SpirvCode::end_function() {
  emit(spv::OpReturn, {});
  emit(spv::OpFunctionEnd, {});
  module_.functions.insert(module_.functions.end(), words_.begin(), words_.end());
}

}  // namespace litmus::generators::ast
