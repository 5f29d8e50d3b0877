// What went in, set against what came out. results/cause_text.cpp reads the wording of a symptom.
#pragma once

#include <functional>
#include <span>

#include "harness/judge/symptoms/outline.h"

namespace litmus::symptoms {

// The most telling first.
enum class Change : std::uint8_t {
  helper_writes,
  access_gone,
  extra_write,
  other_value,
  other_operation,
  not_made_coherent,
  not_coherent,
  loop,
  not_atomic,
  control_barrier,
  order,
  made_private,
};

struct Symptom {
  Change change{};
  std::string text;
};

// Whether the test gains a race, a hang or an outcome if the access becomes another, or nothing.
using Matters = std::function<bool(const Intent& access, std::optional<Opcode> becomes)>;

// One thread's two outlines, and which action each intent became.
struct Aligned {
  const Source& source;
  const Outline& code;
  std::vector<const Action*> became;

  // "P0's store of x"
  std::string name_of(std::size_t intent) const { return source.name + "'s " + noun_for(intent); }
  std::string noun_for(std::size_t intent, bool says_image = false) const;
};

// Of each access by itself. Without `matters`, none is said to be gone or changed.
std::vector<Symptom> compare_accesses(const Aligned& thread, const Matters& matters);

// Of the barriers between them.
std::vector<Symptom> compare_order(const Aligned& thread);

}  // namespace litmus::symptoms
