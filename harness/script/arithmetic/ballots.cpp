// Elections and ballots. What reads a ballot needs no other lane, so it is plain arithmetic.
#include <algorithm>
#include <bit>

#include "harness/script/arithmetic/lowering.h"

namespace litmus::script::arithmetic {
namespace {

using operational::Lane;

constexpr std::uint64_t no_lane = 255;

void elect(std::uint32_t, std::span<Lane> lanes) {
  for (Lane& lane : lanes) lane.result = {&lane == &lanes.front()};
}

void ballot_word(std::uint32_t word, std::span<Lane> lanes) {
  Scalar votes;
  for (const Lane& lane : lanes) {
    if (lane.id / 32 != word) continue;
    votes.bits |= std::uint64_t{lane.first.bits != 0} << lane.id % 32;
    votes.error = error_from(votes, lane.first);
    if (votes.unwritten == 0) votes.unwritten = lane.first.unwritten;
  }
  for (Lane& lane : lanes) lane.result = votes;
}

// These go through a ballot a word at a time: `first` is the lane of the word's lowest bit, and
// `so_far` is what the words before it gave.
std::uint64_t votes_below(std::uint32_t first, const Scalar& word, const Scalar& end) {
  return end.bits > first ? word.bits & low_bits(end.bits - first) : 0;
}

Scalar count_votes(std::uint32_t first, const Scalar& so_far, const Scalar& word,
                   const Scalar& end) {
  if (end.bits <= first) return so_far;
  return {so_far.bits + std::popcount(votes_below(first, word, end)), error_from(so_far, word)};
}

Scalar lowest_vote(std::uint32_t first, const Scalar& so_far, const Scalar& word,
                   const Scalar& end) {
  if (so_far.bits != no_lane) return so_far;
  const std::uint64_t votes = votes_below(first, word, end);
  return {votes == 0 ? no_lane : first + std::countr_zero(votes), error_from(so_far, word)};
}

Scalar highest_vote(std::uint32_t first, const Scalar& so_far, const Scalar& word,
                    const Scalar& end) {
  const std::uint64_t votes = votes_below(first, word, end);
  if (votes == 0) return {so_far.bits, error_from(so_far, word)};
  return {first + 63U - std::countl_zero(votes), error_from(word)};
}

Scalar vote_of(std::uint32_t first, const Scalar& so_far, const Scalar& word, const Scalar& lane) {
  if (lane.bits - first >= 32) return so_far;
  return {word.bits >> (lane.bits - first) & 1, error_from(word, lane)};
}

// (result, lane)
Scalar if_in_subgroup(std::uint32_t size, const Scalar& result, const Scalar& lane, const Scalar&) {
  return {result.bits, lane.bits < size ? error_from(result, lane) : any_value};
}

struct Ballots {
  const Instance& x;
  std::uint32_t size;

  Registers take() const {
    Registers words(4, operational::zero);
    for (std::uint32_t word = 0; word * 32 < size; ++word) {
      words.at(word) = x.emitter.collective({ballot_word, word}, x.operand(0).front());
    }
    return words;
  }

  Register own_lane() const {
    return x.emitter.compute(scalar_function(spv::Op::OpUMod, {}), operational::local_index,
                             x.constant(size));
  }

  Register read(Function::Evaluator evaluator, Register start, Register lane) const {
    for (std::uint32_t first = 0; first < size; first += 32) {
      start = x.emitter.compute({evaluator, first}, start, x.operand(0).at(first / 32), lane);
    }
    return start;
  }

  Registers vote(Register lane) const {
    return x.each({if_in_subgroup, size}, {read(vote_of, operational::zero, lane)}, {lane});
  }

  Registers find(Function::Evaluator evaluator) const {
    const Register lane = read(evaluator, x.constant(no_lane), x.constant(size));
    return x.each({if_in_subgroup, size}, {lane}, {lane});
  }

  Register end_of_count() const {
    switch (static_cast<spv::GroupOperation>(x.computation.literals.at(0))) {
      case spv::GroupOperation::ExclusiveScan: return own_lane();
      case spv::GroupOperation::InclusiveScan: {
        const Register lane = own_lane();
        return x.emitter.compute(scalar_function(spv::Op::OpIAdd, {}), lane, x.constant(1));
      }
      default: return x.constant(size);
    }
  }
};

}  // namespace

Computed lower_ballot(const Instance& instance, spv::Op opcode, std::uint32_t subgroup_size) {
  using enum spv::Op;
  const Ballots ballots{instance, subgroup_size};
  switch (opcode) {
    case OpGroupNonUniformElect:
      return Registers{instance.emitter.collective({elect}, operational::zero)};
    case OpGroupNonUniformBallot:
    case OpSubgroupBallotKHR: return ballots.take();
    case OpGroupNonUniformInverseBallot: return ballots.vote(ballots.own_lane());
    case OpGroupNonUniformBallotBitExtract: return ballots.vote(instance.operand(1).front());
    case OpGroupNonUniformBallotBitCount:
      return Registers{ballots.read(count_votes, operational::zero, ballots.end_of_count())};
    case OpGroupNonUniformBallotFindLSB: return ballots.find(lowest_vote);
    case OpGroupNonUniformBallotFindMSB: return ballots.find(highest_vote);
    default: return std::nullopt;
  }
}

}  // namespace litmus::script::arithmetic
