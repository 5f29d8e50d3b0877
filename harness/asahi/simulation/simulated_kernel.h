// Answers as Linux's `asahi` driver does, and runs each compute command on the interpreter. It is
// for testing what submits to a GPU, and says nothing about any hardware.
#pragma once

#include <memory>

#include "harness/asahi/kernel.h"
#include "harness/asahi/simulation/simulation.h"

namespace litmus::asahi {

std::unique_ptr<Kernel> simulated_kernel(const Simulation& simulation);

}  // namespace litmus::asahi
