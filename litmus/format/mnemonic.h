// The dotted word that opens an access or a barrier, such as `st.atom.rel.dv.sc0.semsc0`. The two
// formats differ only in a few spellings and in the order of the parts, so one reader takes both.
#pragma once

#include <cstdint>
#include <string>

#include "litmus/format/scanner.h"
#include "litmus/test.h"

namespace litmus::format {

// A control barrier states one scope. In Khronos' dialect it gathers that scope's invocations, and
// in Dartagnan's no more than a workgroup. Khronos' also lets a plain access state an idle scope.
enum class Dialect : std::uint8_t { dartagnan, khronos };

Instruction read_mnemonic(Scanner& in, Dialect dialect);

std::string write_mnemonic(const Instruction& instruction);

}  // namespace litmus::format
