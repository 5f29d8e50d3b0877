#include "compiler/ir/validate.h"

#include <fmt/core.h>

#include <optional>
#include <string_view>

#include "compiler/errors.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"

namespace litmus::compiler {
namespace {

class FunctionValidator {
 public:
  FunctionValidator(const Shader& shader, const Function& function)
      : shader_(shader), function_(function), defined_in_(shader.value_count) {}

  void run() {
    require(!function_.blocks.empty(), "a function has no blocks");
    for (block_ = 0; block_ < function_.blocks.size(); ++block_) check_exit(block().exit);
    flow_.emplace(function_);
    for (block_ = 0; block_ < function_.blocks.size(); ++block_) {
      check_order();
      for (const ValueId parameter : block().parameters) define(parameter);
      for (const Instruction& instruction : block().instructions) check(instruction);
      for_each_exit_operand(block().exit, [&](Operand operand) { use(operand); });
    }
  }

 private:
  const Block& block() const { return function_.blocks[block_]; }

  void require(bool holds, std::string_view otherwise) const {
    if (!holds) throw InvalidIr(fmt::format("{}, b{}: {}", function_.name, block_, otherwise));
  }

  void check_exit(const Exit& exit) const {
    const bool branches = exit.kind == Exit::Kind::branch;
    require(exit.edges.size() == (branches ? 2U : exit.kind == Exit::Kind::jump),
            "an exit has the wrong number of edges");
    require(exit.kind == Exit::Kind::ret || exit.operands.size() == branches,
            "an exit has the wrong number of operands");
    for (const Edge& edge : exit.edges) {
      require(slot(edge.target) < function_.blocks.size(), "an edge leads to no block");
      require(slot(edge.target) != 0, "an edge leads to the entry block");
      require(edge.arguments.size() == function_[edge.target].parameters.size(),
              "an edge's arguments do not match its target's parameters");
    }
  }

  void check_order() const {
    const auto& from = flow_->predecessors(block_);
    require(block_ == 0 || (!from.empty() && from.front() < block_),
            "no earlier block leads to this one");
    for (std::size_t inside = block_; inside <= flow_->loop_end(block_).value_or(0); ++inside) {
      require(flow_->dominates(block_, inside), "a loop is entered past its header");
    }
  }

  void define(ValueId value) {
    require(slot(value) < defined_in_.size(), "a value is out of range");
    require(!defined_in_[slot(value)], "a value is defined twice");
    defined_in_[slot(value)] = block_;
  }

  void use(Operand operand) const {
    if (operand.is_variable()) require(operand.bits < shader_.variables.size(), "no such variable");
    if (!operand.is_value()) return;
    require(operand.bits < defined_in_.size() && defined_in_[operand.bits] &&
                flow_->dominates(*defined_in_[operand.bits], block_),
            "a value is used where its definition does not dominate");
  }

  void check(const Instruction& in) {
    for (const Operand operand : in.operands) use(operand);
    for (const ValueId result : in.results) define(result);
    if (in.op == Op::call) return check_call(in);

    const Effects& effects = effects_of(in.op);
    const bool compares = in.op == Op::atomic && in.atomic == AtomicOp::compare_exchange;
    require(std::ssize(in.operands) == effects.operands + compares, "wrong number of operands");
    require(std::ssize(in.results) == effects.results, "wrong number of results");
    require(in.op != Op::atomic || in.is_atomic(), "a read-modify-write is not atomic");
    require(in.op == Op::barrier || in.is_atomic() || in.semantics == Semantics{},
            "only barriers and atomics have semantics");
    require(compares || in.unequal == Semantics{}, "only a compare-exchange can fail");
    if (in.is_pair()) {
      require(modes_of(shader_, in) == Modes::shared && !in.is_atomic(),
              "only plain workgroup accesses are paired");
    }
  }

  void check_call(const Instruction& call) const {
    require(slot(call.callee) < shader_.functions.size(), "a call names no function");
    const Function& callee = shader_.functions[slot(call.callee)];
    require(!callee.blocks.empty() && call.operands.size() == callee.blocks[0].parameters.size(),
            "a call's arguments do not match the function's parameters");
    for (const Block& each : callee.blocks) {
      require(each.exit.kind != Exit::Kind::ret || each.exit.operands.size() == call.results.size(),
              "a call's results do not match what the function returns");
    }
  }

  const Shader& shader_;
  const Function& function_;
  std::optional<ControlFlow> flow_;
  std::vector<std::optional<std::uint32_t>> defined_in_;
  std::size_t block_ = 0;
};

}  // namespace

void validate(const Shader& shader) {
  if (shader.functions.empty()) throw InvalidIr("the shader has no entry point");
  for (const Function& function : shader.functions) FunctionValidator(shader, function).run();
  if (!shader.entry().blocks[0].parameters.empty()) {
    throw InvalidIr("the entry point has parameters");
  }
}

}  // namespace litmus::compiler
