// A small program with one question for the GPU.
#pragma once

#include <string>

#include "harness/calibrate/code.h"
#include "harness/execute/interpreter/explore.h"
#include "harness/execute/interpreter/rules.h"

namespace litmus::calibrate {

using interpreter::Outcome;
using interpreter::Rule;

struct Place {
  unsigned threadgroup = 0;
  unsigned group = 0;
  unsigned lane = 0;
};

// Threads of one SIMD-group that have the same code run it together.
struct Thread {
  Place place;
  Code first;
  Code second;  // after Probe::between
};

struct Probe {
  std::string name;
  Rule rule = Rule::values;  // on trial, if the interpreter cannot reach `weak`
  std::vector<Thread> threads;
  // The outcome in question: each thread's saved registers, and then the watched words.
  Outcome weak;
  std::vector<Location> watched;
  Code between;      // run by every lane of the launch
  std::string twin;  // the probe that shows whether this GPU reorders so at all
};

// Each rule's deciding tests, the relaxed shapes, and then the barriers with a part removed. Those
// come last since no driver sends a GPU such sequences.
std::vector<Probe> all_probes();

// The parts of docs/interpreter.md about which the probes say nothing, each with the reason.
std::span<const std::string_view> not_probed();

}  // namespace litmus::calibrate
