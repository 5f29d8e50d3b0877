// The keywords that the parsers and the writer share. Each list is in its enumeration's order.
#pragma once

#include <array>
#include <cstddef>
#include <optional>
#include <string_view>
#include <utility>

#include "litmus/shader_stage.h"

namespace litmus::format {

template <typename Enum, std::size_t Count>
struct Keywords {
  std::array<std::string_view, Count> words;

  constexpr std::string_view operator[](Enum value) const { return words[index(value)]; }
  constexpr std::optional<Enum> find(std::string_view word) const {
    for (std::size_t i = 0; i < Count; ++i) {
      if (words[i] == word) return static_cast<Enum>(i);
    }
    return std::nullopt;
  }
};

inline constexpr Keywords<Scope, 4> scope_words{{"sg", "wg", "qf", "dv"}};
inline constexpr Keywords<Scope, 4> devices_scope_words{{"sg", "wg", "dv", "all"}};
inline constexpr Keywords<Scope, 4> khronos_scope_words{
    {"scopesg", "scopewg", "scopeqf", "scopedev"}};
inline constexpr Keywords<Scope, 4> execution_scope_words{{"execsg", "execwg", "execqf", "execdv"}};
inline constexpr Keywords<StorageClass, 4> class_words{{"sc0", "sc1", "sc2", "sc3"}};
inline constexpr Keywords<StorageClass, 4> semantics_class_words{
    {"semsc0", "semsc1", "semsc2", "semsc3"}};
inline constexpr Keywords<Order, 5> order_words{{"rlx", "acq", "rel", "acq_rel", "seq_cst"}};
inline constexpr Keywords<Order, 2> failure_order_words{{"failrlx", "failacq"}};
inline constexpr Keywords<Operator, 13> operator_words{
    {"add", "sub", "mul", "div", "and", "or", "xor", "min", "max", "umin", "umax", "xchg", "cas"}};
inline constexpr Keywords<Comparison, 6> branch_words{{"beq", "bne", "blt", "ble", "bgt", "bge"}};
inline constexpr Keywords<Comparison, 6> comparison_words{{"==", "!=", "<", "<=", ">", ">="}};
inline constexpr Keywords<Quantifier, 3> quantifier_words{{"exists", "~exists", "forall"}};
inline constexpr Keywords<Expectation::Count::Of, 4> count_words{{"dr", "rs", "RFINIT", "rf"}};
inline constexpr Keywords<ShaderStage, 3> stage_words{{properties_of(ShaderStage::compute).name,
                                                       properties_of(ShaderStage::fragment).name,
                                                       properties_of(ShaderStage::vertex).name}};

// Arithmetic, labels and branches have no one word.
inline constexpr Keywords<Opcode, 14> opcode_words{{"ld", "st", "rmw", "membar", "cbar", "avdevice",
                                                    "visdevice", "", "", "goto", "", "demote",
                                                    "call", "endcall"}};

inline constexpr std::array<std::pair<std::string_view, bool Spelling::*>, 8> spelling_words{{
    {"opaque_addresses", &Spelling::opaque_addresses},
    {"readonly_loads", &Spelling::read_only_loads},
    {"writeonly_stores", &Spelling::write_only_stores},
    {"vector_components", &Spelling::vector_components},
    {"sample_shading", &Spelling::sample_shading},
    {"glsl450", &Spelling::glsl450},
    {"volatile", &Spelling::volatile_memory},
    {"decorated_variables", &Spelling::decorated_variables},
}};

}  // namespace litmus::format
