// The one form in which the model sees a program: threads of a small register machine, whose
// addresses and branches may depend on the values that they read. A litmus test and a compiler's IR
// each lower to it, and what their operations mean is the business of that lowering.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <utility>
#include <variant>
#include <vector>

#include "litmus/arithmetic.h"
#include "litmus/test.h"

namespace litmus::model {

// A pure function of up to three words. The default gives its first operand.
struct Function {
  using Evaluator = Value (*)(std::uint8_t code, Value, Value, Value);

  // For a function that needs more than a code. It must outlive the program.
  struct Closure {
    virtual ~Closure() = default;
    virtual Value operator()(Value a, Value b, Value c) const = 0;
  };

  static Value identity(std::uint8_t, Value a, Value, Value) { return a; }
  static Value arithmetic(std::uint8_t op, Value a, Value b, Value) {
    return apply(Operator{op}, a, b);
  }
  static Value comparison(std::uint8_t kind, Value a, Value b, Value) {
    return compare(Comparison{kind}, a, b) ? 1 : 0;
  }
  static Value select(std::uint8_t, Value a, Value b, Value c) { return a != 0 ? b : c; }
  static Function of(Operator op) { return {arithmetic, static_cast<std::uint8_t>(op)}; }
  static Function of(Comparison kind) { return {comparison, static_cast<std::uint8_t>(kind)}; }

  Evaluator evaluator = identity;
  std::uint8_t code = 0;
  const Closure* closure = nullptr;  // stands in for the evaluator

  Value operator()(Value a, Value b, Value c) const {
    return closure != nullptr ? (*closure)(a, b, c) : evaluator(code, a, b, c);
  }
  bool operator==(const Function&) const = default;
};

// An access, a barrier or a device-domain operation, apart from its values.
struct Operation {
  Opcode opcode = Opcode::load;
  StorageClass storage = StorageClass::buffer;
  Sharing sharing = Sharing::private_access;
  Scope scope = Scope::device;
  Scope domain = Scope::device;  // of its availability and visibility; in SPIR-V, its scope
  Scope execution_scope = Scope::workgroup;
  Semantics semantics;
  LocationId location{};
  ReferenceId reference{};  // told apart only among accesses to one location
  BarrierId barrier{};
  std::uint32_t origin = 0;  // whatever lets the program's maker describe it

  bool reads() const { return opcode == Opcode::load || opcode == Opcode::read_modify_write; }
  bool writes() const { return opcode == Opcode::store || opcode == Opcode::read_modify_write; }
  bool accesses_memory() const { return reads() || writes(); }
  bool is_barrier() const {
    return opcode == Opcode::memory_barrier || opcode == Opcode::control_barrier;
  }
  bool operator==(const Operation&) const = default;
};

using StepId = std::uint32_t;

struct Step {
  enum class Kind : std::uint8_t {
    // A read sets `result`. A store writes operand 0, and a read-modify-write writes
    // function(what it read, operand 0). An access is to the location that lies operand 2 past the
    // operation's, and strays unless that is less than `extent`.
    perform,
    compare_exchange,  // writes operand 0 if it reads operand 1, and is otherwise a load
    compute,           // result = function(operands)
    label,             // what a backward jump or branch must go to
    jump,
    branch,  // to `target` if function(operands), which is 0 or 1
    end,
  };

  Kind kind = Kind::perform;
  Operation operation;
  Semantics unequal;  // of a compare-exchange that fails
  Function function;
  std::array<Operand, 3> operands{};
  RegisterId result{};
  StepId target = 0;
  std::uint32_t extent = 1;
  bool is_free_choice = false;  // a branch that may go either way, whatever its operands

  bool has_operation() const { return kind <= Kind::compare_exchange; }
  bool accesses_memory() const { return has_operation() && operation.accesses_memory(); }
  bool has_fixed_address() const { return extent == 1 && operands[2] == Operand{0}; }
  bool has_result() const { return has_operation() ? operation.reads() : kind == Kind::compute; }
  bool falls_through() const { return kind != Kind::jump && kind != Kind::end; }
  bool has_target() const { return kind == Kind::jump || kind == Kind::branch; }
  bool operator==(const Step&) const = default;
};

struct Agent {
  Placement placement;
  std::vector<Value> registers;  // as they start; a RegisterId indexes this
  std::vector<Step> steps;       // no path runs off the end

  bool may_loop() const {
    for (StepId at = 0; at < steps.size(); ++at) {
      if (steps[at].has_target() && steps[at].target <= at) return true;
    }
    return false;
  }
  StepId next_step() const { return steps.size(); }
  bool operator==(const Agent&) const = default;

  // A helper's write does not happen. What its read-modify-write returns is undefined; here, 0.
  void add_unless_helper(RegisterId is_helper, const Step& write);
};

// Which specification, and which of its options.
struct Rules {
  MemoryModel model = MemoryModel::vulkan;
  bool chains = true;         // availability and visibility chains of more than one element
  bool equal_scopes = false;  // only those are inclusive, as in OpenCL before 3.1
  bool has_devices = false;   // as in Test

  bool operator==(const Rules&) const = default;
};

using Probe = std::variant<ThreadRegister, LocationId>;

struct Program {
  Rules rules;
  std::vector<Value> memory;  // as it starts; a LocationId indexes this
  std::vector<Agent> agents;  // a ThreadId indexes this
  std::vector<std::pair<ThreadId, ThreadId>> system_synchronizes_with;
  std::vector<Probe> probes;  // what makes up a final state

  // Tried wherever a value justifies itself. With none, such executions are left out.
  std::vector<Value> thin_air_values;

  bool operator==(const Program&) const = default;
};

// One probe for each variable. An operation's origin is its instruction's index in its thread.
Program to_program(const Test& test, std::span<const Variable> variables, bool chains);

}  // namespace litmus::model
