// The words for an instruction's members in a listing. Private to compiler/agx.
#pragma once

#include <string>

#include "compiler/agx/instruction.h"

namespace litmus::agx {

// A value with no name is shown as its number.
std::string text(Condition value);
std::string text(FloatCondition value);
std::string text(TruthTable value);
std::string text(SpecialRegister value);
std::string text(AtomicOp value);
std::string text(Reduction value);
std::string text(Conversion value);
std::string text(FloatFunction value);
std::string text(ShuffleMode value);
std::string text(Format value);
std::string text(Dimension value);
std::string text(BarrierWord value);

}  // namespace litmus::agx
