// Faults in what atomics and barriers order, and in availability and visibility.
#include "compiler/ir/effects.h"
#include "compiler/ir/rewrite.h"
#include "compiler/mutants/seeding.h"
#include "compiler/passes/passes.h"
#include "compiler/passes/split_atomics.h"

namespace litmus::compiler::seeding {
namespace {

using Splitter = std::function<Operands(Builder&, const Instruction&, Semantics with_own_class)>;

IrFault splitting(Splitter split) {
  return [split = std::move(split)](Shader& shader) {
    rewrite(shader, [&](Builder& builder, const Instruction& in) -> Replacement {
      if (!in.is_atomic() || !in.semantics.orders()) return std::nullopt;
      return split(builder, in, in.semantics | Semantics{.modes = modes_of(shader, in)});
    });
  };
}

IrFault not_adding(Modes own) {
  return splitting([own](Builder& builder, const Instruction& in, Semantics wanted) {
    wanted.modes = in.semantics.modes | without(wanted.modes, own);
    return emit_between_fences(builder, in, wanted);
  });
}

Operands available_after_release(Builder& builder, const Instruction& in, Semantics wanted) {
  const Semantics late = wanted.release_half();
  wanted.make_available = false;
  Operands results = emit_between_fences(builder, in, wanted);
  if (late.make_available) builder.keep(fence(in.scope, late));
  return results;
}

Operands visible_before_acquire(Builder& builder, const Instruction& in, Semantics wanted) {
  if (wanted.make_visible) builder.keep(fence(in.scope, wanted.acquire_half()));
  wanted.make_visible = false;
  return emit_between_fences(builder, in, wanted);
}

Operands acquire_only_on_success(Builder& builder, const Instruction& in, Semantics wanted) {
  if (in.op != Op::atomic || in.atomic != AtomicOp::compare_exchange || !wanted.acquire) {
    return emit_between_fences(builder, in, wanted);
  }
  const Semantics after = wanted.acquire_half();
  wanted.acquire = wanted.make_visible = false;
  Operands results = emit_between_fences(builder, in, wanted);
  const auto acquire = [&] {
    builder.keep(fence(in.scope, after));
    return Operands{};
  };
  builder.choose(builder.emit(Op::equal, results[0], in.operands[3]), acquire,
                 [] { return Operands{}; });
  return results;
}

// Only splitting loses the order, so the fault does that too and is the pass to blame.
void widen_unless_own_class_is_named(Shader& shader) {
  std::vector<std::pair<Instruction*, Modes>> hidden;
  for_each_instruction(shader.entry(), [&](Instruction& in) {
    if (in.is_atomic() && overlap(in.semantics.modes, modes_of(shader, in)))
      hidden.emplace_back(&in, std::exchange(in.semantics.modes, modes_of(shader, in)));
  });
  widen_barriers(shader);
  for (const auto& [in, modes] : hidden) in->semantics.modes = in->semantics.modes | modes;
  split_atomics(shader);
}

IrFault on_semantics(std::function<void(Semantics&)> edit) {
  return on_each([edit = std::move(edit)](const Shader&, Instruction& in) {
    for (Semantics* each : {&in.semantics, &in.unequal}) {
      edit(*each);
      if (!each->orders()) *each = {};
    }
  });
}

IrFault dropping(Modes modes) {
  return on_semantics([modes](Semantics& each) { each.modes = without(each.modes, modes); });
}

IrFault mistaking(Modes asked, Modes covered) {
  return on_semantics([=](Semantics& each) {
    if (overlap(each.modes, asked)) each.modes = without(each.modes, asked) | covered;
  });
}

IrFault weakening(Sharing from, Sharing to, Modes modes) {
  return on_each([=](const Shader& shader, Instruction& in) {
    if (in.sharing != from || !overlap(modes, modes_of(shader, in))) return;
    in.sharing = to;
    in.scope = Scope::invocation;
  });
}

// The pass passes over private accesses, so those that it is to miss are private while it runs.
IrFault availability_missing(std::function<bool(const Shader&, const Instruction&)> missed) {
  return [missed = std::move(missed)](Shader& shader) {
    std::vector<Instruction*> hidden;
    for_each_instruction(shader.entry(), [&](Instruction& in) {
      if (in.sharing == Sharing::non_private && missed(shader, in)) hidden.push_back(&in);
    });
    for (Instruction* in : hidden) in->sharing = Sharing::unshared;
    lower_availability(shader);
    for (Instruction* in : hidden) in->sharing = Sharing::non_private;
  };
}

void combine_keeping_first_execution(Shader& shader) {
  for (Block& block : shader.entry().blocks) {
    const Instruction* first = nullptr;
    for (Instruction& in : block.instructions) {
      if (in.op == Op::barrier && first != nullptr) in.execution = first->execution;
      if (!is_pure(in)) first = in.op == Op::barrier ? &in : nullptr;
    }
  }
  combine_barriers(shader);
}

Mutant after_split(Label label, IrFault fault) {
  return after("split_atomics", label, std::move(fault));
}

}  // namespace

Mutants atomic_mutants() {
  return {
      instead_of("split_atomics",
                 {"atomic_semantics_ignored", "Every atomic is relaxed, whatever it asks for"},
                 on_each([](const Shader&, Instruction& in) {
                   if (in.is_atomic()) in.semantics = in.unequal = {};
                 })),
      instead_of("split_atomics",
                 {"own_buffer_class_not_added", "A buffer atomic's fences do not gain its class"},
                 not_adding(Modes::buffer)),
      instead_of(
          "split_atomics",
          {"own_shared_class_not_added", "A workgroup atomic's fences do not gain its class"},
          not_adding(Modes::shared)),
      instead_of("split_atomics",
                 {"own_image_class_not_added", "An image atomic's fences do not gain its class"},
                 not_adding(Modes::image)),
      instead_of("widen_barriers",
                 {"named_class_ignored", "An atomic is not ordered by a class that it only names"},
                 [](Shader& shader) { split_atomics(shader); }),
      instead_of("widen_barriers",
                 {"named_class_ignored_beside_own",
                  "An atomic that names its own class is not ordered by the others that it names"},
                 widen_unless_own_class_is_named),
      instead_of("split_atomics",
                 {"available_after_release", "An atomic's MakeAvailable lands after its release"},
                 splitting(available_after_release)),
      instead_of("split_atomics",
                 {"visible_before_acquire", "An atomic's MakeVisible lands before its acquire"},
                 splitting(visible_before_acquire)),
      instead_of("split_atomics",
                 {"failed_exchange_relaxed", "A compare-exchange acquires only if it succeeds"},
                 splitting(acquire_only_on_success)),
  };
}

Mutants barrier_mutants() {
  return {
      after(
          "resolve_pointers",
          {"cross_workgroup_memory_ignored", "Kernels ignore CrossWorkgroupMemory, as shaders do"},
          on_each([](const Shader& shader, Instruction& in) {
            if (!shader.is_kernel()) return;
            in.semantics.modes = without(in.semantics.modes, Modes::buffer);
            in.unequal.modes = without(in.unequal.modes, Modes::buffer);
          })),
      instead_of("combine_barriers",
                 {"merge_keeps_first_execution_scope",
                  "Two barriers merge into one with the first one's execution scope"},
                 combine_keeping_first_execution),
      after_split({"buffer_class_dropped", "No barrier covers buffers"}, dropping(Modes::buffer)),
      after_split({"shared_class_dropped", "No barrier covers workgroup memory"},
                  dropping(Modes::shared)),
      after_split({"image_class_dropped", "No barrier covers images"}, dropping(Modes::image)),
      after_split(
          {"buffer_barrier_covers_shared", "A barrier over buffers covers workgroup memory"},
          mistaking(Modes::buffer, Modes::shared)),
      after_split({"image_barrier_covers_buffer", "A barrier over images covers buffers instead"},
                  mistaking(Modes::image, Modes::buffer)),
      after_split({"release_dropped", "No barrier releases"}, on_semantics([](Semantics& each) {
                    each.release = each.make_available = each.sequential = false;
                  })),
      after_split({"acquire_dropped", "No barrier acquires"}, on_semantics([](Semantics& each) {
                    each.acquire = each.make_visible = each.sequential = false;
                  })),
      after("resolve_pointers",
            {"sequential_is_acquire_release", "Sequential consistency is only acquire and release"},
            on_semantics([](Semantics& each) { each.sequential = false; })),
  };
}

Mutants availability_mutants() {
  return {
      after_split({"make_available_dropped", "No barrier makes writes available"},
                  on_semantics([](Semantics& each) { each.make_available = false; })),
      after_split({"make_visible_dropped", "No barrier makes writes visible"},
                  on_semantics([](Semantics& each) { each.make_visible = false; })),
      after_split({"non_private_dropped", "NonPrivate is left off workgroup accesses"},
                  weakening(Sharing::non_private, Sharing::unshared, Modes::shared)),
      after_split({"pointer_availability_dropped", "MakePointerAvailable and Visible are ignored"},
                  weakening(Sharing::coherent, Sharing::non_private, Modes::buffer)),
      after_split({"texel_availability_dropped", "MakeTexelAvailable and Visible are ignored"},
                  weakening(Sharing::coherent, Sharing::non_private, Modes::image)),
      after("resolve_pointers", {"coherent_dropped", "The Coherent decoration is ignored"},
            on_each([](const Shader& shader, Instruction& in) {
              if (shader.memory_model != MemoryModel::glsl450 || in.sharing != Sharing::coherent ||
                  modes_of(shader, in) == Modes::shared) {
                return;
              }
              in.sharing = Sharing::unshared;
              in.scope = Scope::invocation;
            })),
      instead_of("lower_availability",
                 {"write_only_not_available", "A store to a writeonly variable stays incoherent"},
                 availability_missing([](const Shader& shader, const Instruction& in) {
                   return in.base().is_variable() && !shader[in.base().variable()].readable;
                 })),
      instead_of("lower_availability",
                 {"physical_not_available", "An access by device address stays incoherent"},
                 availability_missing(
                     [](const Shader&, const Instruction& in) { return in.base().is_value(); })),
  };
}

}  // namespace litmus::compiler::seeding
