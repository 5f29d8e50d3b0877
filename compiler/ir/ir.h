// The SSA form between SPIR-V and instruction selection. Every value is one 32-bit word: the front
// end takes vectors, structures and 64-bit integers apart, and a Boolean is 0 or 1.
#pragma once

#include <array>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "compiler/ir/memory.h"

namespace litmus::compiler {

using Word = std::uint32_t;

enum class ValueId : std::uint32_t {};     // below Shader::value_count
enum class VariableId : std::uint32_t {};  // indexes Shader::variables
enum class BlockId : std::uint32_t {};     // indexes Function::blocks
enum class FunctionId : std::uint32_t {};  // indexes Shader::functions

template <typename Id>
constexpr std::size_t slot(Id id) {
  return static_cast<std::size_t>(id);
}

// As a word, a variable is its index. So a pointer is two ordinary words, a variable and a byte
// offset, and can be passed, selected and kept in a local like any others.
struct Operand {
  enum class Kind : std::uint8_t { constant, value, variable };

  Kind kind = Kind::constant;
  Word bits = 0;

  constexpr Operand() = default;
  constexpr Operand(Word constant) : bits(constant) {}
  constexpr Operand(ValueId id) : kind(Kind::value), bits(static_cast<Word>(id)) {}
  constexpr Operand(VariableId id) : kind(Kind::variable), bits(static_cast<Word>(id)) {}

  constexpr bool is_constant() const { return kind == Kind::constant; }
  constexpr bool is_value() const { return kind == Kind::value; }
  constexpr bool is_variable() const { return kind == Kind::variable; }
  constexpr ValueId value() const { return ValueId{bits}; }
  constexpr VariableId variable() const { return VariableId{bits}; }

  auto operator<=>(const Operand&) const = default;
};

using Operands = std::vector<Operand>;

enum class Op : std::uint8_t {
  // Arithmetic, which `evaluate` defines.
  add,
  sub,
  mul,
  umul_high,
  udiv,
  bit_and,
  bit_or,
  bit_xor,
  shl,
  ushr,
  sshr,
  umin,
  umax,
  smin,
  smax,
  equal,
  not_equal,
  uless,
  sless,
  select,
  bit_count,
  bit_reverse,
  find_msb,
  fadd,
  fmul,
  freciprocal,
  ffloor,
  fround_even,
  fequal,
  fless,
  unsigned_to_float,
  signed_to_float,
  float_to_unsigned,
  float_to_signed,

  input,        // Instruction::input
  buffer_size,  // (variable), in bytes
  pointer,      // (low, high): a device address, as the base of physical buffer accesses

  // An access begins with (base, offset). The base is a variable or a `pointer`. The offset counts
  // bytes, but in an image it is `y << 16 | x`.
  load,
  store,       // (base, offset, value)
  atomic,      // (base, offset, value), and for a compare-exchange then what it expects
  load_pair,   // two results: the words at `offset` plus each of Instruction::pair's
  store_pair,  // (base, offset, first, second)

  derivative_x,  // of a float, across the quad
  derivative_y,
  subgroup_or,  // of the operand in all active lanes

  barrier,
  demote,
  is_helper,  // now, which a demote changes
  call,       // the arguments; a result for each word returned
};
inline constexpr std::size_t op_count = slot(Op::call) + 1;

enum class AtomicOp : std::uint8_t {
  add,
  sub,
  bit_and,
  bit_or,
  bit_xor,
  umin,
  umax,
  smin,
  smax,
  exchange,
  compare_exchange,
};

enum class Input : std::uint8_t {
  local_id_x,
  local_id_y,
  local_id_z,
  workgroup_id_x,
  workgroup_id_y,
  workgroup_id_z,
  workgroups_x,
  workgroups_y,
  workgroups_z,
  local_index,
  subgroup_id,
  subgroup_lane,
  pixel_x,
  pixel_y,
  began_as_helper,
};

inline constexpr Word subgroup_size = 32;

// Where the two words of a paired access are, counted from its offset.
struct PairOffsets {
  std::array<std::uint8_t, 2> elements{};
  bool times_64 = false;

  // Nothing unless both divide evenly by one unit and fit.
  static constexpr std::optional<PairOffsets> from_bytes(Word first, Word second) {
    for (const Word unit : {4, 256}) {
      if (first % unit != 0 || second % unit != 0 || (first | second) / unit > 255) continue;
      const auto element = [&](Word bytes) { return static_cast<std::uint8_t>(bytes / unit); };
      return PairOffsets{{element(first), element(second)}, unit == 256};
    }
    return std::nullopt;
  }

  constexpr Word bytes(std::size_t which) const { return elements[which] * (times_64 ? 256 : 4); }
  bool operator==(const PairOffsets&) const = default;
};

struct Instruction {
  Op op = Op::add;
  Operands operands;
  std::vector<ValueId> results;

