// What the axes say of a set of failures, set against the tests that passed. A trait that passes
// have as often as failures do says nothing, however many failures have it.
#pragma once

#include "results/trait_table.h"

namespace litmus::results {

struct Sample {
  TraitTable failures;
  TraitTable passes;
};

// The fewest traits that nearly all of `members` have and that rule out the passes, the most
// telling first.
std::vector<Trait> least_traits(const Sample& sample, const TestSet& members);

// Splits failures of which nothing else is known into parts that fail for different axis values.
std::vector<TestSet> split_by_axes(const Sample& sample, const TestSet& members);

}  // namespace litmus::results
