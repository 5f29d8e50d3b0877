// What one invocation may do to memory, in the order of its code. A test, SPIR-V, NIR and machine
// code each have one, so that any two can be compared.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "litmus/program/program.h"

namespace litmus::symptoms {

// A word of one of a dispatch's memories, or of workgroup memory.
struct Word {
  static constexpr std::uint32_t in_workgroup = ~std::uint32_t{0};

  std::uint32_t memory = 0;
  std::uint64_t offset = 0;

  auto operator<=>(const Word&) const = default;
};

struct Invocation {
  std::uint32_t workgroup = 0;  // or a quad
  std::uint32_t local = 0;
};

// A write is known by what it leaves in a word that held each of these.
inline constexpr std::array<Value, 7> sample_values{-100, -1, 0, 1, 2, 5, 1000};
using Effect = std::array<Value, sample_values.size()>;

Effect effect_of(const auto& result_for) {
  Effect effect{};
  for (std::size_t i = 0; i < effect.size(); ++i)
    effect[i] = static_cast<Value>(result_for(sample_values[i]));
  return effect;
}

// An access or a barrier.
struct Action {
  model::Operation operation;
  std::optional<Word> word;
  std::optional<Effect> effect;  // of a write whose operands are constants
  bool is_in_loop = false;
  bool is_by_helper = false;

  bool is_coherent_at(Scope scope) const {
    return operation.sharing >= Sharing::coherent && operation.domain >= scope;
  }
};

// Of the code that came out.
struct Outline {
  std::vector<Action> actions;
  // Some of the code was never reached, so what lies behind a branch may be there unseen.
  bool may_lack_loads = false;
  bool may_lack_stores = false;
  bool may_lack_barriers = false;
  bool hangs = false;  // so a loop is left, though it may hold no access
  bool is_machine_code = false;
};

// Of what went in.
struct Intent : Action {
  std::string location;              // its name; empty for a barrier, and for what the frame adds
  Scope reach = Scope::subgroup;     // the narrowest scope that holds all who use the location
  std::optional<std::size_t> index;  // among the thread's instructions
  bool is_guarded = false;           // by a branch or a loop
  bool is_awaited = false;           // a read that its loop goes round on
  bool is_used = true;               // the value that it reads
  bool is_constant = false;          // nothing writes its location
  bool is_before_demote = false;
};

struct Source {
  std::string name;  // "P1"
  Invocation invocation;
  std::vector<Intent> intents;
};

}  // namespace litmus::symptoms
