// Each scope narrowed, on each kind of instruction that has one.
#include "compiler/mutants/seeding.h"

namespace litmus::compiler::seeding {
namespace {

using Kind = bool (*)(const Instruction&);

bool any_kind(const Instruction&) { return true; }
bool barriers(const Instruction& in) { return in.op == Op::barrier; }
bool atomics(const Instruction& in) { return in.is_atomic(); }
bool coherent_accesses(const Instruction& in) { return in.sharing == Sharing::coherent; }

Mutant narrowing(Label label, Kind kind, Scope from, Scope to,
                 Scope Instruction::* which = &Instruction::scope) {
  return after("resolve_pointers", label, on_each([=](const Shader&, Instruction& in) {
                 if (!kind(in) || in.*which != from) return;
                 in.*which = to;
                 if (in.scope != Scope::invocation) return;
                 // At invocation scope nothing is ordered, available or atomic for anyone else.
                 in.semantics = {};
                 if (in.op != Op::atomic && !barriers(in)) in.sharing = Sharing::non_private;
               }));
}

}  // namespace

Mutants scope_mutants() {
  using enum Scope;
  return {
      narrowing({"barrier_device_to_workgroup", "A device barrier has workgroup scope"}, barriers,
                device, workgroup),
      narrowing({"barrier_queue_family_to_workgroup", "A queue-family barrier has workgroup scope"},
                barriers, queue_family, workgroup),
      narrowing({"barrier_workgroup_to_subgroup", "A workgroup barrier has subgroup scope"},
                barriers, workgroup, subgroup),
      narrowing({"barrier_subgroup_to_invocation", "A subgroup barrier orders no memory"}, barriers,
                subgroup, invocation),
      narrowing({"atomic_device_to_workgroup", "A device atomic has workgroup scope"}, atomics,
                device, workgroup),
      narrowing({"atomic_queue_family_to_workgroup", "A queue-family atomic has workgroup scope"},
                atomics, queue_family, workgroup),
      narrowing({"atomic_workgroup_to_subgroup", "A workgroup atomic has subgroup scope"}, atomics,
                workgroup, subgroup),
      narrowing({"atomic_subgroup_to_invocation", "A subgroup atomic is a plain access"}, atomics,
                subgroup, invocation),
      narrowing({"coherent_device_to_workgroup", "A device-coherent access has workgroup scope"},
                coherent_accesses, device, workgroup),
      narrowing({"coherent_queue_family_to_workgroup",
                 "A queue-family-coherent access has workgroup scope"},
                coherent_accesses, queue_family, workgroup),
      narrowing(
          {"coherent_workgroup_to_subgroup", "A workgroup-coherent access has subgroup scope"},
          coherent_accesses, workgroup, subgroup),
      narrowing({"coherent_subgroup_to_invocation", "A subgroup-coherent access is not coherent"},
                coherent_accesses, subgroup, invocation),
      narrowing({"gather_workgroup_to_subgroup", "A workgroup control barrier gathers a subgroup"},
                barriers, workgroup, subgroup, &Instruction::execution),
      narrowing({"gather_subgroup_to_invocation", "A subgroup control barrier gathers nobody"},
                barriers, subgroup, invocation, &Instruction::execution),
      equivalent(narrowing({"device_to_queue_family", "Device scope is queue-family scope"},
                           any_kind, device, queue_family),
                 "one dispatch runs in one queue family, so both scopes hold the same invocations, "
                 "and AGX has one barrier sequence for both"),
  };
}

}  // namespace litmus::compiler::seeding
