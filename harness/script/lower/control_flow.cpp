// Blocks, phis and calls. Every call is inlined, and a block that no step leads to is left out, so
// what a constant switches off is never refused.
#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "harness/script/lower/blocks.h"
#include "harness/script/lower/context.h"
#include "litmus/limits.h"

namespace litmus::script::lowering {
namespace {

using Copies = std::vector<std::pair<Register, Register>>;  // to, from

// A phi or a call's result gets its registers from the first value to arrive.
void arrive(Context& context, std::optional<Value>& join, const Value& value, Copies& copies) {
  if (join) {
    require_alike(*join, value);
  } else {
    join = value;
    for (Register& each : join->registers) each = context.code.variable();
  }
  for (std::size_t i = 0; i < value.registers.size(); ++i) {
    copies.emplace_back(join->registers.at(i), value.registers[i]);
  }
}

void copy_at_once(CodeBuilder& code, Copies copies) {
  std::unordered_set<Register> written;
  for (auto& [to, from] : copies) {
    if (written.contains(from)) from = code.append_with_result({.operands = {from}});
    if (to != from) written.insert(to);
  }
  for (const auto& [to, from] : copies) code.copy(to, from);
}

constexpr std::uint32_t most_capped_laps = 4;

// With a cap of 0 there is none.
Scalar next_lap(std::uint32_t cap, const Scalar& laps, const Scalar&, const Scalar&) {
  if (cap == 0 || laps.bits + 1 < cap) return {laps.bits + 1};
  return {cap, operational::any_value};
}

// One call of one function.
class Call {
 public:
  Call(Context& context, Id function, std::size_t depth)
      : context_(context),
        code_(context.code),
        function_(context.module.function(function)),
        depth_(depth),
        end_(code_.label()) {
    if (depth > limits::nesting) {
      throw LimitExceeded(fmt::format("calls are nested more than {} deep", limits::nesting));
    }
    code_.spend(function_.size());
    for (const Block& block : structured_blocks(context.module, function_)) {
      position_[block.label] = places_.size();
      places_.push_back({block, code_.label(), code_.label()});
    }
    if (places_.empty()) throw Unsupported("a call of a function that has no body");
  }

  void pass(std::vector<Value> arguments) {
    auto argument = arguments.begin();
    for (const Inst& in : function_) {
      if (in.opcode() != spv::Op::OpFunctionParameter || argument == arguments.end()) continue;
      if (context_.module.annotations().is_coherent(in.result())) {
        if (argument->pointer) argument->pointer->is_coherent = true;
        if (argument->type->kind >= Type::Kind::pointer) argument->is_coherent = true;
      }
      context_.define(in.result(), std::move(*argument++));
    }
  }

  // Returns its result, if it has one and can return.
  std::optional<Value> lower() && {
    std::vector<Id> merges;  // of this function's loops that are open
    places_[0].is_reached = true;
    for (; at_ < places_.size(); ++at_) {
      Place& place = places_[at_];
      for (; !merges.empty() && position_.at(merges.back()) <= at_; merges.pop_back()) {
        context_.loops.pop_back();
      }
      if (!place.is_reached) continue;
      code_.bind(place.entry);
      if (place.block.loop_merge) {
        merges.push_back(*place.block.loop_merge);
        open_loop(place);
      }
      if (at_ > 0) context_.trailing_fences.clear();
      for (const Inst& in : place.block.instructions) lower_instruction(in);
    }
    context_.loops.resize(context_.loops.size() - merges.size());
    if (places_.size() > 1) context_.trailing_fences.clear();
    code_.bind(end_);
    return std::move(result_);
  }

 private:
  struct Place {
    Block block;
    Label entry{};
    Label again{};  // where a loop's back edge goes
    bool is_reached = false;
    std::optional<Loop> loop;
  };

  // Laps are counted in every loop, and tidy() drops the count where no barrier reads it.
  void open_loop(Place& header) {
    header.loop = {code_.variable(), code_.gatherings()};
    code_.copy(header.loop->laps, operational::zero);
    code_.bind(header.again);
    context_.loops.push_back(*header.loop);
  }

