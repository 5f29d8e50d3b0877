// The OpenCL C of one thread, as a tree.
#pragma once

#include <cstdint>
#include <optional>
#include <vector>

#include "litmus/format/draft.h"

namespace litmus::format::opencl {

// Every integer is one word, so a type says only how to compute with it and where it points.
struct Type {
  bool is_pointer = false;
  bool is_unsigned = false;
  bool is_bool = false;
  bool is_void = false;
  std::optional<StorageClass> space;
};

// `a[i]` is kept as `*(a + i)`, and `++a` as `a += 1`.
struct Expression {
  enum class Kind : std::uint8_t {
    number,
    name,
    unary,
    binary,
    assignment,
    postfix,
    choice,
    cast,
    call,
  };

  Kind kind = Kind::number;
  Token token;  // the name, or the operator; of `+=` and `a++`, the `+`
  Value value = 0;
  Type type;  // of a number or a cast
  std::vector<Expression> operands;
  std::size_t height = 0;

  bool is(Kind wanted, std::string_view text) const { return kind == wanted && token.text == text; }
};

struct Statement {
  enum class Kind : std::uint8_t {
    expression,
    declaration,
    sequence,
    block,  // a sequence whose declarations end with it
    choice,
    loop,  // which tests its condition before each iteration
    do_loop,
    leave_loop,
    next_iteration,
    leave_thread,
  };

  Kind kind = Kind::sequence;
  Token token;  // what a declaration names, or else the first word
  Type type;
  std::string_view label;
  std::optional<Expression> expression;  // or the condition, or the initial value
  std::vector<Statement> parts;          // of a choice, its two arms; of a loop, body and step
};

// read_types.cpp
bool at_type(const Scanner& in);
Type read_specifiers(Scanner& in);
Type read_pointer(Scanner& in, Type type);  // a `*` and its qualifiers, if they follow

// read_expression.cpp. `depth` is how deeply the text is nested here.
Expression read_expression(Scanner& in, std::size_t depth);
Expression read_assignment(Scanner& in, std::size_t depth);  // which ends at a comma
void check_depth(const Scanner& in, std::size_t depth);

// read_statement.cpp. From a thread's `{` to its `}`.
Statement read_body(Scanner& in, std::size_t& statement_count);

}  // namespace litmus::format::opencl
