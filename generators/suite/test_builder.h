// Builds a Test an instruction at a time.
#pragma once

#include <string>
#include <vector>

#include "generators/suite/choice.h"
#include "litmus/test.h"

namespace litmus::generators::suite {

// A location with the storage class in which it is accessed.
struct MemoryRef {
  ReferenceId reference{};
  StorageClass storage = StorageClass::buffer;
};

struct Access {
  Sharing sharing = Sharing::private_access;
  Scope scope = Scope::device;
  Semantics semantics;
};

struct Update {
  Operator op = Operator::exchange;
  Operand operand = Value{0};
  Value expected = 0;  // by a compare-exchange
};

class TestBuilder {
 public:
  // Takes the stage and the spelling from the choice.
  explicit TestBuilder(const Choice& choice);

  void spell_in_glsl450() { test_.spelling.glsl450 = true; }

  ThreadId add_thread(Placement placement);
  // They are numbered from 0, as every family's are.
  void add_threads(Place place, std::size_t count);
  Thread& thread(ThreadId id) { return test_.threads[index(id)]; }
  MemoryRef add_location(std::string name, MemoryKind memory, Location location = {});
  Location& location(LocationId id) { return test_.locations[index(id)]; }

  // Results count from r0 and the rest from r10, so that a test and its twin have one condition
  // however many more registers the test needs.
  ThreadRegister new_result(ThreadId id);
  ThreadRegister new_scratch(ThreadId id);

  void load(ThreadRegister into, MemoryRef ref, const Access& access);
  void store(ThreadId id, MemoryRef ref, Operand value, const Access& access);
  void update(ThreadRegister into, MemoryRef ref, const Update& update, const Access& access);
  void compute(ThreadRegister into, Operator op, Operand left, Operand right);
  void fence(ThreadId id, Scope scope, Semantics semantics);
  // A thread's nth barrier meets the nth of the others.
  void control_barrier(ThreadId id, Scope execution, Scope memory, Semantics semantics);
  void append(ThreadId id, const Instruction& instruction);
  // Makes the thread's latest instruction its first.
  void move_last_to_front(ThreadId id);

  LabelId new_label(ThreadId id);
  void place_label(ThreadId id, LabelId label);
  LabelId begin_loop(ThreadId id);
  void branch(ThreadRegister tested, Comparison comparison, Operand other, LabelId target);
  // The rest of the thread runs only if the register has the value.
  void guard(ThreadRegister tested, Value value);

  // Each adds a term to the condition, which asks for all of them.
  void expect(Variable variable, Value value);
  void expect_not(Variable variable, Value value);
  // Makes the condition ask for any one of its terms.
  void expect_any() { any_term_suffices_ = true; }
  // Checked against the model, though the condition does not name it.
  void observe(Variable variable);

  Test finish(std::string name) &&;

 private:
  struct Counters {
    std::uint32_t results = 0;
    std::uint32_t scratch = 0;
    std::uint32_t labels = 0;
    std::uint32_t barriers = 0;
    std::vector<LabelId> open_guards;
  };

  Test test_;
  std::vector<Counters> counters_;
  std::vector<Predicate> terms_;
  bool any_term_suffices_ = false;
};

}  // namespace litmus::generators::suite
