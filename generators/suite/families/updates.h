// Operands for each read-modify-write, chosen so that every one changes the initial value, and so
// that an operator mistaken for another, or signed for unsigned, gives a different result.
#pragma once

#include "generators/suite/axis.h"
#include "generators/suite/test_builder.h"

namespace litmus::generators::suite {

Value initial_value_for(Operator op);

// The nth of four different updates. Each compare-exchange expects the initial value.
Update nth_update(Operator op, std::size_t n);

// Images hold unsigned texels, which have no signed minimum or maximum in GLSL.
bool operator_fits_payload(const Choice& choice);

Axis any_operator(Rule fits);

}  // namespace litmus::generators::suite
