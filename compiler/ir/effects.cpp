#include "compiler/ir/effects.h"

#include <algorithm>
#include <array>

namespace litmus::compiler {
namespace {

constexpr std::array<Effects, op_count> effects_table = [] {
  constexpr int any_number = Effects::any_number;
  std::array<Effects, op_count> table{};
  const auto row = [&](Op op) -> Effects& { return table[slot(op)]; };
  row(Op::add) = {.name = "add", .commutes = true};
  row(Op::sub) = {.name = "sub"};
  row(Op::mul) = {.name = "mul", .commutes = true};
  row(Op::umul_high) = {.name = "umul_high", .commutes = true};
  row(Op::udiv) = {.name = "udiv"};
  row(Op::bit_and) = {.name = "and", .commutes = true};
  row(Op::bit_or) = {.name = "or", .commutes = true};
  row(Op::bit_xor) = {.name = "xor", .commutes = true};
  row(Op::shl) = {.name = "shl"};
  row(Op::ushr) = {.name = "ushr"};
  row(Op::sshr) = {.name = "sshr"};
  row(Op::umin) = {.name = "umin", .commutes = true};
  row(Op::umax) = {.name = "umax", .commutes = true};
  row(Op::smin) = {.name = "smin", .commutes = true};
  row(Op::smax) = {.name = "smax", .commutes = true};
  row(Op::equal) = {.name = "equal", .commutes = true};
  row(Op::not_equal) = {.name = "not_equal", .commutes = true};
  row(Op::uless) = {.name = "uless"};
  row(Op::sless) = {.name = "sless"};
  row(Op::select) = {.name = "select", .operands = 3};
  row(Op::bit_count) = {.name = "bit_count", .operands = 1};
  row(Op::bit_reverse) = {.name = "bit_reverse", .operands = 1};
  row(Op::find_msb) = {.name = "find_msb", .operands = 1};
  row(Op::fadd) = {.name = "fadd", .commutes = true};
  row(Op::fmul) = {.name = "fmul", .commutes = true};
  row(Op::freciprocal) = {.name = "freciprocal", .operands = 1};
  row(Op::ffloor) = {.name = "ffloor", .operands = 1};
  row(Op::fround_even) = {.name = "fround_even", .operands = 1};
  row(Op::fequal) = {.name = "fequal", .commutes = true};
  row(Op::fless) = {.name = "fless"};
  row(Op::unsigned_to_float) = {.name = "unsigned_to_float", .operands = 1};
  row(Op::signed_to_float) = {.name = "signed_to_float", .operands = 1};
  row(Op::float_to_unsigned) = {.name = "float_to_unsigned", .operands = 1};
  row(Op::float_to_signed) = {.name = "float_to_signed", .operands = 1};

  row(Op::input) = {.name = "input", .operands = 0};
  row(Op::buffer_size) = {.name = "buffer_size", .operands = 1};
  row(Op::pointer) = {.name = "pointer"};

  row(Op::load) = {.name = "load", .words_read = 1};
  row(Op::store) = {.name = "store", .operands = 3, .results = 0, .words_written = 1};
  row(Op::atomic) = {
      .name = "rmw", .operands = 3, .words_read = 1, .words_written = 1, .divergent = true};
  row(Op::load_pair) = {.name = "load_pair", .results = 2, .words_read = 2};
  row(Op::store_pair) = {.name = "store_pair", .operands = 4, .results = 0, .words_written = 2};

  row(Op::derivative_x) = {.name = "derivative_x", .operands = 1, .stateful = true};
  row(Op::derivative_y) = {.name = "derivative_y", .operands = 1, .stateful = true};
  row(Op::subgroup_or) = {.name = "subgroup_or", .operands = 1, .stateful = true};

  row(Op::barrier) = {.name = "barrier", .operands = 0, .results = 0, .pinned = true};
  row(Op::demote) = {.name = "demote", .operands = 0, .results = 0, .pinned = true};
  row(Op::is_helper) = {.name = "is_helper", .operands = 0, .stateful = true, .divergent = true};
  row(Op::call) = {.name = "call",
                   .operands = any_number,
                   .results = any_number,
                   .pinned = true,
                   .divergent = true};
  return table;
}();
static_assert(std::ranges::none_of(effects_table, &std::string_view::empty, &Effects::name),
              "an operation with no row would pass for pure");

}  // namespace

const Effects& effects_of(Op op) { return effects_table[slot(op)]; }

bool is_ordinary_access(const Instruction& in) {
  return is_access(in) && !in.is_atomic() && !in.is_volatile;
}

bool is_pure(const Instruction& in) {
  const Effects& effects = effects_of(in.op);
  return !is_access(in) && !effects.pinned && !effects.stateful;
}

// An atomic load counts, since an acquire barrier can synchronise through it. So does a coherent
// one, since it can make a write visible to a later load.
bool has_side_effects(const Instruction& in) {
  return effects_of(in.op).pinned || writes_memory(in) || in.is_volatile ||
         (reads_memory(in) && in.sharing >= Sharing::coherent);
}

Modes modes_of(const Shader& shader, const Instruction& access) {
  if (!access.base().is_variable()) return Modes::buffer;
  switch (shader[access.base().variable()].storage) {
    case Storage::buffer: return Modes::buffer;
    case Storage::shared: return Modes::shared;
    case Storage::image: return Modes::image;
    default: return Modes::none;
  }
}

Modes written_modes(const Shader& shader) {
  Modes written = Modes::none;
  for (const Function& function : shader.functions) {
    for_each_instruction(function, [&](const Instruction& in) {
      if (writes_memory(in)) written = written | modes_of(shader, in);
    });
  }
  return written;
}

}  // namespace litmus::compiler
