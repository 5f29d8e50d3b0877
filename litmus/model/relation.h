// Sets of events as bit vectors, and relations on them as bit matrices.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <vector>

#include "litmus/limits.h"

namespace litmus::model {

// Events are numbered as they are added, so within a thread in program order.
using EventId = std::uint32_t;

class EventSet {
  static constexpr std::size_t word_count = limits::events / 64;
  using Words = std::array<std::uint64_t, word_count>;

 public:
  struct End {};
  class Iterator {
   public:
    explicit Iterator(const Words& words) : words_(words), bits_(words[0]) { skip_empty_words(); }
    EventId operator*() const { return word_ * 64 + std::countr_zero(bits_); }
    void operator++() {
      bits_ &= bits_ - 1;
      skip_empty_words();
    }
    bool operator==(End) const { return bits_ == 0; }

   private:
    void skip_empty_words() {
      while (bits_ == 0 && ++word_ < word_count) bits_ = words_[word_];
    }

    Words words_;
    std::uint64_t bits_;
    EventId word_ = 0;
  };

  static EventSet only(EventId event) {
    EventSet set;
    set.insert(event);
    return set;
  }

  // The events numbered below `end`.
  static EventSet below(EventId end) {
    EventSet set;
    for (std::size_t i = 0; i < end / 64; ++i) set.words_[i] = ~std::uint64_t{0};
    if (end % 64 != 0) set.words_[end / 64] = bit(end) - 1;
    return set;
  }

  Iterator begin() const { return Iterator(words_); }
  End end() const { return {}; }
  EventId first() const { return *begin(); }

  void insert(EventId event) { words_[event / 64] |= bit(event); }
  void erase(EventId event) { words_[event / 64] &= ~bit(event); }
  bool contains(EventId event) const { return (words_[event / 64] & bit(event)) != 0; }
  bool intersects(const EventSet& other) const { return !(*this & other).empty(); }

  bool empty() const {
    std::uint64_t any = 0;
    for (const std::uint64_t word : words_) any |= word;
    return any == 0;
  }
  std::size_t size() const {
    std::size_t count = 0;
    for (const std::uint64_t word : words_) count += std::popcount(word);
    return count;
  }

  EventSet& operator|=(const EventSet& other) {
    for (std::size_t i = 0; i < word_count; ++i) words_[i] |= other.words_[i];
    return *this;
  }
  friend EventSet operator|(EventSet a, const EventSet& b) { return a |= b; }
  friend EventSet operator&(EventSet a, const EventSet& b) {
    for (std::size_t i = 0; i < word_count; ++i) a.words_[i] &= b.words_[i];
    return a;
  }
  friend EventSet operator-(EventSet a, const EventSet& b) {
    for (std::size_t i = 0; i < word_count; ++i) a.words_[i] &= ~b.words_[i];
    return a;
  }
  friend EventSet operator-(EventSet set, EventId event) {
    set.erase(event);
    return set;
  }
  bool operator==(const EventSet&) const = default;

 private:
  static constexpr std::uint64_t bit(EventId event) { return std::uint64_t{1} << event % 64; }

  Words words_{};
};

// Row `a` holds every `b` that `a` is related to. Assigning to a relation reuses its storage.
class Relation {
 public:
  void clear(std::size_t event_count) { rows_.assign(event_count, {}); }
  void grow(std::size_t event_count) { rows_.resize(event_count); }

  EventSet& operator[](EventId from) { return rows_[from]; }
  const EventSet& operator[](EventId from) const { return rows_[from]; }
  bool operator()(EventId from, EventId to) const { return rows_[from].contains(to); }

  // All that some member of `from` is related to.
  EventSet image(const EventSet& from) const {
    EventSet result;
    for (const EventId event : from) result |= rows_[event];
    return result;
  }

  // The transitive closure, over paths whose inner events are all in `through`.
  void close(const EventSet& through) {
    for (const EventId middle : through) {
      const EventSet onward = rows_[middle];
      if (onward.empty()) continue;
      for (EventSet& row : rows_) {
        if (row.contains(middle)) row |= onward;
      }
    }
  }

  Relation& operator|=(const Relation& other) {
    for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i] |= other.rows_[i];
    return *this;
  }
  bool operator==(const Relation&) const = default;

 private:
  std::vector<EventSet> rows_;
};

}  // namespace litmus::model
