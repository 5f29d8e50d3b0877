#include "compiler/spirv/function_body.h"

#include <fmt/core.h>

#include "compiler/limits.h"

namespace litmus::compiler::spirv {

void FunctionBody::translate(const Inst& in) {
  const bool between_blocks =
      in.opcode() == spv::Op::OpLabel || in.opcode() == spv::Op::OpFunctionEnd;
  if (between_blocks == current_.has_value()) {
    invalid(fmt::format("expected {} before {}", current_ ? "a branch or a return" : "OpLabel",
                        in.name()));
  }
  if (!translate_access(context_, in) && !translate_control(in) &&
      !translate_synchronisation(context_, in) && !translate_expression(context_, in) &&
      !translate_declaration(context_, in) && !translate_subgroup(context_, in)) {
    unsupported(in.name());
  }
}

// Merge instructions are not needed: lanes reconverge wherever their paths meet.
bool FunctionBody::translate_control(const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpLoopMerge: {
      // The others promise that iterations do not depend on each other, or belong to extensions.
      using enum spv::LoopControlMask;
      require_known_bits(in, in.word(2), Unroll, DontUnroll, MinIterations, MaxIterations,
                         IterationMultiple, PeelCount, PartialCount);
      break;
    }
    case spv::Op::OpSelectionMerge:
    case spv::Op::OpLifetimeStart:
    case spv::Op::OpLifetimeStop: break;
    case spv::Op::OpLabel: begin_block(in.id(0)); break;
    case spv::Op::OpPhi: translate_phi(in); break;
    case spv::Op::OpFunctionCall: translate_call(in); break;
    case spv::Op::OpBranch: end_block(Exit::jump({}), {in.id(0)}); break;
    case spv::Op::OpBranchConditional:
      end_block(Exit::branch(context_.word(in.id(0)), {}, {}), {in.id(1), in.id(2)});
      break;
    case spv::Op::OpSwitch: translate_switch(in); break;
    case spv::Op::OpReturn: end_block({}); break;
    case spv::Op::OpReturnValue: end_block({.operands = context_.value(in.id(0)).words}); break;
    case spv::Op::OpKill:
    case spv::Op::OpTerminateInvocation: builder_.keep({.op = Op::demote}); [[fallthrough]];
    case spv::Op::OpUnreachable: end_block({Exit::Kind::halt}); break;
    case spv::Op::OpFunctionEnd: connect_edges(); break;
    default: return false;
  }
  return true;
}

FunctionBody::Label& FunctionBody::label(Id id) {
  const bool is_first = labels_.empty();
  const auto [place, is_new] = labels_.try_emplace(id);
  if (is_new) place->second.block = is_first ? builder_.position() : builder_.new_block();
  return place->second;
}

void FunctionBody::begin_block(Id id) {
  Label& begun = label(id);
  if (begun.defined) invalid(fmt::format("label %{} is defined twice", slot(id)));
  begun.defined = true;
  builder_.move_to(begun.block);
  current_ = id;
}

void FunctionBody::end_block(Exit exit, std::vector<Id> to) {
  builder_.block().exit = std::move(exit);
  branches_.push_back({builder_.position(), *current_, std::move(to)});
  current_.reset();
}

void FunctionBody::translate_phi(const Inst& phi) {
  if (builder_.position() == BlockId{0}) invalid("expected no OpPhi in a function's first block");
  max_value_words.check(context_.result_type(phi).words);
  Operands words(context_.result_type(phi).words);
  for (Operand& word : words) {
    word = builder_.block().parameters.emplace_back(builder_.new_value());
  }
  // What comes round a loop is not defined yet, and is compared when the edges are connected.
  std::size_t known = 2;
  while (!context_.is_defined(phi.id(known)) && known + 2 < phi.size()) known += 2;
  context_.define(phi, std::move(words), {phi.id(known)});
  label(*current_).phis.push_back(phi);
}

// A chain of comparisons, in the order of the cases.
void FunctionBody::translate_switch(const Inst& in) {
  const Operands& selector = context_.value(in.id(0)).words;
  for (std::size_t at = 2; at < in.size(); ++at) {
    Operand matches = 1;
    for (std::size_t i = 0; i < selector.size(); ++i) {
      const Operand equal = builder_.emit(Op::equal, selector[i], in.word(at++));
      matches = i == 0 ? equal : builder_.emit(Op::bit_and, matches, equal);
    }
    const BlockId rest = builder_.new_block();
    builder_.block().exit = Exit::branch(matches, {}, {rest});
    branches_.push_back({builder_.position(), *current_, {in.id(at)}});
    builder_.move_to(rest);
  }
  end_block(Exit::jump({}), {in.id(1)});
}

void FunctionBody::translate_call(const Inst& in) {
  Instruction call{.op = Op::call, .callee = find_function_(in.id(2))};
  for (const Word argument : in.from(3)) {
    const Operands& words = context_.value(Id{argument}).words;
    call.operands.insert(call.operands.end(), words.begin(), words.end());
    max_value_words.check(call.operands.size());
  }
  const std::size_t results = context_.result_type(in).words;
  max_value_words.check(results);
  context_.define(in, builder_.append(std::move(call), results));
}

Operands FunctionBody::arguments(Id from, const Label& to) const {
  Operands words;
  for (const Inst& phi : to.phis) {
    std::size_t at = 2;
    while (phi.id(at + 1) != from) at += 2;
    const Operands& incoming = context_.words(phi.id(at), context_.result_type(phi).words);
    context_.require_alike(context_.value(phi.result()).qualifiers,
                           context_.value(phi.id(at)).qualifiers);
    words.insert(words.end(), incoming.begin(), incoming.end());
  }
  return words;
}

void FunctionBody::connect_edges() {
  if (labels_.empty()) unsupported("calling a function that has no body");
  std::size_t passed = 0;
  for (const Branch& branch : branches_) {
    for (std::size_t i = 0; i < branch.to.size(); ++i) {
      const Label& to = label(branch.to[i]);
      if (!to.defined) invalid(fmt::format("expected %{} to be a label", slot(branch.to[i])));
      if (to.block == BlockId{0}) invalid("expected no branch to a function's first block");
      Edge& edge = builder_.block(branch.block).exit.edges[i];
      edge = {to.block, arguments(branch.from, to)};
      max_translated_words.check(passed += edge.arguments.size());
    }
  }
}

}  // namespace litmus::compiler::spirv
