// Instructions that only rearrange words.
#include <algorithm>

#include "compiler/limits.h"
#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {
namespace {

Part find_part(const Type& type, std::span<const Word> indices) {
  Part found{&type};
  for (const Word index : indices) {
    const Part inner = part_of(*found.type, index);
    found = {inner.type, found.word + inner.word};
  }
  return found;
}

Operands words_of(const Operands& words, const Part& part) {
  const auto first = words.begin() + part.word;
  return {first, first + part.type->words};
}

Operands concatenate(const Context& context, std::span<const Word> ids) {
  Operands words;
  for (const Word id : ids) {
    const Operands& part = context.value(Id{id}).words;
    words.insert(words.end(), part.begin(), part.end());
    max_value_words.check(words.size());
  }
  return words;
}

const Value& vector_operand(const Context& context, Id id) {
  const Value& vector = context.value(id);
  if (vector.type->kind != Type::Kind::vector) invalid("expected a vector");
  return vector;
}

Operands insert_part(const Context& context, const Inst& in) {
  const Value& composite = context.value(in.id(3));
  const Part part = find_part(*composite.type, in.from(4));
  const Operands& object = context.words(in.id(2), part.type->words);
  Operands words = composite.words;
  std::copy(object.begin(), object.end(), words.begin() + part.word);
  return words;
}

Operands shuffle_vectors(const Context& context, const Inst& in) {
  constexpr Word undefined_component = ~Word{0};
  const Value& first = vector_operand(context, in.id(2));
  const Value& second = vector_operand(context, in.id(3));
  Operands words;
  for (Word index : in.from(4)) {
    if (index == undefined_component) index = 0;
    const bool in_first = index < first.type->length;
    const Value& source = in_first ? first : second;
    const Part part = part_of(*source.type, in_first ? index : index - first.type->length);
    for (const Operand word : words_of(source.words, part)) words.push_back(word);
  }
  return words;
}

Operands insert_dynamic(Context& context, const Inst& in) {
  const Value& vector = vector_operand(context, in.id(2));
  const Operands& component = context.words(in.id(3), vector.type->element->words);
  Operands words = vector.words;
  for (Word i = 0; i < words.size(); ++i) {
    const Operand hit = context.emit(Op::equal, context.index(in.id(4)), i / component.size());
    words[i] = context.emit(Op::select, hit, component[i % component.size()], words[i]);
  }
  return words;
}

Operands select_words(Context& context, const Inst& in) {
  const Operands& conditions = context.value(in.id(2)).words;
  const Operands& taken = context.value(in.id(3)).words;
  if (conditions.empty()) invalid("expected a condition");
  Operands words = context.words(in.id(4), taken.size());
  for (std::size_t i = 0; i < words.size(); ++i) {
    const Operand condition = conditions[i * conditions.size() / words.size()];
    words[i] = context.emit(Op::select, condition, taken[i], words[i]);
  }
  return words;
}

Operand reduce_booleans(Context& context, const Inst& in) {
  const bool all = in.opcode() == spv::Op::OpAll;
  Operand result = all;
  for (const Operand word : context.value(in.id(2)).words) {
    result = context.emit(all ? Op::bit_and : Op::bit_or, result, word);
  }
  return result;
}

std::optional<Operands> rearrange(Context& context, const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpCompositeConstruct: return concatenate(context, in.from(2));
    case spv::Op::OpCompositeExtract: {
      const Value& composite = context.value(in.id(2));
      return words_of(composite.words, find_part(*composite.type, in.from(3)));
    }
    case spv::Op::OpCompositeInsert: return insert_part(context, in);
    case spv::Op::OpVectorShuffle: return shuffle_vectors(context, in);
    case spv::Op::OpVectorExtractDynamic: {
      const Value& vector = vector_operand(context, in.id(2));
      return select_part(context, vector.words, vector.type->length, context.index(in.id(3)));
    }
    case spv::Op::OpVectorInsertDynamic: return insert_dynamic(context, in);
    case spv::Op::OpSelect: return select_words(context, in);
    case spv::Op::OpAll:
    case spv::Op::OpAny: return Operands{reduce_booleans(context, in)};
    default: return std::nullopt;
  }
}

}  // namespace

Operands select_part(Context& context, const Operands& words, std::size_t count, Operand index) {
  const std::size_t size = words.size() / count;
  Operands chosen(words.begin(), words.begin() + size);
  for (Word part = 1; part < count; ++part) {
    const Operand hit = context.emit(Op::equal, index, part);
    for (std::size_t i = 0; i < size; ++i) {
      chosen[i] = context.emit(Op::select, hit, words[part * size + i], chosen[i]);
    }
  }
  return chosen;
}

bool translate_composite(Context& context, const Inst& in) {
  std::optional<Operands> words = rearrange(context, in);
  if (words && in.opcode() == spv::Op::OpSelect) {
    context.define(in, std::move(*words), {in.id(3), in.id(4)});
  } else if (words) {
    context.define(in, std::move(*words));
  }
  return words.has_value();
}

}  // namespace litmus::compiler::spirv
