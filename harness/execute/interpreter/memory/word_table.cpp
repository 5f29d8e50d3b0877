#include "harness/execute/interpreter/memory/word_table.h"

#include <fmt/format.h>

#include <limits>
#include <tuple>

#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {
namespace {

// Whether several groups make the uses, and in ways that conflict.
class Contention {
 public:
  explicit Contention(const Use& first) : first_(&first) {}

  bool after(const Use& use) {
    has_several_groups_ |= use.group != first_->group;
    has_conflict_ |= conflict(use.kind, first_->kind);
    return has_several_groups_ && has_conflict_;
  }

  Phase phase() const { return first_->phase; }

 private:
  const Use* first_;
  bool has_several_groups_ = false;
  bool has_conflict_ = false;
};

}  // namespace

UseKind kind_of(const GroupEvent& access) {
  if (!access.access.writes()) return UseKind::load;
  if (!access.access.reads() || access.load_id != LoadId::none) return UseKind::exclusive;
  switch (access.access.atomic) {
    case agx::AtomicOp::add:
    case agx::AtomicOp::sub: return UseKind::add;
    case agx::AtomicOp::umin: return UseKind::umin;
    case agx::AtomicOp::smin: return UseKind::smin;
    case agx::AtomicOp::umax: return UseKind::umax;
    case agx::AtomicOp::smax: return UseKind::smax;
    case agx::AtomicOp::bit_and: return UseKind::bit_and;
    case agx::AtomicOp::bit_or: return UseKind::bit_or;
    case agx::AtomicOp::bit_xor: return UseKind::bit_xor;
    default: return UseKind::exclusive;
  }
}

WordTable::WordTable(Environment& environment, Reductions reductions, bool is_symmetric)
    : environment_(environment),
      reductions_(reductions),
      is_symmetric_(is_symmetric),
      last_phases_(environment.grid.threadgroups(), std::numeric_limits<Phase>::max()),
      threadgroup_slots_(environment.grid.threadgroups()) {}

WordId WordTable::device_word(agx::Address address) {
  const auto [entry, is_new] = device_ids_.try_emplace(address, static_cast<WordId>(words_.size()));
  if (is_new) {
    const std::optional<std::uint32_t> initial = environment_.initial_word(address);
    if (!initial || address % sizeof(std::uint32_t) != 0) {
      throw Undecided(fmt::format("{:#x} is not a word of the launch's memory", address));
    }
    words_.push_back({.initial = *initial});
  }
  return entry->second;
}

WordId WordTable::find(unsigned group, const Access& access) {
  if (!access.in_threadgroup_memory) return device_word(access.address);
  const agx::Address key =
      agx::Address{environment_.grid.threadgroup_of(group)} << 32 | access.address;
  const auto [entry, is_new] =
      threadgroup_ids_.try_emplace(key, static_cast<WordId>(words_.size()));
  if (is_new) words_.push_back({.initial = poison, .in_threadgroup_memory = true});
  return entry->second;
}

WordId WordTable::record(unsigned group, const GroupEvent& access, std::uint32_t until) {
  const WordId id = record_for(group, access, until);
  const Grid& grid = environment_.grid;
  for (unsigned twin = grid.index_in_threadgroup(group); is_symmetric_ && twin < grid.groups();
       twin += grid.groups_each()) {
    if (twin != group) record_for(twin, access, until);
  }
  return id;
}

WordId WordTable::record_for(unsigned group, const GroupEvent& access, std::uint32_t until) {
  environment_.work.spend(8);
  const WordId id = find(group, access.access);
  Word& word = words_[static_cast<std::size_t>(id)];
  const bool writes = access.access.writes();
  if (writes && word.slot == Word::no_slot) {
    word.slot = slots_++;
    if (word.in_threadgroup_memory)
      threadgroup_slots_[environment_.grid.threadgroup_of(group)].push_back(word.slot);
  }

  const auto traits = [&word] {
    return std::tuple(word.used_as_image, word.always_coherent, word.written_in_a_loop,
                      word.is_read);
  };
  const auto before = traits();
  word.is_read |= access.access.reads();
  word.used_as_image |= access.access.through_image;
  word.always_coherent &= access.access.coherent && !access.access.through_image;
  word.written_in_a_loop |= writes && until != access.offset;
  const bool is_new = add_use(word, {.phase = access.phase,
                                     .until = until,
                                     .group = static_cast<std::uint16_t>(group),
                                     .kind = kind_of(access)});
  if (outdated_ || (!is_new && traits() == before)) return id;
  const bool is_owned = word.owner_slot != Word::no_slot && !word.used_as_image;
  outdated_ = word.shared || (!is_owned && is_contended(word));
  return id;
}

// False if the word's uses cover it already.
bool WordTable::add_use(Word& word, const Use& use) {
  Use** place = &word.uses;
  for (; *place != nullptr && (*place)->phase >= use.phase; place = &(*place)->next) {
    environment_.work.spend(1);
    Use& known = **place;
    if (known.phase != use.phase || known.group != use.group || known.kind != use.kind) continue;
    if (known.until >= use.until) return false;
    known.until = use.until;
    return true;
  }
  uses_.push_back(use);
  uses_.back().next = *place;
  *place = &uses_.back();
  return true;
}

void WordTable::merge_phases(unsigned group, Phase first) {
  Phase& last = last_phases_[environment_.grid.threadgroup_of(group)];
  outdated_ |= first < last;
  last = std::min(last, first);
  if (is_symmetric_) std::ranges::fill(last_phases_, Phase{last});
}

// An execution barrier is all that it takes to order two accesses to threadgroup memory.
bool WordTable::is_contended(const Word& word) const {
  if (word.uses == nullptr) return false;
  if (reductions_ == Reductions::off) return true;
  if (word.slot == Word::no_slot) return false;
  // A group can miss its own write to an image, which takes a history to show.
  if (word.used_as_image && word.is_read) return true;
  Contention contention(*word.uses);
  return word.any_use([&](const Use& use) {
    environment_.work.spend(1);
    if (word.in_threadgroup_memory &&
        merged(use.group, use.phase) != merged(use.group, contention.phase())) {
      contention = Contention(use);
    }
    return contention.after(use);
  });
}

void WordTable::note_second_owner(WordId id) {
  outdated_ = words_[static_cast<std::size_t>(id)].has_had_two_owners = true;
}

void WordTable::classify() {
  columns_.clear();
  owner_slots_.clear();
  for (std::size_t id = 0; id < words_.size(); ++id) {
    Word& word = words_[id];
    word.shared = is_contended(word);
    if (!word.has_history()) continue;
    if (is_symmetric_ && !word.has_had_two_owners && !word.used_as_image) {
      if (word.owner_slot == Word::no_slot) word.owner_slot = slots_++;
      owner_slots_.push_back(word.owner_slot);
      word.shared = false;
      continue;
    }
    word.owner_slot = Word::no_slot;
    if (columns_.size() == max_shared_words) {
      throw CutOff(fmt::format("SIMD-groups share more than {} words", max_shared_words));
    }
    word.column = columns_.size();
    columns_.push_back(static_cast<WordId>(id));
  }
  outdated_ = false;
}

std::size_t WordTable::size_in_bytes() const {
  constexpr std::size_t in_a_hash_table = 48;
  return words_.size() * (2 * sizeof(Word) + in_a_hash_table) + uses_.size() * sizeof(Use);
}

}  // namespace litmus::interpreter
