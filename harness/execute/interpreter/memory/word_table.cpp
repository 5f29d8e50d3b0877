#include "harness/execute/interpreter/memory/word_table.h"

#include <fmt/format.h>

#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {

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

WordId WordTable::record(unsigned group, const Access& access) {
  WordId id{};
  if (access.in_threadgroup_memory) {
    const agx::Address key =
        agx::Address{environment_.grid.threadgroup_of(group)} << 32 | access.address;
    const auto [entry, is_new] =
        threadgroup_ids_.try_emplace(key, static_cast<WordId>(words_.size()));
    if (is_new) words_.push_back({.initial = poison, .in_threadgroup_memory = true});
    id = entry->second;
  } else {
    id = device_word(access.address);
  }

  Word& word = words_[static_cast<std::size_t>(id)];
  const Word before = word;
  if (access.reads()) word.readers |= only(group);
  if (access.writes()) word.writers |= only(group);
  word.used_as_image |= access.through_image;

  outdated_ |= word.shared ? word != before : is_contended(word);
  return id;
}

bool WordTable::is_contended(const Word& word) const {
  if (reductions_ == Reductions::off) return (word.readers | word.writers) != 0;
  if (word.writers == 0) return false;
  // A group can miss its own write to an image, which takes a history to show.
  return (word.used_as_image && word.readers != 0) ||
         !std::has_single_bit(word.readers | word.writers);
}

void WordTable::classify() {
  columns_.clear();
  for (std::size_t id = 0; id < words_.size(); ++id) {
    Word& word = words_[id];
    word.shared = is_contended(word);
    if (!word.has_history()) continue;
    if (columns_.size() == max_shared_words) {
      throw CutOff(fmt::format("SIMD-groups share more than {} words", max_shared_words));
    }
    word.column = columns_.size();
    columns_.push_back(static_cast<WordId>(id));
  }
  outdated_ = false;
}

}  // namespace litmus::interpreter
