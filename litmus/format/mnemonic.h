// The dotted word that opens an access or a barrier, such as `st.atom.rel.dv.sc0.semsc0`. The two
// formats differ only in a few spellings and in the order of the parts, so one reader takes both.
#pragma once

#include <cstdint>
#include <string>

#include "litmus/format/scanner.h"
#include "litmus/test.h"

namespace litmus::format {

// A control barrier states one scope. It gathers that scope's invocations, but no more than
// `widest_gathering`, unless it names an execution scope of its own.
Instruction read_mnemonic(Scanner& in, Stage stage, Scope widest_gathering);

std::string write_mnemonic(const Instruction& instruction);

}  // namespace litmus::format