  Sharing sharing = Sharing::unshared;
  Scope scope = Scope::invocation;      // the memory scope of an access or a barrier
  Scope execution = Scope::invocation;  // whom a barrier gathers
  Semantics semantics;                  // of a barrier, or of an atomic until it is split
  Semantics unequal;                    // what a compare-exchange has in their place if it fails
  bool is_volatile = false;

  AtomicOp atomic = AtomicOp::add;
  Input input = Input::local_index;
  PairOffsets pair;
  FunctionId callee{};

  Operand base() const { return operands[0]; }
  Operand offset() const { return operands[1]; }
  Operand stored() const { return operands[2]; }
  bool is_pair() const { return op == Op::load_pair || op == Op::store_pair; }
  bool is_atomic() const { return sharing == Sharing::atomic; }
  bool operator==(const Instruction&) const = default;
};

inline Instruction fence(Scope scope, const Semantics& semantics) {
  return {.op = Op::barrier, .scope = scope, .semantics = semantics};
}

// Whether a result of `source` is an operand of `user`.
inline bool feeds(const Instruction& source, const Instruction& user) {
  for (const ValueId result : source.results) {
    for (const Operand operand : user.operands) {
      if (operand == result) return true;
    }
  }
  return false;
}

// Block parameters stand in for phis: an edge gives each of its target's parameters a value.
struct Edge {
  BlockId target{};
  Operands arguments;

  bool operator==(const Edge&) const = default;
};

struct Exit {
  enum class Kind : std::uint8_t {
    jump,    // along edges[0]
    branch,  // along edges[0] if operands[0] is not 0, else along edges[1]
    ret,     // gives `operands` to the caller
    halt,    // ends the invocation, however deep in calls
  };

  Kind kind = Kind::ret;
  Operands operands;
  std::vector<Edge> edges;

  static Exit jump(Edge edge) { return {Kind::jump, {}, {std::move(edge)}}; }
  static Exit branch(Operand condition, Edge taken, Edge otherwise) {
    return {Kind::branch, {condition}, {std::move(taken), std::move(otherwise)}};
  }
  bool operator==(const Exit&) const = default;
};

struct Block {
  std::vector<ValueId> parameters;
  std::vector<Instruction> instructions;
  Exit exit;

  bool operator==(const Block&) const = default;
};

// Block 0 is the entry, and its parameters are the function's. Every block is reachable, each loop
// is a run of blocks that begins with its header, and only an edge to a header goes backwards.
struct Function {
  std::string name;
  std::vector<Block> blocks;

  Block& operator[](BlockId id) { return blocks[slot(id)]; }
  const Block& operator[](BlockId id) const { return blocks[slot(id)]; }
  bool operator==(const Function&) const = default;
};

template <typename MaybeConstFunction, typename Visit>
void for_each_instruction(MaybeConstFunction& function, const Visit& visit) {
  for (auto& block : function.blocks) {
    for (auto& instruction : block.instructions) visit(instruction);
  }
}

template <typename MaybeConstExit, typename Visit>
void for_each_exit_operand(MaybeConstExit& exit, const Visit& visit) {
  for (auto& operand : exit.operands) visit(operand);
  for (auto& edge : exit.edges) {
    for (auto& argument : edge.arguments) visit(argument);
  }
}

template <typename MaybeConstBlock, typename Visit>
void for_each_operand(MaybeConstBlock& block, const Visit& visit) {
  for (auto& instruction : block.instructions) {
    for (auto& operand : instruction.operands) visit(operand);
  }
  for_each_exit_operand(block.exit, visit);
}

enum class Storage : std::uint8_t {
  buffer,
  shared,  // one for each workgroup
  image,
  push_constants,
  local,  // one for each invocation, and no concern of the memory model; 0 until written
};

struct Variable {
  std::string name;
  Storage storage = Storage::buffer;
  Word binding = 0;  // of a buffer or an image: `set << 16 | binding`, or a kernel's argument
  Word bytes = 0;    // of the others
  bool readable = true;
  bool aliased = false;  // it is one reference with the other aliased variables of its binding

  bool operator==(const Variable&) const = default;
};

enum class ShaderStage : std::uint8_t { compute, fragment };

struct Shader {
  ShaderStage stage = ShaderStage::compute;
  MemoryModel memory_model = MemoryModel::vulkan;
  std::array<Word, 3> workgroup_size{1, 1, 1};
  bool sample_shading = false;

  // Once set, a barrier's availability and visibility reach only coherent and atomic accesses.
  bool availability_lowered = false;
  // Until set, no write of a helper has an effect. From then on only what the hardware masks has
  // none: its stores, and those only without sample shading.
  bool helpers_lowered = false;

  std::vector<Variable> variables;
  std::vector<Function> functions;  // the entry point first
  Word value_count = 0;

  bool is_kernel() const { return memory_model >= MemoryModel::opencl; }
  ValueId new_value() { return ValueId{value_count++}; }
  Function& entry() { return functions.front(); }
  const Function& entry() const { return functions.front(); }
  const Variable& operator[](VariableId id) const { return variables[slot(id)]; }
  bool operator==(const Shader&) const = default;
};

}  // namespace litmus::compiler
