// Whether one lane can still read what its registers hold.
#pragma once

#include "harness/execute/interpreter/lanes/decoded_program.h"

namespace litmus::interpreter {

// All that decides which instructions a lane executes.
struct LanePosition {
  unsigned line = 0;
  bool is_active = true;
  std::uint16_t depth = 0;

  auto operator<=>(const LanePosition&) const = default;
};

// False only if, on every way on, the lane overwrites each of these before anything reads it.
bool may_be_read(const DecodedProgram& program, LanePosition from, const RegisterSet& halves);

}  // namespace litmus::interpreter
