// What a module says about its ids: their decorations and their names.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <tuple>

#include "compiler/spirv/names.h"

namespace litmus::script {

using compiler::spirv::Id;
using compiler::spirv::Inst;
using compiler::spirv::last_enumerant;
using compiler::spirv::name_of;

class Annotations {
 public:
  static constexpr std::uint32_t no_member = ~std::uint32_t{0};

  // Returns whether the instruction is a decoration or a name.
  bool record(const Inst& in);

  // The decoration's first operand, or 0 if it has none.
  std::optional<std::uint32_t> find(Id target, spv::Decoration decoration,
                                    std::uint32_t member = no_member) const;
  bool has(Id target, spv::Decoration decoration, std::uint32_t member = no_member) const {
    return find(target, decoration, member).has_value();
  }
  // Coherent or Volatile.
  bool is_coherent(Id target, std::uint32_t member = no_member) const;

  // Empty if it has none.
  std::string name(Id target, std::uint32_t member = no_member) const;

 private:
  void apply_group(Id group, Id target, std::uint32_t member);

  std::map<std::tuple<Id, std::uint32_t, spv::Decoration>, std::uint32_t> decorations_;
  std::map<std::pair<Id, std::uint32_t>, std::string> names_;
};

}  // namespace litmus::script
