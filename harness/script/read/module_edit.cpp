#include "harness/script/read/module_edit.h"

#include <algorithm>

namespace litmus::script {
namespace {

using Words = ModuleEdit::Words;

constexpr std::size_t bound_word = 3;

Words encoded(spv::Op opcode, std::span<const std::uint32_t> operands) {
  Words words{static_cast<std::uint32_t>(operands.size() + 1) << spv::WordCountShift |
              static_cast<std::uint32_t>(opcode)};
  words.insert(words.end(), operands.begin(), operands.end());
  return words;
}

// A narrow signed literal is extended to its word.
Words literal_words(ScalarType type, std::uint64_t bits) {
  if (type.kind == ScalarType::Kind::signed_integer && type.bits < 32 &&
      bits >> (type.bits - 1) != 0) {
    bits |= ~std::uint64_t{0} << type.bits;
  }
  Words words{static_cast<std::uint32_t>(bits)};
  if (type.bits == 64) words.push_back(bits >> 32);
  return words;
}

}  // namespace

std::optional<std::string> find_bad_specialisation(const SpirvModule& module,
                                                   const EntryPoint& entry) {
  if (entry.workgroup_size && std::ranges::count(*entry.workgroup_size, 0U) != 0) {
    return "with these specialisation constants the workgroup has no invocations";
  }
  for (const Inst& in : module.instructions()) {
    const Constant* length =
        in.opcode() == spv::Op::OpTypeArray ? module.constant(in.id(2)) : nullptr;
    if (length == nullptr) continue;
    const ScalarType type = length->type->scalar;
    const std::uint64_t bits = length->scalars[0].bits;
    if (type.kind == ScalarType::Kind::signed_integer && bits >> (type.bits - 1) != 0) {
      return "with these specialisation constants an array has a negative length";
    }
  }
  return std::nullopt;
}

bool is_scalar_spec_constant(const Inst& in) {
  return in.opcode() == spv::Op::OpSpecConstant || in.opcode() == spv::Op::OpSpecConstantTrue ||
         in.opcode() == spv::Op::OpSpecConstantFalse;
}

void ModuleEdit::replace(const Inst& in, spv::Op opcode, const Words& operands) {
  replaced_[module_.index_of(in)] = encoded(opcode, operands);
}

void ModuleEdit::insert_before(const Inst& in, spv::Op opcode, const Words& operands) {
  inserted_[module_.index_of(in)].push_back(encoded(opcode, operands));
}

std::uint32_t ModuleEdit::define_before(const Inst& in, spv::Op opcode, Id type,
                                        const Words& operands) {
  const std::uint32_t id = shader_.spirv[bound_word] + new_ids_++;
  Words all{word_of(type), id};
  all.insert(all.end(), operands.begin(), operands.end());
  insert_before(in, opcode, all);
  return id;
}

std::uint32_t ModuleEdit::constant_before(const Inst& in, const Type& scalar, std::uint64_t bits) {
  if (scalar.scalar.kind != ScalarType::Kind::boolean) {
    return define_before(in, spv::Op::OpConstant, scalar.id, literal_words(scalar.scalar, bits));
  }
  return define_before(in, bits != 0 ? spv::Op::OpConstantTrue : spv::Op::OpConstantFalse,
                       scalar.id, {});
}

void ModuleEdit::set_default(const Inst& constant, std::uint64_t bits) {
  const auto spec_id_of = [&](const Inst& in) {
    return module_.annotations().find(in.result(), spv::Decoration::SpecId);
  };
  const auto spec_id = spec_id_of(constant);
  for (const Inst& in : module_.instructions()) {
    if (!is_scalar_spec_constant(in)) continue;
    if (&in != &constant && (!spec_id || spec_id_of(in) != spec_id)) continue;
    Words operands{in.word(0), in.word(1)};
    spv::Op opcode = bits != 0 ? spv::Op::OpSpecConstantTrue : spv::Op::OpSpecConstantFalse;
    if (in.opcode() == spv::Op::OpSpecConstant) {
      opcode = in.opcode();
      const Words literal = literal_words(module_.type(in.result_type()).scalar, bits);
      operands.insert(operands.end(), literal.begin(), literal.end());
    }
    replace(in, opcode, operands);
  }
}

const Inst* ModuleEdit::spec_constant(std::uint32_t spec_id) const {
  for (const Inst& in : module_.instructions()) {
    if (is_scalar_spec_constant(in) &&
        module_.annotations().find(in.result(), spv::Decoration::SpecId) == spec_id) {
      return &in;
    }
  }
  return nullptr;
}

void ModuleEdit::apply() {
  Words words(shader_.spirv.begin(), shader_.spirv.begin() + compiler::spirv::header_words);
  words[bound_word] += new_ids_;
  std::vector<std::uint32_t> lines;
  for (const Inst& in : module_.instructions()) {
    const std::size_t index = module_.index_of(in);
    const auto emit = [&](const Words& instruction) {
      words.insert(words.end(), instruction.begin(), instruction.end());
      if (!instruction.empty() && index < shader_.lines.size())
        lines.push_back(shader_.lines[index]);
    };
    if (const auto found = inserted_.find(index); found != inserted_.end()) {
      for (const Words& each : found->second) emit(each);
    }
    const auto found = replaced_.find(index);
    emit(found != replaced_.end() ? found->second : encoded(in.opcode(), in.from(0)));
  }
  if (!shader_.id_names.empty()) shader_.id_names.resize(words[bound_word]);
  shader_.spirv = std::move(words);
  shader_.lines = std::move(lines);
}

}  // namespace litmus::script
