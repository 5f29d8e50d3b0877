// Seeded random programs, small enough for the plain search.
#pragma once

#include <random>

#include "tests/harness/execute/interpreter/rig.h"

namespace litmus::interpreter::rig {

class RandomShaders {
 public:
  explicit RandomShaders(unsigned seed) : random_(seed) {}

  // Every kind of access.
  Shader next();
  // Each thread has that many accesses, all coherent and all to two words, as in the gate's cycles.
  Shader next_contended(const std::vector<unsigned>& accesses);
  // Locks and flags on x, in either memory, round accesses to y.
  Shader next_spinning(unsigned threads);
  // Groups of one threadgroup between execution barriers, which may be in a loop, and at times a
  // thread of another threadgroup.
  Shader next_in_phases(unsigned groups, unsigned phases);
  // Atomics whose results are unused, mostly of one operation, among a few other accesses.
  Shader next_counting(unsigned threads);
  // Threadgroups that all run the same code, and tell themselves apart by what they read.
  Shader next_symmetric(unsigned threadgroups);

 private:
  unsigned below(unsigned bound) { return random_() % bound; }
  bool one_in(unsigned cases) { return below(cases) == 0; }

  Code fence();
  Code access(Result result);
  Code thread(unsigned accesses);
  Code contending_thread(unsigned number, unsigned accesses);
  Code payload(bool is_local);
  Code spin(bool is_local, bool is_lock);
  Code phase_work(unsigned group, Location location);

  std::mt19937 random_;
};

}  // namespace litmus::interpreter::rig
