#pragma once

#include "generators/suite/dice.h"
#include "generators/suite/test_builder.h"

namespace litmus::generators::suite {

// Any operator, with a small operand of either sign.
Update any_update(Dice& dice);

// The program of RandomKind::rounds.
Test random_rounds(Dice& dice, std::string name);

}  // namespace litmus::generators::suite
