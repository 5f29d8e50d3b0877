#include "results/trait_table.h"

#include <algorithm>
#include <bit>

namespace litmus::results {

constexpr std::size_t tests_in_word = 64;

void TestSet::insert(std::size_t test) {
  words_.resize(std::max(words_.size(), test / tests_in_word + 1));
  words_[test / tests_in_word] |= std::uint64_t{1} << test % tests_in_word;
}

bool TestSet::contains(std::size_t test) const {
  return test / tests_in_word < words_.size() &&
         (words_[test / tests_in_word] >> test % tests_in_word & 1) != 0;
}

std::size_t TestSet::size() const { return count_shared(*this); }

std::size_t TestSet::count_shared(const TestSet& other) const {
  std::size_t count = 0;
  for (std::size_t i = 0; i < std::min(words_.size(), other.words_.size()); ++i)
    count += std::popcount(words_[i] & other.words_[i]);
  return count;
}

TestSet TestSet::operator&(const TestSet& other) const { return without(without(other)); }

TestSet TestSet::operator|(const TestSet& other) const {
  TestSet result = *this;
  result.words_.resize(std::max(words_.size(), other.words_.size()));
  for (std::size_t i = 0; i < other.words_.size(); ++i) result.words_[i] |= other.words_[i];
  return result;
}

TestSet TestSet::without(const TestSet& other) const {
  TestSet result = *this;
  for (std::size_t i = 0; i < std::min(words_.size(), other.words_.size()); ++i)
    result.words_[i] &= ~other.words_[i];
  return result;
}

std::size_t TraitTable::add(std::span<const Trait> traits) {
  for (const Trait& trait : traits) columns_[trait].insert(size_);
  all_.insert(size_);
  return size_++;
}

const TestSet& TraitTable::with(const Trait& trait) const {
  const auto column = columns_.find(trait);
  return column == columns_.end() ? none_ : column->second;
}

}  // namespace litmus::results
