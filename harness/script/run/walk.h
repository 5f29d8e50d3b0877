// Sends a script's runs through a target in order, each from every memory that the one before left.
#pragma once

#include "harness/judge/rerun.h"
#include "harness/script/run/allowed.h"
#include "harness/target.h"

namespace litmus::script {

// What the model knows of the code that is run, which after a tool is not the user's.
struct RunTraits {
  bool uses_subgroups = false;
  bool may_wait = false;
};

struct Subject {
  const Script& written;  // with the claims
  const Answer& answer;   // to that
  const Allowed& allowed;
  const Script& sent;  // with fixed sizes
  std::vector<RunTraits> traits;
  bool is_sound_unfiltered = true;  // even the executions that fail the filter have no fault
};

struct Walked {
  std::optional<Finding> finding;
  // How often each state of `shown` was seen after the last run, and the one that failed, if any.
  std::map<operational::State, std::uint64_t> sightings;
  std::optional<operational::State> forbidden;
};

// `shown` begins with some of Allowed::varying, or else has scalars of the last run only. An
// observer takes the place of the target's compiler and executor.
Walked walk(const harness::Target& target, const Subject& subject,
            std::span<const operational::Watch> shown, const harness::Observer& observer = {});

}  // namespace litmus::script
