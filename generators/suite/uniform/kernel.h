// A uniform shader in GLSL: a setup, some rounds and a finish, with its barriers and its rounds
// placed as the choice says.
#pragma once

#include "generators/suite/uniform/launch.h"

namespace litmus::generators::suite {

// The code sees N, the workgroup's size; `i`, the local index; `first`, the global index of its
// invocation 0; and `v`, which starts as its input. A round also sees `round`. BARRIER() stands at
// the chosen site, and macros.h has the macros for memory.
struct Kernel {
  Launch launch;
  std::string declarations;
  std::string setup;
  std::string round;
  std::string finish = "results[first + i] = v;";
  Scope gathers = Scope::workgroup;
  StorageClasses ordered;  // by BARRIER()
  bool uses_subgroups = false;
};

GeneratedShader as_glsl(const Choice& choice, const Kernel& kernel);

}  // namespace litmus::generators::suite
