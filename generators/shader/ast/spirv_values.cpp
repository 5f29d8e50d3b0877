#include "generators/shader/ast/spirv_values.h"

namespace litmus::generators::ast {

SpirvId spirv_type(SpirvModule& module, ValueType type) {
  switch (type) {
    case ValueType::u32: return module.word_type();
    case ValueType::u64:
      module.require(spv::CapabilityInt64);
      return module.type(spv::OpTypeInt, {64, 0});
    case ValueType::f32: return module.type(spv::OpTypeFloat, {32});
    case ValueType::f64:
      module.require(spv::CapabilityFloat64);
      return module.type(spv::OpTypeFloat, {64});
    case ValueType::uvec3: return module.vector_type(3);
    case ValueType::struct1:
    case ValueType::struct2:
    case ValueType::struct3: break;
  }
  return module.type(spv::OpTypeStruct, SpirvWords(properties_of(type).words, module.word_type()));
}

SpirvId spirv_image_type(SpirvModule& module, ValueType type) {
  spv::ImageFormat format = type == ValueType::f32 ? spv::ImageFormatR32f : spv::ImageFormatR32ui;
  if (type == ValueType::u64) {
    format = spv::ImageFormatR64ui;
    module.require(spv::CapabilityInt64ImageEXT);
    module.require_extension("SPV_EXT_shader_image_int64");
  }
  constexpr std::uint32_t without_sampler = 2;
  return module.type(spv::OpTypeImage,
                     {spirv_type(module, type), spv::Dim2D, 0, 0, 0, without_sampler, format});
}

void require_atomic(SpirvModule& module, ValueType type, spv::Op op) {
  const bool is_wide = type == ValueType::f64;
  if (type == ValueType::u64) {
    module.require(spv::CapabilityInt64Atomics);
  } else if (op == spv::OpAtomicFAddEXT) {
    module.require(is_wide ? spv::CapabilityAtomicFloat64AddEXT
                           : spv::CapabilityAtomicFloat32AddEXT);
    module.require_extension("SPV_EXT_shader_atomic_float_add");
  } else if (op == spv::OpAtomicFMinEXT || op == spv::OpAtomicFMaxEXT) {
    module.require(is_wide ? spv::CapabilityAtomicFloat64MinMaxEXT
                           : spv::CapabilityAtomicFloat32MinMaxEXT);
    module.require_extension("SPV_EXT_shader_atomic_float_min_max");
  }
}

SpirvId pack_words(SpirvModule& module, SpirvCode& code, ValueType type, SpirvId id, SpirvId first,
                   SpirvId later) {
  const TypeProperties& properties = properties_of(type);
  const SpirvWords rest(properties.words - 1, later);
  if (properties.is_composite) return code.value(spv::OpCompositeConstruct, id, {first}, rest);
  const SpirvId bits =
      rest.empty() ? first
                   : code.value(spv::OpCompositeConstruct, module.vector_type(2), {first}, rest);
  return code.value(spv::OpBitcast, id, {bits});
}

SpirvWords unpack_words(SpirvModule& module, SpirvCode& code, ValueType type, SpirvId value) {
  if (type == ValueType::u32) return {value};
  if (type == ValueType::f32) return {code.value(spv::OpBitcast, module.word_type(), {value})};
  const TypeProperties& properties = properties_of(type);
  if (!properties.is_composite) value = code.value(spv::OpBitcast, module.vector_type(2), {value});
  SpirvWords words;
  for (std::uint32_t word = 0; word < properties.words; ++word) {
    words.push_back(code.value(spv::OpCompositeExtract, module.word_type(), {value, word}));
  }
  return words;
}

}  // namespace litmus::generators::ast
