// What each operation does, said once.  Analyses and optimisations ask here.
#pragma once

#include <string_view>

#include "compiler/ir/ir.h"

namespace litmus::compiler {

struct Effects {
  static constexpr int any_number = -1;

  std::string_view name;
  int operands = 2;
  int results = 1;
  bool commutes = false;
  int words_read = 0;  // at its address
  int words_written = 0;
  bool pinned = false;     // matters for more than its results and its words; nothing crosses it
  bool stateful = false;   // its result depends on where it runs
  bool divergent = false;  // lanes with equal operands may get different results
};

const Effects& effects_of(Op op);

inline bool reads_memory(const Instruction& in) { return effects_of(in.op).words_read != 0; }
inline bool writes_memory(const Instruction& in) { return effects_of(in.op).words_written != 0; }
inline bool is_access(const Instruction& in) { return reads_memory(in) || writes_memory(in); }

// Neither atomic nor volatile, so it may be merged, moved or dropped as in sequential code.
bool is_ordinary_access(const Instruction& in);
inline bool is_plain(const Instruction& in, Op op) { return in.op == op && is_ordinary_access(in); }

// Its results depend on its operands alone.
bool is_pure(const Instruction& in);

// It must run even if its results are unused.
bool has_side_effects(const Instruction& in);

// The storage class of an access: none for a local or a push constant. A base that is not a
// variable is taken for a device address, which holds once pointers are resolved.
Modes modes_of(const Shader& shader, const Instruction& access);

// The storage classes that the shader may write.
Modes written_modes(const Shader& shader);

}  // namespace litmus::compiler
