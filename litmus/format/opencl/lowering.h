// Turns one thread's OpenCL C into a test's instructions.
#pragma once

#include <functional>
#include <map>
#include <variant>

#include "litmus/format/opencl/kernel.h"

namespace litmus::format::opencl {

// What a pointer points into. The text alone must decide it; only the index may be computed.
using Target = std::variant<const Object*, RegisterId>;

// What an expression gives: an integer, a pointer whose operand is its index, or nothing.
struct Result {
  Operand operand = Value{0};
  Type type;
  std::optional<Target> target;
};

// What a name stands for.
struct Binding {
  Result result;
  bool is_assignable = true;
};

// What can be assigned to: a variable, or what a pointer points at.
struct Lvalue {
  Binding* variable = nullptr;
  Result pointer;
  Token token;
};

class Lowering {
 public:
  Lowering(Kernel& kernel, ThreadId thread);
  void lower();

 private:
  struct LoopLabels {
    LabelId next{};
    LabelId exit{};
  };

  struct Declared {
    std::string_view name;
    std::optional<Binding> hidden;
  };

  // lower_statement.cpp
  void bind_initial_names();
  Binding* find(std::string_view name);
  Binding& declare(const Token& name, const Type& type);
  void lower(const Statement& statement);
  void lower_block(const Statement& block);
  void lower_loop(const Statement& loop);
  void finish();
  void emit(const Instruction& instruction);
  LabelId new_label() { return LabelId{label_count_++}; }
  void place(LabelId label) { emit({.opcode = Opcode::label, .label = label}); }
  void jump(LabelId label) { emit({.opcode = Opcode::jump, .label = label}); }
  void branch(Comparison comparison, const Operand& left, const Operand& right, LabelId label);
  void branch_freely(LabelId label);
  void count_step(const Token& token);
  [[noreturn]] void refuse(const Token& token, std::string_view what) const;

  // lower_expression.cpp
  Result evaluate(const Expression& expression);
  Result integer(const Expression& expression);
  Result evaluate_operator(const Expression& expression);
  Result evaluate_unary(const Expression& expression);
  Result evaluate_choice(const Expression& choice);
  Result evaluate_assignment(const Expression& assignment);
  Result converted(Result given, const Type& type, const Token& token);
  Result arithmetic(const Token& token, const Result& left, const Result& right);
  Operand shifted(const Token& token, const Result& left, const Result& right);
  Operand compute(Operator op, const Operand& left, const Operand& right);
  void move(RegisterId to, const Operand& from);
  Result truth_of(const std::function<void(LabelId if_false)>& test);
  void branch_on(const Expression& condition, bool outcome, LabelId label);

  // lower_access.cpp
  Result pointer(const Expression& expression);
  Lvalue lvalue(const Expression& expression);
  Result read(const Lvalue& from);
  Result write(const Lvalue& to, const Result& given);
  Result perform(Instruction access, const Result& at, const Token& token);
  void check_range(const Object& object, const Operand& element, const Token& token);
  StorageClass space_of(const Object& object) const;
  bool touches_memory(const Expression& expression);
  void collect_accesses(const Expression& expression, std::vector<const Expression*>& accesses);
  void in_any_order(const Expression& expression, const std::function<void()>& use);

  // lower_call.cpp
  Result call(const Expression& call);
  std::optional<Result> call_atomic(const Expression& call);
  std::optional<Result> call_legacy_atomic(const Expression& call);
  bool call_fence_or_barrier(const Expression& call);
  Result compare_exchange(const Expression& call, Instruction exchange, bool is_weak);
  void require_arguments(const Expression& call, std::size_t least, std::size_t most) const;
  Order order_of(const Expression& argument, Opcode opcode) const;
  Scope scope_of(const Expression& argument) const;
  StorageClasses flags_of(const Expression& argument) const;

  Kernel& kernel_;
  ThreadId thread_;
  const Function& function_;

  // herd and Dartagnan have no block scope, so a name lasts. Only one that hides another ends.
  std::map<std::string_view, Binding> names_;
  std::vector<Declared> declared_;  // in the blocks that are open, innermost last
  std::size_t block_start_ = 0;     // where the innermost block's declarations begin

  std::vector<Instruction> code_;
  std::uint32_t label_count_ = 0;
  LabelId end_ = new_label();
  std::vector<LoopLabels> loops_;
  const Statement* statement_ = nullptr;
  std::map<Scope, std::size_t> unlabelled_barriers_;  // so far, by whom they gather
  std::optional<RegisterId> fresh_;  // a temporary that only the last instruction has set
  std::map<const Expression*, Result> evaluated_;  // ahead of the operators that use them
};

}  // namespace litmus::format::opencl
