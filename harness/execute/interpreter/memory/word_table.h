// Every word that the search has seen accessed: by which SIMD-groups, how, and how late in the
// code.
//
// The search assumes that there are no other accesses until it learns otherwise, and then starts
// again. That loses nothing: the first access that breaks an assumption comes after steps that
// broke none, so the search reaches it.
#pragma once

#include <algorithm>
#include <deque>
#include <unordered_map>
#include <vector>

#include "harness/execute/interpreter/explore.h"
#include "harness/execute/interpreter/group_event.h"
#include "harness/execute/interpreter/lanes/environment.h"

namespace litmus::interpreter {

// Two accesses of one kind, other than `exclusive`, have the same effect in either order: loads,
// and atomics with one commutative operation whose results are unused.
enum class UseKind : std::uint8_t {
  exclusive,
  load,
  add,
  umin,
  smin,
  umax,
  smax,
  bit_and,
  bit_or,
  bit_xor,
};

UseKind kind_of(const GroupEvent& access);
constexpr bool conflict(UseKind a, UseKind b) { return a != b || a == UseKind::exclusive; }

// A group's accesses of one kind to one word, in one phase.
struct Use {
  Use* next = nullptr;  // of the same word; later phases come first
  Phase phase = 0;
  std::uint32_t until = 0;  // the last offset from which the code can still come to one
  std::uint16_t group = 0;
  UseKind kind = UseKind::exclusive;

  bool writes() const { return kind != UseKind::load; }
};

struct Word {
  static constexpr std::uint32_t no_slot = ~0U;

  Use* uses = nullptr;
  std::uint32_t initial = 0;
  std::uint32_t slot = no_slot;  // in State::changes, once something writes it
  // Among symmetric threadgroups any group may be the one to use a word. It counts as that one's
  // own, and this slot holds who it is, until two of them are seen to use it in one execution.
  std::uint32_t owner_slot = no_slot;
  bool has_had_two_owners = false;

  // These two stay as they are until the search starts again.
  std::uint16_t column = 0;  // numbers the shared words of device memory
  bool shared = false;

  bool in_threadgroup_memory = false;
  bool is_read = false;
  bool used_as_image = false;
  bool always_coherent = true;  // and never an image
  bool written_in_a_loop = false;

  bool has_history() const { return shared && !in_threadgroup_memory; }

  template <typename Predicate>
  bool any_use(Predicate holds) const {
    for (const Use* use = uses; use != nullptr; use = use->next) {
      if (holds(*use)) return true;
    }
    return false;
  }
};

class WordTable {
 public:
  // If `is_symmetric`, whatever one threadgroup is seen to do is expected of them all.
  WordTable(Environment& environment, Reductions reductions, bool is_symmetric);

  bool is_symmetric() const { return is_symmetric_; }

  const Word& operator[](WordId id) const { return words_[static_cast<std::size_t>(id)]; }

  WordId device_word(agx::Address address);
  WordId record(unsigned group, const GroupEvent& access, std::uint32_t until);

  // For a loop that comes back to the same state in another phase: from this one on, the phases of
  // the group's threadgroup cannot be told apart.
  void merge_phases(unsigned group, Phase first);
  Phase merged(unsigned group, Phase phase) const {
    return std::min(phase, last_phases_[environment_.grid.threadgroup_of(group)]);
  }

  void note_second_owner(WordId id);
  const std::vector<std::uint32_t>& owner_slots() const { return owner_slots_; }

  // Whether something recorded since the last `classify` breaks an assumption.
  bool outdated() const { return outdated_; }
  void classify();

  // The shared words of device memory, by column.
  const std::vector<WordId>& columns() const { return columns_; }
  const std::vector<std::uint32_t>& slots_of(unsigned threadgroup) const {
    return threadgroup_slots_[threadgroup];
  }

  std::size_t size_in_bytes() const;

 private:
  WordId find(unsigned group, const Access& access);
  WordId record_for(unsigned group, const GroupEvent& access, std::uint32_t until);
  bool add_use(Word& word, const Use& use);
  bool is_contended(const Word& word) const;

  Environment& environment_;
  Reductions reductions_;
  bool is_symmetric_;
  std::vector<Word> words_;
  std::deque<Use> uses_;
  std::unordered_map<agx::Address, WordId> device_ids_;
  std::unordered_map<agx::Address, WordId> threadgroup_ids_;
  std::vector<Phase> last_phases_;  // by threadgroup
  std::vector<std::vector<std::uint32_t>> threadgroup_slots_;
  std::vector<std::uint32_t> owner_slots_;
  std::uint32_t slots_ = 0;
  std::vector<WordId> columns_;
  bool outdated_ = false;
};

}  // namespace litmus::interpreter
