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

inline constexpr Limit kModuleWords{1 << 20, "words in a module"};
inline constexpr Limit kTranslatedWords{1 << 21, "words in all the values of a module"};
inline constexpr Limit kValueWords{1024, "words in one value"};
inline constexpr Limit kTypeNesting{64, "levels in one type"};
inline constexpr Limit kValues{1 << 18, "values after inlining"};
inline constexpr Limit kBlockInstructions{1 << 13, "instructions in one block"};
inline constexpr Limit kInlinedSize{1 << 19, "inlined instructions and operands"};
inline constexpr Limit kBlocks{4096, "blocks in one function"};
inline constexpr Limit kLocalWords{2048, "words of function and private variables"};
inline constexpr Limit kUniformWords{128, "words of addresses and push constants"};
inline constexpr Limit kRegisters{128, "registers in use at once"};
inline constexpr Limit kSharedBytes{32768, "bytes of workgroup memory"};
inline constexpr Limit kWorkgroupSize{1024, "invocations in a workgroup"};

}  // namespace litmus::compiler
