// The subgroup intrinsics and derivatives that any driver may have. Most are SPIR-V's, renamed.
#include "harness/nir/arithmetic/lanes.h"

#include <algorithm>
#include <charconv>

namespace litmus::nir {
namespace arithmetic {
namespace {

using Opcodes = std::unordered_map<std::string_view, spv::Op>;
using spv::GroupOperation;

std::uint32_t literal(GroupOperation operation) { return static_cast<std::uint32_t>(operation); }

// A ballot of any shape as SPIR-V's four words.
Vector ballot_words(const Lanes& x) {
  const Vector& given = x.source(0);
  Registers words = regroup(x.emitter, given.components, given.bits, 32);
  words.resize(4, operational::zero);
  return {32, words};
}

script::Computed lower_ballots(const Lanes& x, std::string_view name) {
  using enum spv::Op;
  const auto count = [&](GroupOperation operation) {
    return x.as(OpGroupNonUniformBallotBitCount, {ballot_words(x)}, {literal(operation)});
  };
  const auto find_active = [&](spv::Op opcode) {
    return x.as(opcode, {{32, x.as(OpGroupNonUniformBallot, {{1, {x.number(1)}}})}});
  };
  if (name == "ballot" || name == "ballot_relaxed") {
    const Definition& result = *x.instruction.result;
    const Registers words = x.as(OpGroupNonUniformBallot, {x.source(0)});
    Registers pieces = regroup(x.emitter, words, 32, result.bits);
    pieces.resize(result.components, operational::zero);
    return pieces;
  }
  if (name == "inverse_ballot" || name == "ballot_bitfield_extract") {
    const Register lane = name == "inverse_ballot" ? x.lane : x.scalar(1);
    return x.as(OpGroupNonUniformBallotBitExtract, {ballot_words(x), {32, {lane}}});
  }
  if (name == "ballot_bit_count_reduce") return count(GroupOperation::Reduce);
  if (name == "ballot_bit_count_inclusive") return count(GroupOperation::InclusiveScan);
  if (name == "ballot_bit_count_exclusive") return count(GroupOperation::ExclusiveScan);
  if (name == "ballot_find_lsb") return x.as(OpGroupNonUniformBallotFindLSB, {ballot_words(x)});
  if (name == "ballot_find_msb") return x.as(OpGroupNonUniformBallotFindMSB, {ballot_words(x)});
  if (name == "first_invocation") return find_active(OpGroupNonUniformBallotFindLSB);
  if (name == "last_invocation") return find_active(OpGroupNonUniformBallotFindMSB);
  return std::nullopt;
}

// A derivative that is not called fine may be taken once for the whole quad, as this one is.
script::Computed lower_derivative(const Lanes& x, std::string_view name) {
  if (!name.starts_with("ddx") && !name.starts_with("ddy")) return std::nullopt;
  const std::string_view grain = name.substr(3);
  if (!grain.empty() && grain != "_fine" && grain != "_coarse") return std::nullopt;
  const std::uint32_t step = name[2] == 'x' ? 1 : 2;
  const Register first = x("iand", x.lane, x.number(~(grain == "_fine" ? step : 3U)));
  const Registers near = x.shuffled(first);
  Registers far = x.shuffled(x("ior", first, x.number(step)));
  const unsigned bits = x.source(0).bits;
  for (std::size_t i = 0; i < far.size(); ++i) {
    far[i] = apply(x.emitter, "fsub", {bits, bits}, far[i], near[i]);
  }
  return far;
}

script::Computed lower_common(const Lanes& x, std::string_view name) {
  using enum spv::Op;
  static const Opcodes of_one{{"read_first_invocation", OpGroupNonUniformBroadcastFirst},
                              {"vote_any", OpGroupNonUniformAny},
                              {"vote_all", OpGroupNonUniformAll},
                              {"vote_ieq", OpGroupNonUniformAllEqual},
                              {"vote_feq", OpGroupNonUniformAllEqual}};
  static const Opcodes of_two{{"read_invocation", OpGroupNonUniformBroadcast},
                              {"shuffle", OpGroupNonUniformShuffle},
                              {"shuffle_xor", OpGroupNonUniformShuffleXor},
                              {"shuffle_up", OpGroupNonUniformShuffleUp},
                              {"shuffle_down", OpGroupNonUniformShuffleDown},
                              {"shuffle_xor_uniform_ir3", OpGroupNonUniformShuffleXor},
                              {"shuffle_up_uniform_ir3", OpGroupNonUniformShuffleUp},
                              {"shuffle_down_uniform_ir3", OpGroupNonUniformShuffleDown},
                              {"quad_broadcast", OpGroupNonUniformQuadBroadcast}};
  if (const auto found = of_one.find(name); found != of_one.end()) {
    return x.as(found->second, {x.source(0)}, {}, name == "vote_feq");
  }
  if (const auto found = of_two.find(name); found != of_two.end()) {
    return x.as(found->second, {x.source(0), x.source(1)});
  }
  const auto swap = [&](unsigned flip) { return x.shuffled(x("ixor", x.lane, x.number(flip))); };
  const auto vote_in_quad = [&](spv::Op opcode) {
    return x.as(opcode, {x.source(0)}, {literal(GroupOperation::ClusteredReduce), 4});
  };
  const auto cluster = [&] {
    const auto given = static_cast<std::uint32_t>(x.numbers("cluster_size", 1)[0]);
    return given == 0 ? x.size : std::min(given, x.size);
  };
  if (name == "elect" || name == "elect_any_ir3") return x.as(OpGroupNonUniformElect, {});
  if (name == "as_uniform") return x.source(0).components;
  if (name == "quad_swap_horizontal") return swap(1);
  if (name == "quad_swap_vertical") return swap(2);
  if (name == "quad_swap_diagonal") return swap(3);
  if (name == "quad_vote_any") return vote_in_quad(OpGroupNonUniformLogicalOr);
  if (name == "quad_vote_all") return vote_in_quad(OpGroupNonUniformLogicalAnd);
  if (name == "rotate") {
    return x.as(OpGroupNonUniformRotateKHR, {x.source(0), x.source(1)}, {cluster()});
  }
  if (name == "reduce") return x.reduced(x.source(0), GroupOperation::ClusteredReduce, cluster());
  if (name == "inclusive_scan") return x.reduced(x.source(0), GroupOperation::InclusiveScan);
  if (name == "exclusive_scan") return x.reduced(x.source(0), GroupOperation::ExclusiveScan);
  return std::nullopt;
}

}  // namespace

const Vector& Lanes::source(std::size_t index) const {
  if (index >= sources.size() || sources[index].components.empty()) {
    throw Unknown("a source is missing", instruction.line);
  }
  return sources[index];
}

std::string_view Lanes::attribute(std::string_view name) const {
  const auto found = std::ranges::find(instruction.attributes, name, &Attribute::name);
  if (found == instruction.attributes.end()) {
    throw Unknown(std::string(name) + " is missing", instruction.line);
  }
  return found->value;
}

std::vector<int> Lanes::numbers(std::string_view name, std::size_t count) const {
  const std::string_view text = attribute(name);
  std::vector<int> found;
  for (const char* at = text.begin(); at != text.end();) {
    int number = 0;
    const auto [end, error] = std::from_chars(at, text.end(), number);
    if (error == std::errc{}) found.push_back(number);
    at = std::max(end, at + 1);
  }
  if (found.size() != count) throw Unknown("an unknown " + std::string(name), instruction.line);
  return found;
}

Registers Lanes::as(spv::Op opcode, const std::vector<Vector>& operands,
                    std::vector<std::uint32_t> literals, bool of_floats) const {
  using Kind = script::ScalarType::Kind;
  script::Computation computation{.results = {{}}, .literals = std::move(literals)};
  for (const auto& [bits, components] : operands) {
    if (of_floats && bits < 16) throw Unknown("a float of this width", instruction.line);
    computation.operands.push_back(
        {{of_floats ? Kind::floating : Kind::unsigned_integer, bits}, components});
  }
  return script::lower_subgroup(emitter, opcode, computation, size).value();
}

Registers Lanes::shuffled(Register from) const {
  return as(spv::Op::OpGroupNonUniformShuffle, {source(0), {32, {from}}});
}

Registers Lanes::reduced(const Vector& values, GroupOperation operation,
                         std::uint32_t cluster) const {
  using enum spv::Op;
  static const Opcodes opcodes{
      {"iadd", OpGroupNonUniformIAdd},       {"imul", OpGroupNonUniformIMul},
      {"umin", OpGroupNonUniformUMin},       {"umax", OpGroupNonUniformUMax},
      {"imin", OpGroupNonUniformSMin},       {"imax", OpGroupNonUniformSMax},
      {"iand", OpGroupNonUniformBitwiseAnd}, {"ior", OpGroupNonUniformBitwiseOr},
      {"ixor", OpGroupNonUniformBitwiseXor}, {"fadd", OpGroupNonUniformFAdd},
      {"fmul", OpGroupNonUniformFMul},       {"fmin", OpGroupNonUniformFMin},
      {"fmax", OpGroupNonUniformFMax}};
  const auto found = opcodes.find(attribute("reduction_op"));
  if (found == opcodes.end()) throw Unknown("an unknown reduction_op", instruction.line);
  return as(found->second, {values}, {literal(operation), cluster}, found->first.starts_with('f'));
}

}  // namespace arithmetic

script::Computed lower_across_lanes(script::Emitter& emitter, const Instruction& instruction,
                                    std::span<const Vector> sources, operational::Register lane,
                                    std::uint32_t subgroup_size) {
  using namespace arithmetic;
  if (!instruction.result) return std::nullopt;
  const Lanes x{emitter, instruction, sources, lane, subgroup_size};
  auto results = lower_common(x, instruction.name);
  if (!results) results = lower_ballots(x, instruction.name);
  if (!results) results = lower_derivative(x, instruction.name);
  if (!results) results = lower_makers_lanes(x);
  return results && results->size() == instruction.result->components ? results : std::nullopt;
}

}  // namespace litmus::nir
