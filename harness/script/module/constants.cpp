#include "harness/script/module/constants.h"

#include <algorithm>

#include "harness/script/arithmetic/arithmetic.h"

namespace litmus::script {
namespace {

using operational::Scalar;
using Scalars = std::vector<Scalar>;
constexpr Scalar undefined_scalar{0, operational::any_value};

std::uint64_t truncated(std::uint64_t bits, unsigned width) {
  return bits << (64 - width) >> (64 - width);
}

// Runs each step at once.
class Folder final : public Emitter {
 public:
  Register constant(Scalar value) override {
    values_.push_back(value);
    return Register(values_.size() - 1);
  }
  Register compute(operational::Function function, Register a, Register b, Register c) override {
    return constant(function.evaluator(function.code, value(a), value(b), value(c)));
  }
  Register select(Register condition, Register if_true, Register if_false) override {
    return value(condition).bits != 0 ? if_true : if_false;
  }
  Register collective(operational::Collective, Register, Register) override {
    return constant(undefined_scalar);
  }
  Scalar value(Register at) const { return values_[index(at)]; }

 private:
  Scalars values_ = Scalars(operational::reserved_registers);
};

std::optional<Scalars> componentwise_constant(spv::Op opcode, const Type& type,
                                              const std::vector<const Constant*>& operands) {
  Folder folder;
  Computation computation{{{type.scalar, static_cast<std::uint32_t>(type.scalars)}}};
  for (const Constant* operand : operands) {
    if (operand->type->kind > Type::Kind::vector || operand->scalars.size() != type.scalars) {
      return std::nullopt;
    }
    Numbers& numbers = computation.operands.emplace_back(Numbers{operand->type->scalar});
    for (const Scalar& each : operand->scalars) numbers.registers.push_back(folder.constant(each));
  }
  const Computed computed = lower_arithmetic(folder, opcode, computation);
  if (!computed) return std::nullopt;
  Scalars result;
  for (const Register each : *computed) result.push_back(folder.value(each));
  return result;
}

// The validator checks little of an OpSpecConstantOp, so no size is taken on trust.
std::optional<Scalars> constant_operation(const Inst& in, const Type& type,
                                          const std::vector<const Constant*>& operands) {
  const auto opcode = static_cast<spv::Op>(in.word(2));
  const std::span<const std::uint32_t> literals = in.from(3 + operands.size());
  Scalars result;
  switch (opcode) {
    case spv::Op::OpCompositeExtract: {
      const Type::Member part = nested_part(*operands[0]->type, literals);
      const auto first = operands[0]->scalars.begin() + part.first_scalar;
      return Scalars(first, first + part.type->scalars);
    }
    case spv::Op::OpCompositeInsert: {
      const Type::Member part = nested_part(*operands[1]->type, literals);
      if (part.type->scalars != operands[0]->scalars.size()) return std::nullopt;
      result = operands[1]->scalars;
      std::ranges::copy(operands[0]->scalars, result.begin() + part.first_scalar);
      return result;
    }
    case spv::Op::OpVectorShuffle: {
      Scalars both = operands[0]->scalars;
      both.insert(both.end(), operands[1]->scalars.begin(), operands[1]->scalars.end());
      for (const std::uint32_t at : literals) {
        result.push_back(at < both.size() ? both[at] : undefined_scalar);
      }
      return result;
    }
    case spv::Op::OpSelect: {
      const Scalars& conditions = operands[0]->scalars;
      for (std::size_t i = 0; i < type.scalars && !conditions.empty(); ++i) {
        const Scalars& chosen =
            operands[conditions[i % conditions.size()].bits != 0 ? 1 : 2]->scalars;
        if (i < chosen.size()) result.push_back(chosen[i]);
      }
      return result;
    }
    default: return componentwise_constant(opcode, type, operands);
  }
}

std::optional<Scalars> scalars_of_constant(const SpirvModule& module, const Inst& in) {
  const Type& type = module.type(in.result_type());
  std::vector<const Constant*> operands;
  for (const Id id : module.ids_used_by(in)) {
    if (operands.emplace_back(module.constant(id)) == nullptr) return std::nullopt;
  }
  switch (in.opcode()) {
    case spv::Op::OpUndef: return Scalars(type.scalars, undefined_scalar);
    case spv::Op::OpConstantNull:
    case spv::Op::OpConstantFalse:
    case spv::Op::OpSpecConstantFalse: return Scalars(type.scalars);
    case spv::Op::OpConstantTrue:
    case spv::Op::OpSpecConstantTrue: return Scalars{{1}};
    case spv::Op::OpConstant:
    case spv::Op::OpSpecConstant: {
      const std::uint64_t high = in.size() > 3 ? in.word(3) : 0;
      return Scalars{{truncated(high << 32 | in.word(2), type.scalar.bits)}};
    }
    case spv::Op::OpConstantComposite:
    case spv::Op::OpSpecConstantComposite: {
      Scalars all;
      for (const Constant* part : operands) {
        all.insert(all.end(), part->scalars.begin(), part->scalars.end());
        if (all.size() > type.scalars) break;
      }
      return all;
    }
    case spv::Op::OpSpecConstantOp: return constant_operation(in, type, operands);
    default: return std::nullopt;
  }
}

}  // namespace

bool declares_constant(spv::Op opcode) {
  return opcode == spv::Op::OpUndef ||
         (opcode >= spv::Op::OpConstantTrue && opcode <= spv::Op::OpSpecConstantOp);
}

std::optional<Constant> evaluate_constant(const SpirvModule& module, const Inst& in) {
  const Type& type = module.type(in.result_type());
  std::optional<Scalars> scalars = scalars_of_constant(module, in);
  if (!scalars || scalars->size() != type.scalars) return std::nullopt;
  return Constant{&type, std::move(*scalars)};
}

Type::Member nested_part(const Type& composite, std::span<const std::uint32_t> indices) {
  Type::Member whole{&composite};
  for (const std::uint32_t index : indices) {
    if (whole.type->has_elements() && index >= whole.type->length) {
      compiler::spirv::invalid("expected the index of an element");
    }
    const Type::Member part = whole.type->part(index);
    whole = {part.type, whole.offset + part.offset, whole.first_scalar + part.first_scalar};
  }
  return whole;
}

}  // namespace litmus::script
