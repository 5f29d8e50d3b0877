// Subgroup votes, reductions and scans.
#include <bit>

#include "harness/script/arithmetic/any_order.h"
#include "harness/script/arithmetic/lowering.h"

namespace litmus::script::arithmetic {
namespace {

using operational::Lane;

// A collective's code.
struct Reduction {
  std::uint32_t opcode : 12;
  std::uint32_t width : 8;  // or a float's format
  std::uint32_t operation : 2;
  std::uint32_t cluster : 10;
};

struct Monoid {
  Function combine;
  std::uint64_t identity;
};

std::optional<Monoid> monoid_of(spv::Op opcode, unsigned width) {
  using enum spv::Op;
  const auto of_integers = [&](auto plain, std::uint64_t identity) {
    return Monoid{*integer_function(plain, width), identity};
  };
  const auto of_floats = [&](auto plain, double identity) {
    return Monoid{*float_function(plain, Format(width)), float_bits(identity, Format(width))};
  };
  switch (opcode) {
    case OpGroupNonUniformIAdd: return of_integers(OpIAdd, 0);
    case OpGroupNonUniformIMul: return of_integers(OpIMul, 1);
    case OpGroupNonUniformUMin: return of_integers(GLSLstd450UMin, low_bits(width));
    case OpGroupNonUniformUMax: return of_integers(GLSLstd450UMax, 0);
    case OpGroupNonUniformSMin: return of_integers(GLSLstd450SMin, low_bits(width - 1));
    case OpGroupNonUniformSMax: return of_integers(GLSLstd450SMax, low_bits(width - 1) + 1);
    case OpGroupNonUniformBitwiseAnd: return of_integers(OpBitwiseAnd, low_bits(width));
    case OpGroupNonUniformBitwiseOr: return of_integers(OpBitwiseOr, 0);
    case OpGroupNonUniformBitwiseXor: return of_integers(OpBitwiseXor, 0);
    case OpGroupNonUniformLogicalAnd: return of_integers(OpLogicalAnd, 1);
    case OpGroupNonUniformLogicalOr: return of_integers(OpLogicalOr, 0);
    case OpGroupNonUniformLogicalXor: return of_integers(OpLogicalNotEqual, 0);
    case OpGroupNonUniformFAdd: return of_floats(OpFAdd, 0);
    case OpGroupNonUniformFMul: return of_floats(OpFMul, 1);
    case OpGroupNonUniformFMin: return of_floats(GLSLstd450NMin, HUGE_VAL);
    case OpGroupNonUniformFMax: return of_floats(GLSLstd450NMax, -HUGE_VAL);
    default: return std::nullopt;
  }
}

// The values of some lanes, combined in an order that the device chooses.
class Total {
 public:
  Total(spv::Op its_opcode, unsigned width)
      : opcode(its_opcode),
        format(Format(width)),
        monoid(*monoid_of(opcode, width)),
        in_order{monoid.identity},
        of_written(in_order) {}

  void include(const Scalar& value) {
    if (unwritten == 0) unwritten = value.unwritten;
    ++count;
    in_order = combined(in_order, value);
    of_written = unwritten == 0
                     ? in_order
                     : combined(of_written, value.unwritten != 0 ? Scalar{0, any_value} : value);
    if (opcode == spv::Op::OpGroupNonUniformFAdd) addends.include(Interval::of(value, format));
    if (opcode == spv::Op::OpGroupNonUniformFMul) factors.include(Interval::of(value, format));
  }

  Scalar result() const {
    Scalar total = in_order;
    if (opcode == spv::Op::OpGroupNonUniformFAdd) {
      total = addends.reordered(Interval::of(total, format)).scalar();
    } else if (opcode == spv::Op::OpGroupNonUniformFMul) {
      total = factors.reordered(Interval::of(total, format), count).scalar();
    }
    total.unwritten = of_written.error == 0 ? 0 : unwritten;
    return total;
  }

 private:
  Scalar combined(const Scalar& a, const Scalar& b) const {
    return monoid.combine.evaluator(monoid.combine.code, a, b, {});
  }

