// The values of the axes that only the uniform families have.
#pragma once

#include <cstdint>

namespace litmus::generators::suite {

// The memory model that the module declares.
enum class Dialect : std::uint8_t { vulkan, glsl450 };

// How the workgroup size is given.
enum class Sizing : std::uint8_t { literal, specialised };

// How a kernel's rounds are repeated.
enum class Loop : std::uint8_t { unrolled, constant, loaded, do_while, nested };

// Where its barriers stand.
enum class Site : std::uint8_t {
  straight,
  if_constant,  // each barrier is alone in a branch that is always taken
  if_group,     // the condition is on the workgroup's id
  if_loaded,
  else_loaded,
  switch_loaded,
  guarded,     // one branch on a loaded value holds all the rounds
  returned,    // the barriers come after a return that is never taken
  call,        // a function holds only the barrier
  call_deep,   // and is called from another
  call_round,  // a function holds a whole round
};

// How a buffer or an image that invocations share is declared.
enum class Qualifier : std::uint8_t {
  coherent,
  member,  // Coherent is on the block's member, and not on the variable
  volatile_access,
  workgroup_coherent,
  non_private,  // availability and visibility are in the semantics
  parameter,    // Coherent is only on the parameters that point to it
};

// What a function is given to reach memory through.
enum class Parameter : std::uint8_t {
  none,
  array,        // one function stores, another loads, and the caller has the barriers
  array_round,  // one function has a whole round, barriers included
  element,      // the same two, with pointers to single words
  element_round,
};

enum class Initialiser : std::uint8_t { none, zero };

}  // namespace litmus::generators::suite
