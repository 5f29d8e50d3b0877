// One thread's instructions as statements.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>

#include "generators/shader/lowering/layout.h"
#include "litmus/control_flow.h"

namespace litmus::generators {

// Ends a thread's loops early, for a device that may never run the thread that they wait for.
struct SpinBound {
  std::uint32_t iterations = 0;
  ast::Place gave_up;                              // set to 1 when the bound is reached
  std::optional<std::vector<std::uint32_t>> only;  // the numbers of the threads that it is for
};

// What all the threads of one shader are lowered with.
struct LoweringContext {
  const Test& test;
  Layout& layout;
  ast::Shader& shader;
  std::optional<SpinBound> bound;
};

class ThreadLowering {
 public:
  // `before_demote` is the invocation's last chance to store anything.
  ThreadLowering(const LoweringContext& context, const Thread& thread,
                 std::function<ast::Block(ThreadLowering&)> before_demote)
      : context_(context), thread_(thread), before_demote_(std::move(before_demote)) {}

  // Any instruction but a label, a jump, a branch or the bracket of a call.
  void lower(const Instruction& instruction, ast::Block& block);
  ast::Expression condition(Comparison comparison, const Instruction& branch);
  ast::Loop loop(ast::Block body);

  ast::LocalId local(RegisterId id);
  ast::LocalId temporary(std::string_view purpose);

  // The initial values of the registers used so far.
  ast::Block initialise() const;

 private:
  ast::Expression operand(const Operand& operand);
  ast::Access access(const Instruction& instruction);
  void lower_as_retry_loop(const Instruction& instruction, ast::Block& block);

  const LoweringContext& context_;
  const Thread& thread_;
  std::function<ast::Block(ThreadLowering&)> before_demote_;
  std::map<RegisterId, ast::LocalId> registers_;
  std::optional<ast::LocalId> spins_;
};

// SPIR-V has no atomic multiplication or division.
bool needs_retry_loop(const Instruction& instruction);

// Turns jumps into ifs and loops. No jump may leave `code`.
ast::Block structure(Code code, ThreadLowering& thread);

// The same, with another way to lower what is not a jump. It may be asked twice for an instruction.
using LowerInstruction = std::function<void(const Instruction&, ast::Block&)>;
ast::Block structure(Code code, ThreadLowering& thread, const LowerInstruction& lower);

}  // namespace litmus::generators
