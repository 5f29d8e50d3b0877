// Sets of events as bit vectors, and relations on them as bit matrices.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <utility>
#include <vector>

#include "litmus/limits.h"

namespace litmus::model {

// Events are numbered as they are added, so within a thread in program order.
using EventId = std::uint32_t;

class EventSet {
  static constexpr std::size_t word_count = limits::events / 64;
  using Bits = std::array<std::uint64_t, word_count>;

 public:
  struct End {};
  class Iterator {
   public:
    explicit Iterator(const Bits& words) : words_(words), bits_(words[0]) { skip_empty_words(); }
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

    Bits words_;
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
  friend class Relation;
  static constexpr std::uint64_t bit(EventId event) { return std::uint64_t{1} << event % 64; }

  Bits words_{};
};

// The identity relation on a set.
struct Only {
  const EventSet& events;
};
inline Only only(const EventSet& events) { return {events}; }

// Row `a` holds every `b` that `a` is related to. `>>` composes, and binds tighter than `&`, which
// binds tighter than `|`.
class Relation {
 public:
  explicit Relation(std::size_t event_count = 0) : rows_(event_count) {}

  // Relates each of `from` to the set that `row` gives for it.
  template <typename Row>
  Relation(std::size_t event_count, const EventSet& from, const Row& row) : rows_(event_count) {
    for (const EventId event : from) rows_[event] = row(event);
  }

  void grow(std::size_t event_count) { rows_.resize(event_count); }

  EventSet& operator[](EventId from) { return rows_[from]; }
  const EventSet& operator[](EventId from) const { return rows_[from]; }
  bool operator()(EventId from, EventId to) const { return rows_[from].contains(to); }
  bool operator==(const Relation&) const = default;

  // All that some member of `from` is related to.
  EventSet image(const EventSet& from) const {
    EventSet result;
    for (EventId first = 0; first < rows_.size(); first += 64) {
      for (std::uint64_t bits = from.words_[first / 64]; bits != 0; bits &= bits - 1) {
        result |= rows_[first + std::countr_zero(bits)];
      }
    }
    return result;
  }

  // Those that are related to anything.
  EventSet domain() const {
    EventSet result;
    for (EventId event = 0; event < rows_.size(); ++event) {
      if (!rows_[event].empty()) result.insert(event);
    }
    return result;
  }

  Relation& operator|=(const Relation& other) {
    for (std::size_t i = 0; i < rows_.size(); ++i) rows_[i] |= other.rows_[i];
    return *this;
  }
  friend Relation operator|(Relation a, const Relation& b) { return std::move(a |= b); }
  friend Relation operator|(Relation a, Only b) {
    for (const EventId event : b.events) a[event].insert(event);
    return a;
  }
  friend Relation operator&(Relation a, const Relation& b) {
    for (std::size_t i = 0; i < a.rows_.size(); ++i) a.rows_[i] = a.rows_[i] & b.rows_[i];
    return a;
  }
  friend Relation operator>>(Relation a, const Relation& b) {
    for (EventSet& row : a.rows_) {
      if (!row.empty()) row = b.image(row);
    }
    return a;
  }
  friend Relation operator>>(Relation a, Only b) {
    for (EventSet& row : a.rows_) row = row & b.events;
    return a;
  }
  friend Relation operator>>(Only a, Relation b) {
    for (const EventId event : EventSet::below(b.rows_.size()) - a.events) b[event] = {};
    return b;
  }

  friend Relation transitive_closure(Relation a) {
    const EventSet sources = a.domain();
    for (const EventId middle : sources& a.image(sources)) {
      for (EventSet& row : a.rows_) {
        if (row.contains(middle)) row |= a[middle];
      }
    }
    return a;
  }

 private:
  std::vector<EventSet> rows_;
};

}  // namespace litmus::model
