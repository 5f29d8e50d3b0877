// Faults in one read-modify-write, most of them on one kind of memory alone.
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/mutants/seeding.h"

namespace litmus::compiler::seeding {
namespace {

using Where = bool (*)(const Shader&, const Instruction&);

bool anywhere(const Shader&, const Instruction&) { return true; }
bool in_kernel(const Shader& shader, const Instruction&) { return shader.is_kernel(); }
bool by_address(const Shader& shader, const Instruction& in) {
  return !shader.is_kernel() && in.base().is_value();
}
template <Modes Memory>
bool on_memory(const Shader& shader, const Instruction& in) {
  return modes_of(shader, in) == Memory;
}

bool is_operation(const Instruction& in, AtomicOp op) {
  return in.op == Op::atomic && in.atomic == op;
}

Mutant changing(Label label, AtomicOp op, Where where, void (*change)(Instruction&)) {
  return after("resolve_pointers", label, on_each([=](const Shader& shader, Instruction& in) {
                 if (is_operation(in, op) && where(shader, in)) change(in);
               }));
}

template <AtomicOp Other>
void turn_into(Instruction& in) {
  in.atomic = Other;
}

void relax_operation(Instruction& in) { in.semantics = in.unequal = {}; }

void swap_comparand(Instruction& in) { std::swap(in.operands[2], in.operands[3]); }

void split_exclusive_or(Shader& shader) {
  rewrite(shader, [&](Builder& builder, const Instruction& in) -> Replacement {
    if (!is_operation(in, AtomicOp::bit_xor) || in.semantics.orders()) return std::nullopt;
    Instruction read = in;
    read.operands[2] = Word{0};
    Operands old = builder.append(read, 1);
    Instruction write = in;
    write.atomic = AtomicOp::exchange;
    write.operands[2] = builder.emit(Op::bit_xor, old[0], in.stored());
    builder.append(write, 1);
    return old;
  });
}

}  // namespace

Mutants operation_mutants() {
  using enum AtomicOp;
  return {
      changing(
          {"exchange_relaxed", "An exchange is relaxed, so a test-and-set lock orders nothing"},
          exchange, anywhere, relax_operation),
      changing({"kernel_exchange_relaxed", "A kernel's exchange is relaxed"}, exchange, in_kernel,
               relax_operation),
      changing({"shared_or_relaxed", "An atomic or of workgroup memory is relaxed"}, bit_or,
               on_memory<Modes::shared>, relax_operation),
      changing({"image_max_unsigned", "A signed maximum on an image is unsigned"}, smax,
               on_memory<Modes::image>, turn_into<umax>),
      changing({"shared_umin_signed", "An unsigned minimum on workgroup memory is signed"}, umin,
               on_memory<Modes::shared>, turn_into<smin>),
      changing({"kernel_min_unsigned", "A kernel's signed minimum is unsigned"}, smin, in_kernel,
               turn_into<umin>),
      changing({"physical_sub_adds", "A subtraction by device address adds"}, sub, by_address,
               turn_into<add>),
      changing({"kernel_comparand_swapped", "A kernel's compare-exchange swaps its two values"},
               compare_exchange, in_kernel, swap_comparand),
      changing({"image_comparand_swapped", "An image's compare-exchange swaps its two values"},
               compare_exchange, on_memory<Modes::image>, swap_comparand),
      after("resolve_pointers", {"xor_not_atomic", "An exclusive or reads, and then writes"},
            split_exclusive_or),
  };
}

}  // namespace litmus::compiler::seeding
