#include "harness/judge/ir_model/lower_shader.h"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <set>

#include "compiler/ir/evaluate.h"
#include "harness/judge/ir_model/operations.h"
#include "litmus/limits.h"

namespace litmus::ir_model {
namespace {

using compiler::Op;
using compiler::slot;
using model::Function;
using model::Step;
using model::StepId;

constexpr std::size_t most_steps = std::size_t{1} << 18;

bool has_base(Op op) { return op == Op::buffer_size || (op >= Op::load && op <= Op::store_pair); }

// The variables that a base can be when only the run will tell: those used other than as a base.
std::set<Word> escaping_variables(const compiler::Shader& shader) {
  std::set<Word> escaping;
  const auto note = [&](const compiler::Operand& operand) {
    if (operand.is_variable()) escaping.insert(operand.bits);
  };
  for (const compiler::Function& function : shader.functions) {
    for (const compiler::Block& block : function.blocks) {
      for (const compiler::Instruction& each : block.instructions) {
        std::for_each(each.operands.begin() + (has_base(each.op) ? 1 : 0), each.operands.end(),
                      note);
      }
      compiler::for_each_exit_operand(block.exit, note);
    }
  }
  return escaping;
}

class Lowering {
 public:
  Lowering(const compiler::Shader& shader, const AddressSpace& space)
      : shader_(shader),
        space_(space),
        escaping_(escaping_variables(shader)),
        values_(shader.value_count) {
    code_.agent.steps.reserve(2 * std::size_t{shader.value_count});
    new_registers(input_count);
    is_helper_ = new_registers(1);
    for (const compiler::Variable& variable : shader.variables) {
      locals_.push_back(
          new_registers(variable.storage == compiler::Storage::local ? variable.bytes / 4 : 0));
    }
  }

  LoweredShader run() && {
    copy(is_helper_, input(compiler::Input::began_as_helper));
    inline_function(shader_.entry(), {}, 0);
    add({.kind = Step::Kind::end});
    return std::move(code_);
  }

 private:
  static RegisterId nth(RegisterId first, std::size_t n) {
    return static_cast<RegisterId>(index(first) + n);
  }
  static RegisterId input(compiler::Input which) { return static_cast<RegisterId>(slot(which)); }

  RegisterId new_registers(std::size_t count) {
    std::vector<Value>& registers = code_.agent.registers;
    if (registers.size() + count > most_steps) throw too_long();
    registers.resize(registers.size() + count);
    return static_cast<RegisterId>(registers.size() - count);
  }

  // Gives the values registers of their own, in a row.
  RegisterId define(const std::vector<compiler::ValueId>& ids) {
    const RegisterId first = new_registers(ids.size());
    for (std::size_t i = 0; i < ids.size(); ++i) values_[slot(ids[i])] = nth(first, i);
    return first;
  }

  // A block with one way in needs no copies, so a constant stays one.
  void bind(const compiler::Block& block, const compiler::Operands& arguments) {
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      values_[slot(block.parameters[i])] = read(arguments[i]);
    }
  }

  Operand read(const compiler::Operand& operand) const {
    return operand.is_value() ? values_[operand.bits] : static_cast<Value>(operand.bits);
  }

  static LimitExceeded too_long() {
    return LimitExceeded(
        fmt::format("the shader has over {} steps or values once inlined", most_steps));
  }

  StepId add(const Step& step) {
    if (code_.agent.steps.size() > most_steps) throw too_long();
    code_.agent.steps.push_back(step);
    return code_.agent.next_step() - 1;
  }

  void copy(RegisterId target, const Operand& source) {
    add({.kind = Step::Kind::compute, .operands = {source}, .result = target});
  }

  Operand compute(const Function& function, const std::array<Operand, 3>& operands) {
    const auto constant = [&](std::size_t i) { return std::get_if<Value>(&operands[i]); };
    if (constant(0) && constant(1) && constant(2)) {
      return function(*constant(0), *constant(1), *constant(2));
    }
    const RegisterId result = new_registers(1);
    add({.kind = Step::Kind::compute,
         .function = function,
         .operands = operands,
         .result = result});
    return result;
  }

  StepId skip_if(const Operand& left, Comparison skips, Word right) {
    return add({.kind = Step::Kind::branch,
                .function = Function::of(skips),
                .operands = {left, static_cast<Value>(right)}});
  }
  void land(StepId jump) { code_.agent.steps[jump].target = code_.agent.next_step(); }

  // One arm of a choice that the run makes. `done` collects the jumps to the choice's end.
  template <typename Body>
  void when(const Operand& selector, Word value, std::vector<StepId>& done, const Body& body) {
    const StepId test = skip_if(selector, Comparison::not_equal, value);
    body();
    done.push_back(add({.kind = Step::Kind::jump}));
    land(test);
  }

