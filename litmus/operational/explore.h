// The memory model at real sizes: every execution of a workload, found by running it.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <set>

#include "litmus/limits.h"
#include "litmus/operational/workload.h"

namespace litmus::operational {

// One invocation at one step.
struct Site {
  std::uint32_t dispatch = 0;
  std::uint32_t invocation = 0;  // workgroup * workgroup_size + local index
  StepId step = 0;
};

struct Access {
  Site site;
  std::uint64_t address = 0;
  bool writes = false;
};

struct Race {
  // The first thing that the pair would need in order not to race.
  enum class Lack : std::uint8_t {
    ordering,       // nothing orders them: a barrier, or a release and an acquire
    storage_class,  // something does, but its semantics leave out this class
    atomic_scope,   // both are atomic, and the scope of one does not reach the other
    non_private,    // one is private, so `coherent` is missing
    availability,   // the write is not made available as far as the other invocation
    visibility,     // nor is it made visible from there to the read
    one_reference,  // they go through different variables
  };

  Access first;
  Access second;
  Lack lack = Lack::ordering;
};

// At an access, or at a `check`, whose index and bound are then given.
struct Stray {
  Access access;
  std::uint64_t index = 0;
  std::uint64_t bound = 0;
};

struct Divergence {
  Site waiting;  // at a barrier
  Site other;    // at another barrier, at the same one in another iteration, or at its end
};

// A value from workgroup memory never written steers a branch, forms an address, or is left in
// memory that outlasts the dispatch.
struct UnwrittenUse {
  Access read;  // the first at the step that made the value
  Site use;
};

// What an object can hold when a dispatch has ended.
class Contents {
 public:
  // A scalar is stored as one or more cells of `granule` bytes.
  struct Cell {
    Scalar piece;
    std::uint8_t width = 0;  // of the scalar, in bytes; 0 if no dispatch wrote it
    std::uint8_t part = 0;

    auto operator<=>(const Cell&) const = default;
  };
  struct Extent {
    std::uint64_t offset = 0;
    std::uint8_t bytes = 0;
  };

  std::uint64_t size() const { return byte_count; }
  // Sorted, each once. Bytes that are only a part of an inexact scalar may have any value.
  std::vector<Scalar> values(Extent extent) const;
  // The scalars that some execution wrote, in order and with no overlap.
  std::vector<Extent> written() const;

  std::uint64_t byte_count = 0;
  std::uint32_t granule = 4;
  std::vector<Cell> cells;                         // in one execution
  std::map<std::uint32_t, std::set<Cell>> others;  // by cell, in the rest
};

struct Watch {
  std::uint32_t after = 0;  // which dispatch
  ObjectId object{};
  Contents::Extent extent;
};

using State = std::vector<Scalar>;  // one for each watch

enum class Reductions : std::uint8_t { off, on };

struct Question {
  std::vector<Watch> watched;
  // Executions whose state fails this have no race and no ending.
  std::function<bool(const State&)> filter;
  // After a race, go on to find states in which racing reads take other values.
  bool looks_past_races = false;
  // Off, every order of the atomics is tried. That is there to check the reductions against.
  Reductions reductions = Reductions::on;
  std::uint64_t most_steps = limits::workload_steps;
  // Called many times a second, with the share of the allowed work that has been used.
  std::function<void(double)> progress;
};

// Every fault that is given can happen. After one, the search may stop short, so the endings and
// states are only some of the possible ones, and may be none.
struct Outcomes {
  std::optional<Race> race;
  std::optional<Stray> stray;
  std::optional<Divergence> divergence;
  std::optional<Site> unreachable;
  std::vector<Site> hang;  // those that spin for ever, however fairly they are scheduled
  std::optional<UnwrittenUse> unwritten;

  std::vector<std::vector<Contents>> endings;  // by dispatch, then by object; workgroups' are empty
  std::set<State> states;
  // By dispatch, then by step: the accesses, fences and gatherings that some invocation came to.
  std::vector<std::vector<bool>> reached;
  bool is_complete = true;    // there are no other endings or states
  std::uint64_t visited = 0;  // states of the search; 0 if there is in effect one execution

  bool has_fault() const {
    return race || stray || divergence || unreachable || !hang.empty() || unwritten;
  }
};

// The search cannot be exact here, and has found no fault.
struct Undecided : std::runtime_error {
  enum class Cause : std::uint8_t {
    inexact_value,   // it steers a branch or forms an address
    load_buffering,  // a relaxed read might take its value from a write that comes of it
    mixed_atomics,   // of different sizes or scopes at one location
  };

  Undecided(Cause its_cause, Site its_site)
      : std::runtime_error("the search cannot decide"), cause(its_cause), site(its_site) {}

  Cause cause;
  Site site;
};

// A limit was passed, after the search had found these states.
struct CutShort : LimitExceeded {
  CutShort(const LimitExceeded& limit, std::set<State> its_states)
      : LimitExceeded(limit), states(std::move(its_states)) {}

  std::set<State> states;
};

// Throws Undecided, or LimitExceeded if it passes a limit before it has found a fault.
Outcomes explore(const Workload& workload, const Question& question = {});

}  // namespace litmus::operational
