// Products of vectors and matrices, and GLSL's geometric and matrix functions, by the formulas
// that Vulkan says their precision is inherited from.
#include <bit>
#include <numeric>

#include "harness/script/arithmetic/any_order.h"
#include "harness/script/arithmetic/lowering.h"

namespace litmus::script::arithmetic {
namespace {

using Matrix = std::vector<Registers>;  // by column

Matrix columns_of(const Numbers& numbers) {
  Matrix columns(numbers.columns);
  const std::size_t rows = numbers.registers.size() / numbers.columns;
  for (std::size_t i = 0; i < numbers.registers.size(); ++i) {
    columns[i / rows].push_back(numbers.registers[i]);
  }
  return columns;
}

Matrix transposed(const Matrix& matrix) {
  Matrix rows(matrix.front().size());
  for (const Registers& column : matrix) {
    for (std::size_t row = 0; row < rows.size(); ++row) rows[row].push_back(column[row]);
  }
  return rows;
}

// A sum of squares is not negative, though its error reaches as far down as up.
Interval root_of_squares(const Interval& x) { return square_root(maximum(x, x.constant(0))); }

// (x, if it is negative, otherwise)
Interval by_sign(const Interval& x, const Interval& negative, const Interval& otherwise) {
  if (x.high < 0) return negative;
  if (x.low >= 0) return otherwise;
  return x.value < 0 ? either(negative, otherwise) : either(otherwise, negative);
}

Interval refraction_k(const Interval& eta, const Interval& cosine) {
  const Interval one = eta.constant(1);
  return either(one - eta * eta * (one - cosine * cosine),
                one - eta * eta + eta * cosine * (eta * cosine));
}

Interval refraction_along_normal(const Interval& eta, const Interval& cosine, const Interval& k) {
  return eta * cosine + root_of_squares(k);
}

class Algebra {
 public:
  explicit Algebra(const Instance& instance) : x(instance), format(instance.operand_format()) {}

  Registers times(const Registers& a, const Registers& b) const {
    return x.each(function(spv::Op::OpFMul), a, b);
  }
  Registers minus(const Registers& a, const Registers& b) const {
    return x.each(function(spv::Op::OpFSub), a, b);
  }
  Registers negated(const Registers& a) const { return x.each(function(spv::Op::OpFNegate), a); }
  Registers dot(const Registers& a, const Registers& b) const { return {sum(times(a, b))}; }
  Registers length(const Registers& a) const {
    return x.each(floating<root_of_squares>(format), dot(a, a));
  }

  Registers product(const Matrix& rows, const Matrix& columns) const {
    Registers results;
    for (const Registers& column : columns) {
      for (const Registers& row : rows) results.push_back(dot(row, column).front());
    }
    return results;
  }

  Registers cross(const Registers& a, const Registers& b) const {
    const Registers forward = times({a[1], a[2], a[0]}, {b[2], b[0], b[1]});
    return minus(forward, times({a[2], a[0], a[1]}, {b[1], b[2], b[0]}));
  }

  Registers normalised(const Registers& a) const {
    return times(a, x.each(*float_function(GLSLstd450InverseSqrt, format), dot(a, a)));
  }

  Registers facing(const Registers& normal, const Registers& incident,
                   const Registers& reference) const {
    const Registers cosine = dot(reference, incident);
    return x.each(floating<by_sign>(format), cosine, normal, negated(normal));
  }

  Registers reflected(const Registers& incident, const Registers& normal) const {
    const Registers twice = times(dot(normal, incident), {x.constant(float_bits(2, format))});
    return minus(incident, times(twice, normal));
  }

  Registers refracted(const Registers& incident, const Registers& normal) const {
    const Registers eta = x.each(conversion(x.operand_type(2), x.operand_type()), x.operand(2));
    const Registers cosine = dot(normal, incident);
    const Registers k = x.each(floating<refraction_k>(format), eta, cosine);
    const Registers along = x.each(floating<refraction_along_normal>(format), eta, cosine, k);
    const Registers straight = times(eta, incident);
    const Registers bent = minus(straight, times(along, normal));
    return x.each(floating<by_sign>(format), k, {operational::zero}, bent);
  }

