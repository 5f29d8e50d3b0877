// The bundled compiler's passes give some operations a meaning that SPIR-V does not. These say it
// again in the specification's terms, so that the model needs no rules of the compiler's.
#pragma once

#include "litmus/program/program.h"

namespace litmus::ir_model {

// Once an atomic's semantics are split off as fences, it stands for what they say.
void rejoin_split_atomics(model::Agent& agent);

// Once availability is lowered, a barrier does nothing for an access that is not coherent itself,
// and an atomic is coherent across the device.
void leave_availability_to_accesses(model::Agent& agent);

}  // namespace litmus::ir_model
