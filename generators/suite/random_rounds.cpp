// The threads of a workgroup work in rounds, as those of a real shader do. Each writes its own
// word, meets the others at a barrier, reads another's word, and meets them again.
#include "generators/suite/random_rounds.h"

#include <fmt/core.h>

#include "generators/suite/protocol.h"
#include "generators/suite/rules.h"

namespace litmus::generators::suite {
namespace {

enum class RoundControl : std::uint8_t { straight, counted_loop, constant_branch, loaded_branch };

// What all the threads have in common.
struct Rounds {
  RoundControl control = RoundControl::straight;
  Value count = 1;
  std::size_t stride = 1;  // to the word that a thread reads
  std::vector<Payload> words;
  MemoryRef setting;  // holds 1, and nothing writes it
  MemoryRef tally;
  std::optional<Update> update;  // of the tally, by the first two threads
};

Choice rounds_choice(Dice& dice) {
  using enum Availability;
  while (true) {
    Choice choice;
    const bool is_kernel = dice.one_in(6);
    if (is_kernel) choice.memory_model = MemoryModel::opencl;
    choice.place = dice.pick({Place::same_subgroup, Place::same_workgroup});
    choice.scope = dice.pick({Scope::subgroup, Scope::workgroup, Scope::workgroup, Scope::device});
    choice.sync =
        dice.pick({Sync::barrier, Sync::barrier, Sync::subgroup_barrier, Sync::fence_barrier});
    choice.payload = dice.pick(all_memories());
    choice.flag = dice.pick(all_memories());
    choice.mask = static_cast<Mask>(1 + dice.below(is_kernel ? 3 : 7));
    choice.availability =
        dice.pick({atomic, access, semantics, access_semantics, semantics_access});
    if (is_kernel && choice.availability != atomic) choice.availability = plain;
    choice.form = dice.pick({Form::plain, Form::plain, Form::call_payload, Form::neighbours});
    choice.addressing = dice.one_in(4) ? Addressing::opaque : Addressing::constant;
    const auto kernel_has = [](MemoryKind memory) {
      return is_one_of(memory, MemoryKind::buffer, MemoryKind::workgroup);
    };
    const bool fits_kernel = kernel_has(choice.payload) && kernel_has(choice.flag) &&
                             choice.sync == Sync::barrier && choice.scope != Scope::subgroup;
    if (scope_fits_place(choice) && sync_fits_place(choice) && mask_fits_payload(choice) &&
        (!is_kernel || fits_kernel)) {
      return choice;
    }
  }
}

void write_rounds(const Rounds& rounds, ThreadId thread, TestBuilder& program, Protocol& protocol) {
  const ThreadRegister value = program.new_scratch(thread);
  const ThreadRegister control = program.new_scratch(thread);
  program.compute(value, Operator::add, static_cast<Value>(index(thread)), 1);
  program.observe(value);

  const LabelId label = program.new_label(thread);
  const bool branches = rounds.control >= RoundControl::constant_branch;
  if (rounds.control == RoundControl::counted_loop) program.place_label(thread, label);
  if (rounds.control == RoundControl::constant_branch)
    program.compute(control, Operator::add, 1, 0);
  if (rounds.control == RoundControl::loaded_branch) program.load(control, rounds.setting, {});
  if (branches) program.branch(control, Comparison::not_equal, 1, label);

  protocol.write(thread, rounds.words[index(thread)], value.id);
  if (rounds.update && index(thread) < 2)
    program.update(program.new_scratch(thread), rounds.tally, *rounds.update,
                   protocol.relaxed(thread));
  protocol.separate(thread);
  const ThreadRegister seen =
      protocol.read(thread, rounds.words[(index(thread) + rounds.stride) % rounds.words.size()]);
  program.compute(value, Operator::mul, value.id, 7);
  program.compute(value, Operator::add, value.id, seen.id);
  protocol.separate(thread);

  if (branches) program.place_label(thread, label);
  if (rounds.control == RoundControl::counted_loop) {
    program.compute(control, Operator::add, control.id, 1);
    program.branch(control, Comparison::less, rounds.count, label);
  }
  protocol.write(thread, rounds.words[index(thread)], value.id);
}

}  // namespace

Update any_update(Dice& dice) {
  using enum Operator;
  return {dice.pick({add, sub, bit_and, bit_or, bit_xor, min, max, unsigned_min, unsigned_max,
                     exchange, compare_exchange}),
          static_cast<Value>(dice.below(19)) - 9, static_cast<Value>(dice.below(2))};
}

Test random_rounds(Dice& dice, std::string name) {
  using enum RoundControl;
  const Choice choice = rounds_choice(dice);
  TestBuilder program(choice);
  Protocol protocol(program, choice);
  const std::size_t threads = dice.one_in(4) ? 3 : 2;
  program.add_threads(choice.place, threads);

  Rounds rounds{
      .control = dice.pick({straight, counted_loop, counted_loop, constant_branch, loaded_branch}),
      .count = static_cast<Value>(2 + dice.below(2)),
      .stride = 1 + dice.below(threads - 1)};
  for (std::size_t each = 0; each < threads; ++each) {
    rounds.words.push_back(protocol.add_payload(fmt::format("w{}_", each), choice.payload));
    program.expect(rounds.words.back().ref.reference, 0);
  }
  if (rounds.control == loaded_branch)
    rounds.setting = program.add_location("setting", MemoryKind::buffer, {.initial = 1});
  if (dice.one_in(2)) {
    rounds.update = any_update(dice);
    rounds.tally = protocol.add_flag("tally");
    program.observe(rounds.tally.reference);
  }
  for (std::size_t each = 0; each < threads; ++each) {
    write_rounds(rounds, static_cast<ThreadId>(each), program, protocol);
  }
  return std::move(program).finish(std::move(name));
}

}  // namespace litmus::generators::suite
