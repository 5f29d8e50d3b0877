// Past one of these a module is refused as unsupported. All are far above any litmus shader.
#pragma once

#include <cstddef>
#include <string_view>

namespace litmus::compiler {

struct Limit {
  std::size_t most;
  std::string_view what;

  // Throws UnsupportedSpirv.
  void check(std::size_t count) const {
    if (count > most) refuse();
  }
  [[noreturn]] void refuse() const;
};

inline constexpr Limit max_module_words{1 << 20, "words in a module"};
inline constexpr Limit max_translated_words{1 << 21, "words in all the values of a module"};
inline constexpr Limit max_value_words{1024, "words in one value"};
inline constexpr Limit max_members{1024, "members in one structure"};
inline constexpr Limit max_group_decorations{64, "group decorations on one id"};
inline constexpr Limit max_type_nesting{64, "levels in one type"};
inline constexpr Limit max_values{1 << 18, "values after inlining"};
inline constexpr Limit max_block_instructions{1 << 13, "instructions in one block"};
inline constexpr Limit max_inlined_size{1 << 19, "inlined instructions and operands"};
inline constexpr Limit max_blocks{4096, "blocks in one function"};
inline constexpr Limit max_local_words{2048, "words of function and private variables"};
inline constexpr Limit max_uniform_words{128, "words of addresses and push constants"};
inline constexpr Limit max_registers{128, "registers in use at once"};
inline constexpr Limit max_shared_bytes{32768, "bytes of workgroup memory"};
inline constexpr Limit max_workgroup_size{1024, "invocations in a workgroup"};

}  // namespace litmus::compiler