  spv::Op opcode;
  Format format;
  Monoid monoid;
  Scalar in_order;
  Scalar of_written;  // exact if the values never written cannot change the total
  std::uint32_t unwritten = 0;
  unsigned count = 0;
  Addends addends;
  Factors factors;
};

void reduce(std::uint32_t code, std::span<Lane> lanes) {
  const auto reduction = std::bit_cast<Reduction>(code);
  const auto operation = static_cast<spv::GroupOperation>(reduction.operation);
  const bool is_exclusive = operation == spv::GroupOperation::ExclusiveScan;
  const bool is_inclusive = operation == spv::GroupOperation::InclusiveScan;
  for (auto first = lanes.begin(); first != lanes.end();) {
    Total total(static_cast<spv::Op>(reduction.opcode), reduction.width);
    auto lane = first;
    for (; lane != lanes.end() && (lane->id ^ first->id) < reduction.cluster; ++lane) {
      if (is_exclusive) lane->result = total.result();
      total.include(lane->first);
      if (is_inclusive) lane->result = total.result();
    }
    if (!is_exclusive && !is_inclusive) {
      std::for_each(first, lane, [result = total.result()](Lane& each) { each.result = result; });
    }
    first = lane;
  }
}

Registers reduce_each(const Instance& x, const Registers& values, spv::Op opcode, unsigned width,
                      spv::GroupOperation operation, std::uint32_t cluster) {
  const Reduction reduction{static_cast<std::uint32_t>(opcode), width,
                            static_cast<std::uint32_t>(operation), cluster};
  Registers results = values;
  for (Register& value : results) {
    value = x.emitter.collective({reduce, std::bit_cast<std::uint32_t>(reduction)}, value);
  }
  return results;
}

// The code is a float's format, or 0 for a type that is compared bit by bit.
void equals_first(std::uint32_t code, std::span<Lane> lanes) {
  const Function equal = code != 0 ? *float_function(spv::Op::OpFOrdEqual, Format(code))
                                   : *integer_function(spv::Op::OpIEqual, 64);
  const Scalar& first = lanes.front().first;
  for (Lane& lane : lanes) {
    lane.result = equal.evaluator(equal.code, first, lane.first, {});
    lane.result.unwritten = first.unwritten != 0 ? first.unwritten : lane.first.unwritten;
  }
  // Whatever it is, it equals itself, unless it may be a NaN.
  if (code == 0 || Interval::of(first, Format(code)).is_known()) lanes.front().result = {1};
}

Register all_components_equal_first(const Instance& x) {
  const auto code = is_float(x.operand_type()) ? static_cast<unsigned>(x.operand_format()) : 0;
  Registers equal = x.operand(0);
  for (Register& value : equal) value = x.emitter.collective({equals_first, code}, value);
  return x.fold(*integer_function(spv::Op::OpLogicalAnd, 1), equal);
}

}  // namespace

Computed lower_reduction(const Instance& instance, spv::Op opcode, std::uint32_t subgroup_size) {
  using enum spv::Op;
  using spv::GroupOperation::ClusteredReduce, spv::GroupOperation::Reduce;
  const auto vote = [&](spv::Op as, const Registers& votes) {
    return reduce_each(instance, votes, as, 1, Reduce, subgroup_size);
  };
  switch (opcode) {
    case OpGroupNonUniformAll:
    case OpSubgroupAllKHR: return vote(OpGroupNonUniformLogicalAnd, instance.operand(0));
    case OpGroupNonUniformAny:
    case OpSubgroupAnyKHR: return vote(OpGroupNonUniformLogicalOr, instance.operand(0));
    case OpGroupNonUniformAllEqual:
    case OpSubgroupAllEqualKHR:
      return vote(OpGroupNonUniformLogicalAnd, {all_components_equal_first(instance)});
    default: break;
  }

  const std::vector<std::uint32_t>& literals = instance.computation.literals;
  if (!monoid_of(opcode, 32) || literals.at(0) > static_cast<std::uint32_t>(ClusteredReduce)) {
    return std::nullopt;
  }
  const auto operation = static_cast<spv::GroupOperation>(literals[0]);
  const std::uint32_t cluster = operation == ClusteredReduce ? literals.at(1) : subgroup_size;
  if (cluster > subgroup_size || !std::has_single_bit(cluster)) {
    return Registers(instance.operand(0).size(), instance.emitter.constant({0, any_value}));
  }
  const ScalarType type = instance.operand_type();
  const auto width = is_float(type) ? static_cast<unsigned>(instance.operand_format()) : type.bits;
  return reduce_each(instance, instance.operand(0), opcode, width, operation, cluster);
}

}  // namespace litmus::script::arithmetic
