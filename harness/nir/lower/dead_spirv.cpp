#include "harness/nir/lower/dead_spirv.h"

#include <algorithm>
#include <map>
#include <ranges>
#include <set>

namespace litmus::nir {
namespace {

using compiler::spirv::Id;
using compiler::spirv::Inst;

bool only_makes_a_value(const Inst& in) {
  bool has_result = false;
  bool has_type = false;
  spv::HasResultAndType(in.opcode(), &has_result, &has_type);
  return has_type && !is_update(in) && in.opcode() != spv::Op::OpFunction &&
         in.opcode() != spv::Op::OpFunctionCall;
}

bool works_by_component(const Inst& in) {
  using enum spv::Op;
  const auto within = [&](spv::Op first, spv::Op last) {
    return in.opcode() >= first && in.opcode() <= last;
  };
  return within(OpConvertFToU, OpFConvert) || within(OpSNegate, OpVectorTimesScalar) ||
         within(OpLogicalEqual, OpFUnordGreaterThanEqual) || within(OpShiftRightLogical, OpNot);
}

}  // namespace

bool is_update(const Inst& in) {
  using enum spv::Op;
  return (in.opcode() >= OpAtomicExchange && in.opcode() <= OpAtomicXor) ||
         in.opcode() == OpAtomicFAddEXT || in.opcode() == OpAtomicFMinEXT ||
         in.opcode() == OpAtomicFMaxEXT;
}

std::span<const std::uint32_t> possible_ids(const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpLine:
    case spv::Op::OpLoopMerge:
    case spv::Op::OpSelectionMerge:
    case spv::Op::OpFunction:
    case spv::Op::OpVariable: return {};
    case spv::Op::OpStore: return in.from(0).first(2);
    case spv::Op::OpSwitch: return in.from(0).first(1);
    case spv::Op::OpLoad:
    case spv::Op::OpCompositeExtract: return in.from(2).first(1);
    case spv::Op::OpCompositeInsert: return in.from(2).first(2);
    case spv::Op::OpExtInst: return in.from(4);
    default: return in.from(0);
  }
}

std::map<Id, std::uint32_t> find_used_components(std::span<const Inst> body) {
  constexpr std::uint32_t whole = ~0U;
  std::map<Id, std::uint32_t> used;
  const auto use = [&](Id id, std::uint32_t bits) { used[id] |= bits; };
  const auto bit = [&](std::uint32_t at) { return at < 4 ? 1U << at : whole; };
  const auto use_whole = [&](std::span<const std::uint32_t> ids) {
    for (const std::uint32_t word : ids) use(Id{word}, whole);
  };
  // Only a phi comes before what it uses.
  for (const Inst& in : body) {
    if (in.opcode() == spv::Op::OpPhi) use_whole(in.from(2));
  }
  for (const Inst& in : std::views::reverse(body)) {
    if (in.opcode() == spv::Op::OpCompositeExtract && in.size() == 4) {
      use(in.id(2), bit(in.word(3)));
    } else if (in.opcode() == spv::Op::OpVectorShuffle) {
      if (in.id(3) != in.id(2)) use(in.id(3), whole);
      for (const std::uint32_t at : in.from(4)) use(in.id(2), bit(at));
    } else if (works_by_component(in)) {
      for (const std::uint32_t word : in.from(2)) use(Id{word}, used[in.result()]);
    } else if (in.opcode() == spv::Op::OpMatrixTimesVector) {
      use_whole(in.from(2));  // and not its own result, as possible_ids would have it
    } else {
      use_whole(possible_ids(in));
    }
  }
  return used;
}

void drop_dead_code(std::vector<Inst>& module) {
  const auto body = std::ranges::find(module, spv::Op::OpFunction, &Inst::opcode);
  std::multimap<Id, const Inst*> makers;  // of a local variable, its stores too
  std::set<Id> locals;
  std::vector<const Inst*> pending;
  for (const Inst& in : std::span(body, module.end())) {
    if (in.opcode() == spv::Op::OpVariable) locals.insert(in.result());
    if (in.opcode() == spv::Op::OpStore && locals.contains(in.id(0))) {
      makers.emplace(in.id(0), &in);
    } else if (only_makes_a_value(in)) {
      makers.emplace(in.result(), &in);
    } else {
      pending.push_back(&in);
    }
  }
  while (!pending.empty()) {
    const Inst& in = *pending.back();
    pending.pop_back();
    for (const std::uint32_t word : possible_ids(in)) {
      while (const auto maker = makers.extract(Id{word})) pending.push_back(maker.mapped());
    }
  }
  std::set<std::size_t> dead;
  for (const auto& [id, in] : makers) dead.insert(in->position());
  std::erase_if(module, [&](const Inst& in) { return dead.contains(in.position()); });
}

}  // namespace litmus::nir
