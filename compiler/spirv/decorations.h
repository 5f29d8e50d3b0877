#pragma once

#include <optional>
#include <unordered_map>
#include <vector>

#include "compiler/spirv/reader.h"

namespace litmus::compiler::spirv {

// What the declaration behind a pointer or an image says of the accesses through it.
struct Qualifiers {
  bool coherent = false;
  bool is_volatile = false;
  bool non_writable = false;
  bool non_readable = false;

  Qualifiers operator|(const Qualifiers& other) const {
    return {coherent || other.coherent, is_volatile || other.is_volatile,
            non_writable || other.non_writable, non_readable || other.non_readable};
  }
};

class Decorations {
 public:
  static constexpr Word no_member = ~Word{0};

  // False if the instruction is not a decoration. One whose meaning is not known is refused.
  bool record(const Inst& in);

  // The decoration's first literal, or 0 if it has none.
  std::optional<Word> find(Id target, spv::Decoration decoration, Word member = no_member) const;
  bool has(Id parameter, spv::FunctionParameterAttribute attribute) const;
  Qualifiers qualifiers(Id target, Word member = no_member) const;
  bool anything_is_coherent() const { return anything_is_coherent_; }

 private:
  struct Entry {
    Word member;
    spv::Decoration decoration;
    Word literal;
  };

  std::unordered_map<Id, std::vector<Entry>> entries_;
  bool anything_is_coherent_ = false;
};

}  // namespace litmus::compiler::spirv
