// How threads hand a payload to one another under one choice of scope, ordering, availability and
// form. Families say who writes, releases, acquires and reads; this spells each step.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "generators/suite/test_builder.h"

namespace litmus::generators::suite {

struct Payload {
  Cell cell;
  std::optional<Cell> neighbour;  // in the forms that touch an adjacent word
};

class Protocol {
 public:
  Protocol(TestBuilder& program, const Choice& choice) : program_(program), choice_(choice) {}

  Payload add_payload(const std::string& name, MemoryKind memory);
  Cell add_flag(const std::string& name);

  void write(ThreadId thread, const Payload& payload, Operand value);
  ThreadRegister read(ThreadId thread, const Payload& payload);

  // Sets the flag, after all that the thread has done.
  void release(ThreadId thread, Cell flag, Operand value);
  // Reads the flag, before all that the thread will do, and adds seeing `value` to the condition.
  // What follows is guarded wherever it would otherwise race.
  void acquire(ThreadId thread, Cell flag, Value value);
  // Orders the thread's earlier accesses before its later ones, for a Sync that separates_accesses.
  void separate(ThreadId thread);

  // The parts of an acquire, for a family with its own way to read the flag.
  Access acquiring(ThreadId thread) const;
  void acquire_fence(ThreadId thread);

  Access relaxed(ThreadId thread) const;

  // Runs `emit`, inside a called function if the choice has that form.
  template <typename Emit>
  void in_call(Form form, ThreadId thread, Emit emit) {
    if (choice_.form == form) program_.append(thread, {.opcode = Opcode::call_begin});
    emit();
    if (choice_.form == form) program_.append(thread, {.opcode = Opcode::call_end});
  }

 private:
  Scope scope(ThreadId thread) const;
  Semantics semantics_for(Order order) const;
  Access ordered(ThreadId thread, Order order) const;
  Access payload_access(ThreadId thread, Opcode opcode) const;
  ThreadRegister load_input(ThreadId thread, Value value);
  void load_payload(ThreadRegister into, Cell cell);
  void read_flag(ThreadRegister into, Cell flag);
  void weaker_fence(Form form, ThreadId thread);
  // Runs `emit`, with what the form puts around each release, acquire and barrier.
  template <typename Emit>
  void synchronise(ThreadId thread, Emit emit);

  TestBuilder& program_;
  Choice choice_;
  std::uint32_t next_word_ = 0;
  std::uint32_t inputs_ = 0;
  std::optional<Cell> spare_;  // what Sync::rmw_fence updates
};

}  // namespace litmus::generators::suite
