// A shader as Mesa's `nir_print_shader` writes it. This is its syntax alone: what an operation
// means, and whether it is known at all, is for the lowering to say.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace litmus::nir {

// What is not understood is never a pass. The message quotes the line.
struct Unknown : std::runtime_error {
  Unknown(std::string_view what, std::string_view line)
      : std::runtime_error(std::string(what) + ": `" + std::string(line) + "`") {}
};

enum class ValueId : std::uint32_t {};  // the N of %N, below Function::value_count
enum class BlockId : std::uint32_t {};  // indexes Function::blocks

inline constexpr std::size_t most_components = 16;

struct Definition {
  ValueId id{};
  std::uint8_t bits = 32;  // 1 for a Boolean
  std::uint8_t components = 1;
};

struct Source {
  ValueId id{};
  std::uint8_t swizzled = 0;  // how many of `swizzle` are given; with 0, it is the whole value
  std::array<std::uint8_t, most_components> swizzle{};
  BlockId from{};  // in a phi
};

// An intrinsic's `access=coherent|restrict`, or a line of the header.
struct Attribute {
  std::string_view name;
  std::string_view value;
};

// A line such as `%4 = deref_struct &%3->data (ssbo uint[])`. An index is the second source, or
// else the only constant; a wildcard has neither.
struct Deref {
  std::string_view modes;
  std::string_view type;
  std::string_view name;  // of the variable or the member
};

struct Instruction {
  enum class Kind : std::uint8_t { alu, constant, undefined, intrinsic, deref, phi, call, texture };

  Kind kind = Kind::alu;
  // With no `@` and no suffix: "iadd", "load_ssbo", "deref_var", "txf", or the callee's.
  std::string_view name;
  std::optional<Definition> result;
  std::vector<Source> sources;
  // Also an ALU operation's suffixes (`nsw`, `nuw`, `exact`), with empty values. A texture's begin
  // with the role of each source, and end with `dest_type`.
  std::vector<Attribute> attributes;
  std::vector<std::uint64_t> constants;  // by component
  Deref deref;
  std::string_view line;  // with no indentation
};

// `if` and `loop` are read as the branches and jumps that they stand for.
struct Exit {
  enum class Kind : std::uint8_t { jump, branch, leave_function, halt };

  Kind kind = Kind::leave_function;
  Source condition;
  std::array<BlockId, 2> targets{};  // a branch takes the first if its condition holds
};

struct Block {
  std::vector<Instruction> instructions;
  Exit exit;
};

// A `decl_var` line.
struct Variable {
  std::string_view name;
  std::string_view mode;
  std::string_view type;
  std::vector<std::string_view> qualifiers;  // the other words before the type
  std::vector<std::string_view> places;      // what follows the name in brackets
  std::string_view initialiser;
  std::string_view line;
};

// Each loop is a run of blocks that begins with its header. Otherwise their order is the text's.
struct Function {
  std::string_view name;
  bool is_entry_point = false;
  std::string_view preamble;  // the name of a function that runs once, before this one
  std::vector<Variable> variables;
  std::vector<Block> blocks;  // none if it is only declared
  std::uint32_t value_count = 0;
};

struct Shader {
  std::vector<Attribute> header;
  std::vector<Variable> variables;
  std::vector<Function> functions;
};

inline constexpr std::size_t longest_text = std::size_t{64} << 20U;
inline constexpr std::uint32_t most_values = 1U << 20U;  // in a function, and as many blocks
inline constexpr std::size_t deepest_nesting = 256;

// The shader points into `text`. Throws Unknown.
Shader read_shader(std::string_view text);

}  // namespace litmus::nir