  // The sum over permutations, which rounds at least as much as any expansion by minors.
  Register determinant(const Matrix& matrix) const {
    std::vector<std::size_t> rows(matrix.size());
    std::iota(rows.begin(), rows.end(), 0);
    Registers terms;
    do {
      Registers factors;
      bool is_odd = false;
      for (std::size_t column = 0; column < rows.size(); ++column) {
        factors.push_back(matrix[column][rows[column]]);
        for (std::size_t before = 0; before < column; ++before) {
          is_odd ^= rows[before] > rows[column];
        }
      }
      const Register term = product_of(factors);
      terms.push_back(is_odd ? negated({term}).front() : term);
    } while (std::ranges::next_permutation(rows).found);
    return sum(terms);
  }

  Registers inverse(const Matrix& matrix) const {
    Registers adjugate;
    for (std::size_t column = 0; column < matrix.size(); ++column) {
      for (std::size_t row = 0; row < matrix.size(); ++row) {
        Matrix rest = matrix;
        rest.erase(rest.begin() + row);
        for (Registers& kept : rest) kept.erase(kept.begin() + column);
        const Register minor = determinant(rest);
        adjugate.push_back((row + column) % 2 != 0 ? negated({minor}).front() : minor);
      }
    }
    return x.each(function(spv::Op::OpFDiv), adjugate, {determinant(matrix)});
  }

 private:
  Function function(spv::Op opcode) const { return *float_function(opcode, format); }

  Register sum(const Registers& terms) const {
    const Register in_order = x.fold(function(spv::Op::OpFAdd), terms);
    if (terms.size() <= 2) return in_order;
    const Register addends = summary(include_addends(format), Addends{}, terms, 0);
    return x.emitter.compute(reorder_sum(format), in_order, addends);
  }

  Register product_of(const Registers& terms) const {
    const Register in_order = x.fold(function(spv::Op::OpFMul), terms);
    if (terms.size() <= 2) return in_order;
    const Register factors = summary(include_factors(format), Factors{}, terms, 1);
    return x.emitter.compute(reorder_product(format, terms.size()), in_order, factors);
  }

  Register summary(Function include, auto empty, Registers terms, double identity) const {
    if (terms.size() % 2 != 0) terms.push_back(x.constant(float_bits(identity, format)));
    Register so_far = x.constant(std::bit_cast<std::uint64_t>(empty));
    for (std::size_t i = 0; i < terms.size(); i += 2) {
      so_far = x.emitter.compute(include, so_far, terms[i], terms[i + 1]);
    }
    return so_far;
  }

  const Instance& x;
  Format format;
};

}  // namespace

Computed lower_product(const Instance& instance, spv::Op opcode) {
  using enum spv::Op;
  const Algebra algebra(instance);
  const auto matrix = [&](std::size_t index) {
    return columns_of(instance.computation.operands[index]);
  };
  switch (opcode) {
    case OpDot:
    case OpVectorTimesMatrix: return algebra.product(matrix(0), matrix(1));
    case OpMatrixTimesVector:
    case OpMatrixTimesMatrix: return algebra.product(transposed(matrix(0)), matrix(1));
    case OpOuterProduct: return algebra.product(transposed(matrix(0)), transposed(matrix(1)));
    case OpTranspose: {
      const Matrix rows = transposed(matrix(0));
      return std::accumulate(rows.begin(), rows.end(), Registers{}, concatenated);
    }
    default: return std::nullopt;
  }
}

Computed lower_geometry(const Instance& instance, GLSLstd450 opcode) {
  const Algebra algebra(instance);
  const Numbers& first = instance.computation.operands.front();
  const Registers& a = first.registers;
  switch (opcode) {
    case GLSLstd450Length: return algebra.length(a);
    case GLSLstd450Distance: return algebra.length(algebra.minus(a, instance.operand(1)));
    case GLSLstd450Cross: return algebra.cross(a, instance.operand(1));
    case GLSLstd450Normalize: return algebra.normalised(a);
    case GLSLstd450FaceForward: return algebra.facing(a, instance.operand(1), instance.operand(2));
    case GLSLstd450Reflect: return algebra.reflected(a, instance.operand(1));
    case GLSLstd450Refract: return algebra.refracted(a, instance.operand(1));
    case GLSLstd450Determinant: return Registers{algebra.determinant(columns_of(first))};
    case GLSLstd450MatrixInverse: return algebra.inverse(columns_of(first));
    default: return std::nullopt;
  }
}

}  // namespace litmus::script::arithmetic
