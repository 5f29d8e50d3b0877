// What a failure cannot do without. A random program's name says nothing of why it fails, so two
// failures are compared by this.
#pragma once

#include <set>
#include <string>

#include "harness/target.h"

namespace litmus::harness {

// All that sets the test apart from relaxed atomic loads and stores of buffers at device scope, as
// "coherent image store" or "fence".
std::set<std::string> features_of(const Test& test);

struct Essence {
  Test test;  // as small and as plain as it can be and still fail
  results::TestResult result;

  // The other has the same finding, the same pass to blame and the same features. It may order its
  // threads by more means, unless such means are all that this one has.
  bool explains(const Essence& other) const;
};

Essence essence_of(const Target& target, const Test& failing, const results::TestResult& failure);

}  // namespace litmus::harness
