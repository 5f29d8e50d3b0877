// The part of Machine that lets a read take a write that has not been made yet. The write is
// promised where the read needs it, and an execution counts only if its invocation goes on to make
// it.
#include <algorithm>

#include "litmus/operational/machine.h"

namespace litmus::operational {
namespace {

// At one location. A value that feeds on its own promise would otherwise make them without end.
constexpr std::size_t most_promises = 64;

}  // namespace

void Machine::learn_promise(Visit& visit, InvocationId reader) {
  const Actor& actor = visit.actor;
  if (visit.traits->promises.size() == most_promises ||
      actor.step().operation.sharing != Sharing::atomic) {
    notes_.doubt.emplace(Undecided::Cause::load_buffering, actor.site());
    return budget_.wind_down();
  }
  lessons_.note_promise(*visit.traits, {reader, actor.id, visit.access.time, actor.self.step,
                                        visit.place.window, actor.self.operands});
}

// Nothing if it cannot come straight after that write.
std::optional<Scalar> Machine::promised_value(const Prepared& code, const Traits::Promise& promise,
                                              const Write& before) const {
  const Step& step = code.steps[promise.step];
  if (step.kind == Step::Kind::compare_exchange && before.value.bits != promise.operands[2].bits)
    return std::nullopt;
  return step.kind == Step::Kind::update ? step.apply(before.value, promise.operands[1])
                                         : promise.operands[1];
}

// `oldest` is the oldest write that the access may follow, if it only reads and if it writes.
void Machine::add_promise_choices(const Prepared& code, InvocationId id, const Invocation& self,
                                  const Traits& traits, const History& history,
                                  std::array<std::uint32_t, 2> oldest,
                                  std::vector<Choice>& choices) const {
  const std::vector<Write>& writes = history.writes;
  const Step& step = code.steps[self.step];
  budget_.spend(4 * traits.promises.size() * writes.size());
  for (std::uint32_t promise = 0; promise < traits.promises.size(); ++promise) {
    if (traits.promises[promise].reader != id || step.kind == Step::Kind::store ||
        std::ranges::count(writes, promise, &Write::promise) != 0) {
      continue;
    }
    for (std::uint32_t position = oldest[0]; position < writes.size(); ++position) {
      if (writes[position].is_taken ||
          !promised_value(code, traits.promises[promise], writes[position]))
        continue;
      choices.push_back({id, position, Choice::Kind::promise, false, promise});
    }
  }
  if (traits.promises.empty() || step.kind == Step::Kind::load || is_made_a_load(step, self))
    return;
  // Any step will do that makes the same write, since the read may have led it another way.
  const model::Operation& own = code.operation(self.step, true);
  for (std::uint32_t position = oldest[1]; position + 1 < writes.size(); ++position) {
    const Write& promised = writes[position + 1];
    if (promised.is_outstanding && promised.access.who.first == id &&
        promised.access.operation->opcode == own.opcode &&
        promised.access.operation->scope == own.scope &&
        promised_value(code, {.step = self.step, .operands = self.operands}, writes[position]) ==
            promised.value) {
      choices.push_back({id, position, Choice::Kind::fulfilment});
    }
  }
}

void Machine::promise(Visit& visit, const Choice& choice) {
  Actor& actor = visit.actor;
  const Traits::Promise& promised = visit.traits->promises[choice.promise];
  std::vector<Write>& writes = edit_history(visit).writes;
  Write& before = writes[choice.position];
  Write write{.value = *promised_value(actor.code, promised, before),
              .access = {&actor.code.operation(promised.step, true),
                         promised.window,
                         {promised.writer, promised.writer}},
              .promise = choice.promise,
              .is_outstanding = true};
  if (write.access.operation->reads()) {
    before.is_taken = true;
    write.message = before.message;
    write.doubt = before.doubt;
  }
  // The read must take this write, or a later one.
  const Fact known{
      .carrier = own_carrier, .kind = Fact::Kind::read, .subject = visit.place.location()};
  actor.self.knowledge.facts.add({known.key(), write.name().who, write.name().time});
  if (choice.position + 1 == writes.size()) set_value(visit, write.value);
  writes.insert(writes.begin() + choice.position + 1, std::move(write));
  ++actor.state.promises;
}

void Machine::fulfil(Visit& visit, std::uint32_t position) {
  Actor& actor = visit.actor;
  Knowledge& knowledge = actor.self.knowledge;
  // Its readers have already run, so it is too late to tell them anything.
  const Message message =
      actor.code.synchronization.write({actor.id, &knowledge, visit.access.operation});
  has_speculative_fault_ |= !message.empty();
  Write& write = edit_history(visit).writes[position];
  write.access = visit.access;
  write.causes = pass_on_causes(visit);
  write.is_outstanding = false;
  knowledge.time = visit.access.time + 1;
  --actor.state.promises;
}

// What was found while a promise was outstanding is now known to happen.
void Machine::end_speculation(Snapshot& state, const Site& site) {
  is_speculative_ = false;
  if (std::exchange(has_speculative_fault_, false)) {
    note_doubt(Undecided::Cause::load_buffering, site);
    throw Finished{};
  }
  if (!state.race || question_.filter) return;
  note(notes_.outcomes.race, *state.race);
  if (!question_.looks_past_races) throw Finished{};
}

}  // namespace litmus::operational
