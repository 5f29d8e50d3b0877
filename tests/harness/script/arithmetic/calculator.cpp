#include "tests/harness/script/arithmetic/calculator.h"

#include <fmt/format.h>

#include <bit>

#include "litmus/half.h"

void litmus::operational::PrintTo(const Scalar& scalar, std::ostream* out) {
  *out << fmt::format("{:#x} (float {}) error {} unwritten {}", scalar.bits,
                      script::value_of(scalar), scalar.error, scalar.unwritten);
}

namespace litmus::script {
namespace {

Scalars calculate_with(const auto& lower, const std::vector<Shape>& results,
                       const std::vector<Operand>& operands, Precision precision) {
  Calculator calculator;
  Computation computation{.results = results, .precision = precision};
  for (const Operand& operand : operands) computation.operands.push_back(calculator.add(operand));
  const std::vector<Register> registers = lower(calculator, computation).value();
  Scalars scalars;
  for (const Register id : registers) scalars.push_back(calculator[id].front());
  return scalars;
}

}  // namespace

Scalar real(double value, float error, ScalarType type) {
  if (type == f64) return {std::bit_cast<std::uint64_t>(value), error};
  if (type == f16) return {to_half(value), error};
  return {std::bit_cast<std::uint32_t>(static_cast<float>(value)), error};
}

double value_of(const Scalar& scalar, ScalarType type) {
  if (type == f64) return std::bit_cast<double>(scalar.bits);
  if (type == f16) return from_half(scalar.bits);
  return std::bit_cast<float>(static_cast<std::uint32_t>(scalar.bits));
}

Scalars exactly(const std::vector<std::uint64_t>& bits) {
  Scalars scalars;
  for (const std::uint64_t each : bits) scalars.push_back({each});
  return scalars;
}

Scalars reals(const std::vector<double>& values) {
  Scalars scalars;
  for (const double value : values) scalars.push_back(real(value));
  return scalars;
}

Scalar call(operational::Function function, const Scalar& a, const Scalar& b) {
  return function.evaluator(function.code, a, b, {});
}

Calculator::Calculator(std::vector<std::uint32_t> active)
    : lanes(std::move(active)), registers(2, Scalars(lanes.size())) {
  add(exactly({lanes.begin(), lanes.end()}));  // the local index
}

Register Calculator::add(const Scalars& by_lane) {
  registers.push_back(by_lane);
  return static_cast<Register>(registers.size() - 1);
}

Numbers Calculator::add(const Operand& operand) {
  Numbers numbers{operand.type, {}, operand.columns};
  for (const Scalar& scalar : operand.scalars) numbers.registers.push_back(constant(scalar));
  return numbers;
}

Register Calculator::constant(Scalar value) { return add(Scalars(lanes.size(), value)); }

Register Calculator::compute(operational::Function function, Register a, Register b, Register c) {
  Scalars results;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    const Scalar &x = (*this)[a][i], &y = (*this)[b][i], &z = (*this)[c][i];
    results.push_back(function.evaluator(function.code, x, y, z));
    results.back().unwritten = std::max({x.unwritten, y.unwritten, z.unwritten});
  }
  return add(results);
}

Register Calculator::select(Register condition, Register if_true, Register if_false) {
  Scalars results;
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    results.push_back((*this)[(*this)[condition][i].bits != 0 ? if_true : if_false][i]);
  }
  return add(results);
}

Register Calculator::collective(operational::Collective collective, Register a, Register b) {
  std::vector<operational::Lane> parts;
  parts.reserve(lanes.size());
  for (std::size_t i = 0; i < lanes.size(); ++i) {
    parts.push_back({lanes[i], (*this)[a][i], (*this)[b][i]});
  }
  collective.evaluator(collective.code, parts);
  Scalars results;
  for (const operational::Lane& part : parts) results.push_back(part.result);
  return add(results);
}

Scalars calculate(spv::Op opcode, const std::vector<Shape>& results,
                  const std::vector<Operand>& operands, Precision precision) {
  const auto lower = [&](Emitter& emitter, const Computation& computation) {
    return lower_arithmetic(emitter, opcode, computation);
  };
  return calculate_with(lower, results, operands, precision);
}

Scalars calculate(GLSLstd450 opcode, const std::vector<Shape>& results,
                  const std::vector<Operand>& operands, Precision precision) {
  const auto lower = [&](Emitter& emitter, const Computation& computation) {
    return lower_extended(emitter, opcode, computation);
  };
  return calculate_with(lower, results, operands, precision);
}

}  // namespace litmus::script
