// Dispatches as the operational search sees them: every invocation runs one piece of code for a
// scalar register machine, over memory that is addressed by the byte.
#pragma once

#include <array>
#include <cstdint>
#include <limits>
#include <span>
#include <vector>

#include "litmus/program/program.h"

namespace litmus::operational {

inline constexpr float any_value = std::numeric_limits<float>::infinity();

// An integer, a float, a Boolean (0 or 1) or an address, with zeros above its width.
struct Scalar {
  std::uint64_t bits = 0;
  // Vulkan lets a float be this far from `bits`. With `any_value`, of any type, it promises
  // nothing.
  float error = 0;
  // If it was computed from workgroup memory never written: one more than the step that read that.
  std::uint32_t unwritten = 0;

  bool is_exact() const { return error == 0 && unwritten == 0; }
  auto operator<=>(const Scalar&) const = default;
};

// A pure function of up to three scalars. It works out `error`, and the search passes `unwritten`
// on. The default gives its first operand.
struct Function {
  using Evaluator = Scalar (*)(std::uint32_t code, const Scalar&, const Scalar&, const Scalar&);
  static Scalar identity(std::uint32_t, const Scalar& a, const Scalar&, const Scalar&) { return a; }

  Evaluator evaluator = identity;
  std::uint32_t code = 0;

  bool operator==(const Function&) const = default;
};

// One active invocation's part in a subgroup operation.
struct Lane {
  std::uint32_t id = 0;  // within its subgroup
  Scalar first;
  Scalar second;
  Scalar result;
};

// Sets each result, with its `error` and `unwritten`. The lanes are in the order of their ids.
struct Collective {
  using Evaluator = void (*)(std::uint32_t code, std::span<Lane> lanes);

  Evaluator evaluator = nullptr;  // with none, the lanes only wait for each other
  std::uint32_t code = 0;

  bool operator==(const Collective&) const = default;
};

enum class Register : std::uint32_t {};  // indexes Code::registers
inline constexpr Register zero{0};       // is never written
inline constexpr Register workgroup_index{1};
inline constexpr Register local_index{2};  // subgroup s has those from s * subgroup_size on
inline constexpr std::size_t reserved_registers = 3;

using StepId = std::uint32_t;

// The operands are called a, b and c.
struct Step {
  enum class Kind : std::uint8_t {
    compute,  // result = function(a, b, c)
    select,   // result = a != 0 ? b : c
    get,      // result = the register that lies a past `array`; nothing unless a < `length`
    set,      // that register = b
    check,    // an index: it is out of bounds unless a < b, unsigned. The invocation goes on

    // Of `bytes` bytes at the address a. Only atomics update or exchange.
    load,
    store,             // of b
    update,            // result = the old value, and function(that, b) is written
    compare_exchange,  // result = the old value, and b is written if that equals c

    fence,
    // At workgroup execution scope, every invocation must come with the same `operation.barrier`
    // and the same a. At subgroup scope it gathers the lanes that a collective would.
    barrier,
    // result = collective(a, b). Of a subgroup's lanes that cannot go on, those at the earliest
    // step go first, together. So code must be in structured order, with every construct before its
    // merge, and a loop that holds a collective or a subgroup barrier must end with a collective.
    collective,

    jump,
    branch,  // to `target` if a != 0
    unreachable,
    end,
  };

  Kind kind = Kind::compute;
  std::uint8_t bytes = 4;
  // Updates with equal functions that say so leave the same value in any order, errors allowed for.
  bool commutes = false;
  Register result = zero;  // `zero` for none
  std::array<Register, 3> operands{};
  StepId target = 0;
  Register array{};
  std::uint32_t length = 0;
  Function function;
  model::Function word_function;  // stands in for a function with no evaluator
  Collective collective;
  // Its opcode, location and reference are not used. Every kind of step has an `origin`.
  model::Operation operation;
  Semantics unequal;  // of a compare-exchange that fails

  // Its function's value. A result that is exact owes nothing to memory never written.
  Scalar apply(const Scalar& a, const Scalar& b, const Scalar& c = {}) const {
    if (function.evaluator == nullptr) {
      return {static_cast<std::uint32_t>(word_function(
          static_cast<Value>(a.bits), static_cast<Value>(b.bits), static_cast<Value>(c.bits)))};
    }
    Scalar value = function.evaluator(function.code, a, b, c);
    value.unwritten = value.error == 0 ? 0 : std::max({a.unwritten, b.unwritten, c.unwritten});
    return value;
  }
  // A store or an exchange.
  bool overwrites() const {
    return kind == Kind::store || (kind == Kind::update && !commutes && apply({1}, {2}).bits == 2 &&
                                   apply({7}, {4}).bits == 4);
  }
  bool accesses_memory() const { return kind >= Kind::load && kind <= Kind::compare_exchange; }
  bool operator==(const Step&) const = default;
};

struct Code {
  std::vector<Step> steps;  // no path runs off the end
  // As they start. One that no step writes is a constant, and costs an invocation nothing.
  std::vector<Scalar> registers = std::vector<Scalar>(reserved_registers);
};

enum class ObjectId : std::uint32_t {};  // indexes Workload::objects

// A buffer, an image, the push constants or a workgroup variable.
struct Object {
  std::vector<std::uint8_t> bytes;  // as it starts
  bool grows = false;               // with zeros, as far as it is used
  bool per_workgroup = false;
  // Only the bytes from the first of these up to the second start with a value.
  std::pair<std::uint64_t, std::uint64_t> initialised{0, std::numeric_limits<std::uint64_t>::max()};
};

// What an address points into: one variable's window on an object. It is a reference of the memory
// model, so accesses through two of them are not ordered even within one invocation.
struct Window {
  static constexpr std::uint64_t to_the_end = std::numeric_limits<std::uint64_t>::max();

  ObjectId object{};
  std::uint64_t offset = 0;
  std::uint64_t size = to_the_end;
};

// The address of a window's first byte. An offset of less than 2^39, either way, keeps its window.
inline constexpr unsigned window_shift = 40;
constexpr std::uint64_t address_of(std::size_t window) {
  return std::uint64_t{window + 1} << window_shift;
}

struct Dispatch {
  static constexpr StepId absent = std::numeric_limits<StepId>::max();

  Code code;
  std::vector<Window> windows;
  std::uint32_t workgroups = 1;
  std::uint32_t workgroup_size = 1;
  std::uint32_t subgroup_size = 32;
  // Where each invocation starts, or `absent` if there is no such one. If empty, all start at 0.
  std::vector<StepId> entries;
};

// Each dispatch sees all that the earlier ones wrote.
struct Workload {
  std::vector<Object> objects;
  std::vector<Dispatch> dispatches;
  bool chains = true;  // availability and visibility chains of more than one element
};

}  // namespace litmus::operational
