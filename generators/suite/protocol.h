// How threads hand a payload to one another under one choice of scope, ordering, availability and
// form. Families say who writes, releases, acquires and reads; this spells each step.
#pragma once

#include <optional>
#include <string>

#include "generators/suite/forms.h"
#include "generators/suite/test_builder.h"

namespace litmus::generators::suite {

struct Payload {
  MemoryRef ref;
  std::optional<MemoryRef> neighbour;  // in the forms that touch an adjacent word
};

class Protocol {
 public:
  Protocol(TestBuilder& program, const Choice& choice) : program_(program), choice_(choice) {}

  Payload add_payload(const std::string& name, MemoryKind memory);
  MemoryRef add_flag(const std::string& name);

  void write(ThreadId thread, const Payload& payload, Operand value);
  ThreadRegister read(ThreadId thread, const Payload& payload);

  // Sets the flag, after all that the thread has done.
  void release(ThreadId thread, MemoryRef flag, Operand value);
  // Reads the flag, before all that the thread will do, and adds seeing `value` to the condition.
  // What follows is guarded wherever it would otherwise race.
  void acquire(ThreadId thread, MemoryRef flag, Value value);
  // One of the four above. A read adds the value that closes the cycle to the condition.
  enum class Use : std::uint8_t { payload, flag };
  void perform(ThreadId thread, const CycleAccess& access, const Payload& location, Use use);
  // Orders the thread's earlier accesses before its later ones, for a Sync that separates_accesses.
  void separate(ThreadId thread);

  // The parts of an acquire, for a family with its own way to read the flag.
  Access acquiring(ThreadId thread) const;
  void acquire_fence(ThreadId thread);

  Access relaxed(ThreadId thread) const;
  Access ordered(ThreadId thread, Order order) const;
  void fence(ThreadId thread, Order order);

  // Runs `emit`, inside a called function if the form puts that part in one.
  template <typename Emit>
  void in_call(Called part, ThreadId thread, Emit emit) {
    if (form_.called == part) program_.append(thread, {.opcode = Opcode::call_begin});
    emit();
    if (form_.called == part) program_.append(thread, {.opcode = Opcode::call_end});
  }

 private:
  Scope scope(ThreadId thread) const;
  Semantics semantics_for(Order order) const;
  Access payload_access(ThreadId thread, Opcode opcode) const;
  ThreadRegister load_input(ThreadId thread, Value value);
  void load_payload(ThreadRegister into, MemoryRef ref);
  void read_flag(ThreadRegister into, MemoryRef flag);
  void weaker_fence(WeakerFence side, ThreadId thread);
  // Runs `emit`, with what the form puts around each release, acquire and barrier.
  template <typename Emit>
  void synchronise(ThreadId thread, Emit emit);

  TestBuilder& program_;
  Choice choice_;
  const FormRow& form_ = form_of(choice_);
  std::uint32_t next_word_ = 0;
  std::uint32_t inputs_ = 0;
  std::optional<MemoryRef> spare_;  // what Sync::rmw_fence updates
};

}  // namespace litmus::generators::suite
