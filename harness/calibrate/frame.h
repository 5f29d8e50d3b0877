// A probe as one program that runs any number of instances: thousands on the GPU, and one for the
// interpreter's search. The bytes are the same, and a table tells each thread what it is.
//
// The search's outcomes bound those of every instance. Instances share no word, so all that one can
// do to another is to make its SIMD-group run a fence or wait, and that only takes outcomes away.
// The meeting and the scratch traffic, which the one instance goes without, are relaxed accesses to
// other words. The program has no backward jump, so it ends whatever the memory does.
#pragma once

#include <random>

#include "harness/calibrate/probe.h"

namespace litmus::calibrate {

// A team is as many threadgroups as the probe has, and runs an instance in each lane.
struct Crowd {
  unsigned teams = 1;
  unsigned scratch_threadgroups = 0;  // that do nothing but disturb the caches
};
inline constexpr unsigned most_teams = 128;

// A launch, with where its results will be.
struct Staged {
  agx::Launch launch;
  std::vector<agx::Address> observed;  // the words of an Outcome, instance after instance
  std::uint32_t token = 0;

  std::uint32_t word_at(agx::Address address) const;
  // Whether every thread has written the token, which is the last thing that it does.
  bool has_ended() const;
};

// Such as "P1:r0" and "x", for each word of an Outcome.
std::vector<std::string> variables_of(const Probe& probe);

class Frame {
 public:
  explicit Frame(const Probe& probe);

  Staged one_instance() const;
  // Each call draws other partners, addresses and delays. Only the contents of memory differ.
  Staged many_instances(Crowd crowd, std::mt19937_64& random) const;

 private:
  struct Draw;

  Staged stage(const Draw& draw) const;

  const Probe& probe_;
  Place extent_;  // how many of each
  std::vector<std::uint8_t> program_;
};

}  // namespace litmus::calibrate