  // SSA values are dominated by their definitions, so one table of them serves every call.
  void inline_function(const compiler::Function& function, RegisterId results, std::size_t depth) {
    if (depth > limits::nesting) {
      throw LimitExceeded(fmt::format("calls nest more than {} deep", limits::nesting));
    }
    std::vector<RegisterId> parameters(function.blocks.size());
    for (std::size_t i = 1; i < parameters.size(); ++i) {
      parameters[i] = define(function.blocks[i].parameters);
    }
    std::vector<int> ways_in(function.blocks.size());
    for (const compiler::Block& block : function.blocks) {
      for (const compiler::Edge& edge : block.exit.edges) ++ways_in[slot(edge.target)];
    }
    std::vector<StepId> labels;
    std::vector<std::pair<StepId, std::size_t>> jumps;  // to a block, or one past the last
    const auto leave = [&](RegisterId targets, const compiler::Operands& sources,
                           std::size_t block) {
      // On a back edge a target may also be a source.
      const bool may_overlap = block < labels.size() && sources.size() > 1;
      std::vector<Operand> moved;
      for (const compiler::Operand& source : sources) {
        moved.push_back(may_overlap ? compute({}, {read(source)}) : read(source));
      }
      for (std::size_t i = 0; i < moved.size(); ++i) copy(nth(targets, i), moved[i]);
      jumps.emplace_back(add({.kind = Step::Kind::jump}), block);
    };
    const auto take = [&](const compiler::Edge& edge) {
      const std::size_t target = slot(edge.target);
      if (ways_in[target] > 1) return leave(parameters[target], edge.arguments, target);
      bind(function[edge.target], edge.arguments);
      leave({}, {}, target);
    };
    // An edge's copies stand before its target, so splitting the edge leaves the program as it was.
    std::multimap<std::size_t, std::pair<StepId, const compiler::Edge*>> else_edges;
    for (const compiler::Block& block : function.blocks) {
      labels.push_back(code_.agent.next_step());
      if (ways_in[labels.size() - 1] > 1) add({.kind = Step::Kind::label});
      for (const compiler::Instruction& instruction : block.instructions) lower(instruction, depth);
      const compiler::Exit& exit = block.exit;
      switch (exit.kind) {
        case compiler::Exit::Kind::halt: add({.kind = Step::Kind::end}); break;
        case compiler::Exit::Kind::ret:
          leave(results, exit.operands, function.blocks.size());
          break;
        case compiler::Exit::Kind::jump: take(exit.edges[0]); break;
        case compiler::Exit::Kind::branch:
          const StepId test = skip_if(read(exit.operands[0]), Comparison::equal, 0);
          take(exit.edges[0]);
          else_edges.insert({slot(exit.edges[1].target), {test, &exit.edges[1]}});
      }
      while (!else_edges.empty() && else_edges.begin()->first <= labels.size()) {
        const auto [test, edge] = else_edges.extract(else_edges.begin()).mapped();
        land(test);
        take(*edge);
      }
    }
    labels.push_back(code_.agent.next_step());
    for (const auto& [jump, block] : jumps) code_.agent.steps[jump].target = labels[block];
  }

  void lower(const compiler::Instruction& instruction, std::size_t depth) {
    if (has_base(instruction.op)) return lower_access(instruction);
    std::array<Operand, 3> operands{};
    for (std::size_t i = 0; i < instruction.operands.size() && i < operands.size(); ++i) {
      operands[i] = read(instruction.operands[i]);
    }
    const auto give = [&](const Operand& value) { values_[slot(instruction.results[0])] = value; };
    switch (instruction.op) {
      case Op::input: return give(input(instruction.input));
      case Op::pointer: return give(compute(AddressSpace::pointer, operands));
      case Op::is_helper: return give(compute({}, {is_helper_}));
      case Op::demote: return copy(is_helper_, 1);
      case Op::barrier: {
        Step step = step_of(shader_, instruction);
        step.operation.barrier = static_cast<BarrierId>(barrier_count_);
        if (step.operation.opcode == Opcode::control_barrier) ++barrier_count_;
        add(step);
        return;
      }
      case Op::call: {
        const compiler::Function& callee = shader_.functions[slot(instruction.callee)];
        bind(callee.blocks.front(), instruction.operands);
        return inline_function(callee, define(instruction.results), depth + 1);
      }
      default:
        if (compiler::is_arithmetic(instruction.op)) {
          return give(compute(function_of(instruction.op), operands));
        }
        throw LimitExceeded(
            "the shader passes values between invocations other than through memory");
    }
  }

