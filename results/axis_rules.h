// What the axes say of a set of failures, set against the tests that passed. A trait that passes
// have as often as failures do says nothing, however many failures have it.
#pragma once

#include "results/trait_table.h"

namespace litmus::results {

struct Sample {
  TraitTable failures;
  TraitTable passes;
};

// A test meets it by having any one of the values.
struct AxisValues {
  std::string axis;
  std::vector<std::string> values;

  TestSet tests_in(const TraitTable& table) const;
};

// The fewest that nearly all of `members` meet and that rule out the passes, the most telling
// first. Each has up to `most_values`.
std::vector<AxisValues> least_values(const Sample& sample, const TestSet& members,
                                     std::size_t most_values = 1);

// Splits failures of which nothing else is known into parts that fail for different axis values.
std::vector<TestSet> split_by_axes(const Sample& sample, const TestSet& members);

}  // namespace litmus::results