  void go_to(Id label) {
    Place& place = places_[position_.at(label)];
    Copies copies;
    for (const Inst& phi : place.block.instructions) {
      code_.spend(1);
      if (phi.opcode() != spv::Op::OpPhi) continue;
      code_.spend(phi.size() / 8);
      for (std::size_t at = 2; at + 1 < phi.size(); at += 2) {
        if (phi.id(at + 1) != places_[at_].block.label) continue;
        arrive(context_, phis_[phi.result()], context_.plain(phi.id(at)), copies);
        break;
      }
    }
    copy_at_once(code_, std::move(copies));
    place.is_reached = true;
    if (position_.at(label) > at_) return code_.jump(place.entry);

    if (!place.loop) throw Unsupported("a loop that has no OpLoopMerge");
    const Register laps = place.loop->laps;
    code_.copy(laps, code_.compute({next_lap, context_.laps == Laps::capped ? most_capped_laps : 0},
                                   laps));
    // Lanes that went on early wait here, or they would meet the others a lap apart.
    if (code_.gatherings() > place.loop->gatherings_before)
      code_.append({.kind = Step::Kind::collective});
    code_.jump(place.again);
  }

  // Goes to the first label whose condition holds. Each edge has its own copies for the phis.
  void go_to_first(const std::vector<std::pair<Register, Id>>& cases, Id otherwise) {
    std::map<Id, Label> edges;
    for (const auto& [condition, label] : cases) {
      if (const auto known = code_.known(condition)) {
        if (*known == 0) continue;
        otherwise = label;
        break;
      }
      code_.branch(condition, edges.try_emplace(label, code_.label()).first->second);
    }
    if (const auto same = edges.extract(otherwise)) code_.bind(same.mapped());
    go_to(otherwise);
    for (const auto& [label, edge] : edges) {
      code_.bind(edge);
      go_to(label);
    }
  }

  void lower_switch(const Inst& in) {
    const Value selector = context_.plain(in.id(0));
    const unsigned bits = selector.type->scalar.bits;
    const std::size_t words = bits > 32 ? 2 : 1;
    std::vector<std::pair<Register, Id>> cases;
    for (std::size_t at = 2; at + words < in.size(); at += words + 1) {
      const std::uint64_t literal =
          in.word(at) | (words == 2 ? std::uint64_t{in.word(at + 1)} << 32 : 0);
      cases.emplace_back(
          context_.compute(spv::Op::OpIEqual, selector.type->scalar, selector.registers.at(0),
                           code_.number(literal << (64 - bits) >> (64 - bits))),
          in.id(at + words));
    }
    go_to_first(cases, in.id(1));
  }

  void lower_return(const Inst& in) {
    if (depth_ == 0) return code_.append({.kind = Step::Kind::end});
    Copies copies;
    if (in.size() > 0) arrive(context_, result_, context_.plain(in.id(0)), copies);
    copy_at_once(code_, std::move(copies));
    code_.jump(end_);
  }

  void lower_call(const Inst& in) {
    std::vector<Value> arguments;
    for (const std::uint32_t id : in.from(3)) arguments.push_back(context_.value(Id{id}));
    Call call(context_, in.id(2), depth_ + 1);
    call.pass(std::move(arguments));
    std::optional<Value> result = std::move(call).lower();
    context_.move_to(in);
    if (result) return context_.define(in.result(), std::move(*result));
    code_.spend(context_.result_type(in).scalars);
    context_.define(in, Registers(context_.result_type(in).scalars, code_.constant(undefined)));
  }

  void lower_instruction(const Inst& in) {
    context_.move_to(in);
    switch (in.opcode()) {
      case spv::Op::OpNop:
      case spv::Op::OpLine:
      case spv::Op::OpNoLine:
      case spv::Op::OpAssumeTrueKHR:
      case spv::Op::OpSelectionMerge:
      case spv::Op::OpLoopMerge: return;
      case spv::Op::OpPhi: return context_.define(in.result(), phis_.at(in.result()).value());
      case spv::Op::OpBranch: return go_to(in.id(0));
      case spv::Op::OpBranchConditional:
        return go_to_first({{context_.scalar(in.id(0)), in.id(1)}}, in.id(2));
      case spv::Op::OpSwitch: return lower_switch(in);
      case spv::Op::OpReturn:
      case spv::Op::OpReturnValue: return lower_return(in);
      case spv::Op::OpUnreachable: return code_.append({.kind = Step::Kind::unreachable});
      case spv::Op::OpFunctionCall: return lower_call(in);
      default: break;
    }
    for (const auto lower : {lower_access, lower_pointer, lower_composite, lower_image,
                             lower_synchronisation, lower_computation}) {
      if (lower(context_, in)) return;
    }
    throw Unsupported(in.name());
  }

  Context& context_;
  CodeBuilder& code_;
  std::span<const Inst> function_;
  std::size_t depth_;
  Label end_;
  std::vector<Place> places_;
  std::unordered_map<Id, std::size_t> position_;
  std::size_t at_ = 0;
  std::unordered_map<Id, std::optional<Value>> phis_;
  std::optional<Value> result_;
};

}  // namespace

void lower_entry_point(Context& context) { Call(context, context.entry.function, 0).lower(); }

}  // namespace litmus::script::lowering
