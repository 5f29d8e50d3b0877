// Which tests have which traits, at one bit for each test and trait.
#pragma once

#include <cstdint>
#include <map>
#include <span>
#include <vector>

#include "results/result.h"

namespace litmus::results {

class TestSet {
 public:
  void insert(std::size_t test);
  bool contains(std::size_t test) const;
  std::size_t size() const;
  std::size_t count_shared(const TestSet& other) const;

  TestSet operator&(const TestSet& other) const;
  TestSet operator|(const TestSet& other) const;
  TestSet without(const TestSet& other) const;

 private:
  std::vector<std::uint64_t> words_;
};

class TraitTable {
 public:
  // Returns the test's number.
  std::size_t add(std::span<const Trait> traits);

  const TestSet& all() const { return all_; }
  const std::map<Trait, TestSet>& columns() const { return columns_; }
  const TestSet& with(const Trait& trait) const;

 private:
  std::size_t size_ = 0;
  TestSet all_;
  TestSet none_;
  std::map<Trait, TestSet> columns_;
};

}  // namespace litmus::results
