// The GLSL macros in which a uniform shader is written. They spell its accesses and its ordering
// for the chosen memory model and kinds of memory.
#pragma once

#include "generators/suite/uniform/launch.h"

namespace litmus::generators::suite {

// The declaration, and for an area `cells` the macros cells_get(at), cells_put(at, value) and
// cells_add(at, value), which is a relaxed atomic.
std::string area_macros(const Choice& choice, const Area& area, std::uint32_t binding);

// A control barrier of the workgroup or the subgroup, with what makes it order these classes.
std::string barrier_statements(const Choice& choice, Scope gathers, StorageClasses classes);

// For an area `flags`: flags_release(at, value), flags_acquire(at) and flags_swap(at, value), which
// adds with both orders. BEFORE_RELEASE() and AFTER_ACQUIRE() are the fences that go with them.
std::string flag_macros(const Choice& choice, const Area& flags);

}  // namespace litmus::generators::suite
