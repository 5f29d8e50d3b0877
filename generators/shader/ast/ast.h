// A structured shader over 32-bit words: what a test is lowered to, and what the printers read.
#pragma once

#include <cstdint>
#include <string>
#include <variant>
#include <vector>

#include "litmus/test.h"

namespace litmus::generators::ast {

enum class LocalId : std::uint32_t {};  // indexes Shader::locals
enum class ViewId : std::uint32_t {};   // indexes Shader::views

enum class Builtin : std::uint8_t {
  workgroup,
  invocation,
  subgroup,
  lane,
  pixel_x,
  pixel_y,
  vertex
};

enum class Operation : std::uint8_t {
  constant,
  local,
  builtin,
  select,  // condition, then, otherwise

  add,
  subtract,
  multiply,
  signed_divide,
  divide,
  remainder,
  bit_and,
  bit_or,
  bit_xor,
  shift_right,

  // These give a condition.
  equal,
  not_equal,
  signed_less,
  signed_less_equal,
  less,
  less_equal,
  either,
};

struct Expression {
  Operation operation = Operation::constant;
  std::uint32_t value = 0;  // the constant, the LocalId or the Builtin
  std::vector<Expression> operands;

  Expression() = default;
  Expression(std::uint32_t constant) : value(constant) {}
  Expression(LocalId local) : operation(Operation::local), value(index(local)) {}
  Expression(Builtin builtin) : operation(Operation::builtin), value(index(builtin)) {}
  Expression(Operation what, Expression left, Expression right);

  bool is_constant() const { return operation == Operation::constant; }
  bool is(std::uint32_t constant) const { return is_constant() && value == constant; }
};

// Unsigned, and folded where that keeps an address constant.
Expression operator+(Expression left, Expression right);
Expression operator-(Expression left, Expression right);
Expression operator*(Expression left, Expression right);
Expression operator/(Expression left, std::uint32_t right);
Expression operator%(Expression left, std::uint32_t right);
Expression equal(Expression left, Expression right);
Expression less(Expression left, Expression right);
Expression at_least(Expression left, Expression right);
Expression select(Expression condition, Expression then, Expression otherwise);

enum class Space : std::uint8_t { buffer, physical, workgroup, image };
enum class Use : std::uint8_t { read_write, read_only, write_only };

// One declaration of an array of values or vectors of words, or of an image.
struct View {
  std::string name;
  Space space = Space::buffer;
  std::uint32_t binding = 0;  // or, of a physical buffer, which address in the push constants
  std::uint32_t length = 0;   // of a workgroup array
  ValueType type = ValueType::u32;
  bool vectors = false;
  Use use = Use::read_write;
  bool aliased = false;   // another view reaches the same memory
  bool coherent = false;  // only under GLSL450, where it stands for what the accesses would say
};

struct Place {
  ViewId view{};
  Expression element;  // an image's column
  Expression part;     // a vector's constant component, or an image's row
};

struct Access {
  Opcode opcode = Opcode::load;
  Place place;
  Sharing sharing = Sharing::private_access;
  Scope scope = Scope::queue_family;
  Semantics semantics;
  Semantics on_failure;  // of a compare-exchange
  Operator op = Operator::exchange;
  LocalId result{};
  Expression value;
  Expression expected;

  // Once encode_values has run, the three above are first words, and these are the later ones.
  ValueType type = ValueType::u32;
  std::vector<LocalId> later_results;
  Expression later_value;
  Expression later_expected;
  bool copies = false;  // the store's value is the whole of what the last load gave
};

struct Barrier {
  bool is_control = false;
  Scope execution_scope = Scope::workgroup;
  Scope scope = Scope::workgroup;
  Semantics semantics;
};

struct Statement;
using Block = std::vector<Statement>;

struct Assign {
  LocalId local{};
  Expression value;
};
struct If {
  Expression condition;
  Block then;
  Block otherwise;
};
struct Loop {
  Block body;  // repeats until it breaks
};
struct Call {
  Block body;  // printed as a function that takes its locals by reference
};
enum class Jump : std::uint8_t { leave_loop, repeat_loop };
struct Demote {};
struct Comment {
  std::string text;
};

struct Statement : std::variant<Assign, Access, Barrier, If, Loop, Call, Jump, Demote, Comment> {
  using variant::variant;

  template <typename Visitor>
  void visit(Visitor&& visitor) const {
    std::visit(visitor, static_cast<const variant&>(*this));
  }
};

struct Shader {
  ShaderStage stage = ShaderStage::compute;
  MemoryModel memory_model = MemoryModel::vulkan;
  bool glsl450 = false;          // the memory model, if it is not Vulkan's
  bool volatile_memory = false;  // these two as in Spelling
  bool decorated_variables = false;
  std::uint32_t workgroup_size = 1;
  std::uint32_t bindings = 0;
  std::uint32_t addresses = 0;
  std::vector<View> views;
  std::vector<std::string> locals;
  Block main;

  LocalId add_local(std::string name);
  ViewId add_view(View view);
};

Access load(LocalId result, Place from);
Access store(Place to, Expression value);
Access relaxed_atomic(Access access);
If when(Expression condition, Block then);

void append(Block& block, Block more);

// Visits nested statements too. The block may be const.
void for_each_statement(auto& block, const auto& visit) {
  for (auto& statement : block) {
    visit(statement);
    if (auto* branch = std::get_if<If>(&statement)) {
      for_each_statement(branch->then, visit);
      for_each_statement(branch->otherwise, visit);
    } else if (auto* loop = std::get_if<Loop>(&statement)) {
      for_each_statement(loop->body, visit);
    } else if (auto* call = std::get_if<Call>(&statement)) {
      for_each_statement(call->body, visit);
    }
  }
}

// Sorted, each once.
std::vector<LocalId> locals_in(const Block& block);

}  // namespace litmus::generators::ast
