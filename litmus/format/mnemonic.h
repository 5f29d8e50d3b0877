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
// `devices` is Dartagnan's with the scopes of Test::has_devices.
enum class Dialect : std::uint8_t { dartagnan, khronos, devices };

inline Dialect dialect_of(const Test& test) {
  return test.has_devices ? Dialect::devices : Dialect::dartagnan;
}

Instruction read_mnemonic(Scanner& in, Dialect dialect);

std::string write_mnemonic(const Instruction& instruction, Dialect dialect);

}  // namespace litmus::format