  // One word of an access.
  struct Access {
    const compiler::Instruction& instruction;
    Operand offset;
    Operand stored;
    RegisterId result;
  };

  void lower_access(const compiler::Instruction& instruction) {
    code_.origins.push_back(&instruction);
    const Operand base = read(instruction.base());
    const RegisterId results =
        instruction.results.empty() ? new_registers(1) : define(instruction.results);
    const auto operand = [&](std::size_t i) {
      return i < instruction.operands.size() ? read(instruction.operands[i]) : Operand{};
    };
    for (std::size_t which = 0; which < (instruction.is_pair() ? 2 : 1); ++which) {
      Access access{instruction, operand(1), operand(2 + which), nth(results, which)};
      if (instruction.is_pair()) {
        access.offset = compute(Function::of(Operator::add),
                                {access.offset, static_cast<Value>(instruction.pair.bytes(which))});
      }
      const auto* known = std::get_if<Value>(&base);
      if (known != nullptr && static_cast<Word>(*known) < shader_.variables.size()) {
        access_variable(access, *known);
      } else {
        access_any_base(access, base);
      }
    }
  }

  void access_any_base(const Access& access, const Operand& base) {
    std::vector<StepId> done;
    for (const Word variable : escaping_) {
      if (is_local(variable) && access.instruction.op == Op::atomic) continue;
      when(base, variable, done, [&] { access_variable(access, variable); });
    }
    Access physical = access;
    physical.offset = compute(AddressSpace::within_buffer, {base, access.offset});
    const Operand buffer = compute(AddressSpace::buffer, {base});
    for (Word i = 0; i < space_.physical_buffers().size(); ++i) {
      when(buffer, i + 1, done, [&] { access_region(physical, space_.physical_buffers()[i]); });
    }
    access_region(access, {});
    for (const StepId jump : done) land(jump);
  }

  bool is_local(Word variable) const {
    return shader_.variables[variable].storage == compiler::Storage::local;
  }

  void access_variable(const Access& access, Word variable) {
    const Op op = access.instruction.op;
    const bool is_load = op == Op::load || op == Op::load_pair;
    if (!is_local(variable)) {
      const bool is_constant =
          shader_.variables[variable].storage == compiler::Storage::push_constants;
      return access_region(access,
                           is_constant && !is_load ? Region{} : space_.of_variable(variable));
    }
    if (op == Op::atomic) throw LimitExceeded("the shader has an atomic on a local");
    const auto move = [&](Word word) {
      const RegisterId local = nth(locals_[variable], word);
      copy(is_load ? access.result : local, is_load ? local : access.stored);
    };
    const Word words = shader_.variables[variable].bytes / 4;
    const Operand word = compute(AddressSpace::word_index, {access.offset});
    const auto* known = std::get_if<Value>(&word);
    if (known != nullptr && static_cast<Word>(*known) < words) return move(*known);
    std::vector<StepId> done;
    for (Word each = 0; each < words; ++each) when(word, each, done, [&] { move(each); });
    access_region(access, {});
    for (const StepId jump : done) land(jump);
  }

  // Any access to a region without words strays.
  void access_region(const Access& access, const Region& region) {
    const compiler::Instruction& instruction = access.instruction;
    if (instruction.op == Op::buffer_size) {
      return copy(access.result, static_cast<Value>(region.words * 4));
    }
    Step step = step_of(shader_, instruction, region.storage);
    step.operation.location = region.first;
    step.operation.reference = region.reference;
    step.operation.origin = code_.origins.size() - 1;
    step.extent = region.words;
    step.operands[0] = access.stored;
    if (step.kind == Step::Kind::compare_exchange) step.operands[1] = read(instruction.operands[3]);
    step.operands[2] =
        compute(AddressSpace::word_index, {access.offset, static_cast<Value>(region.image_width)});
    if (step.has_result()) step.result = access.result;

    const bool is_masked =
        !shader_.helpers_lowered || (instruction.op != Op::atomic && !shader_.sample_shading);
    if (step.operation.writes() && is_masked)
      return code_.agent.add_unless_helper(is_helper_, step);
    add(step);
  }

  const compiler::Shader& shader_;
  const AddressSpace& space_;
  std::set<Word> escaping_;
  std::vector<Operand> values_;
  std::vector<RegisterId> locals_;  // by variable, the register of its first word
  RegisterId is_helper_{};
  std::size_t barrier_count_ = 0;
  LoweredShader code_;
};

}  // namespace

LoweredShader lower_shader(const compiler::Shader& shader, const AddressSpace& space) {
  return Lowering(shader, space).run();
}

}  // namespace litmus::ir_model
