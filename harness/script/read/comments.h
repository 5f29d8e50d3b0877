// Dartagnan's @Input, @Output, @Filter and @Config comments in SPIR-V assembly.
#pragma once

#include "harness/script/read/number.h"
#include "harness/script/read/source_text.h"

namespace litmus::script {

// Each `at`, `text` and `name` is a view of the source.
struct Comments {
  // A number, or a list in braces.
  struct Value {
    std::string_view at;
    std::optional<Number> number;
    std::vector<Value> parts;
  };
  struct Input {
    std::string_view name;
    Value value;
  };
  // A number, or a variable with indices.
  struct Operand {
    std::string_view at;
    std::optional<Number> number;
    std::vector<std::uint32_t> indices;
  };
  struct Condition {
    Predicate::Kind kind = Predicate::Kind::compare;
    Comparison comparison = Comparison::equal;
    std::vector<Operand> sides;
    std::vector<Condition> operands;
  };
  struct Assertion {
    std::string_view text;
    Quantifier quantifier = Quantifier::for_all;
    Condition condition;
  };
  struct Config {
    std::string_view at;
    std::uint32_t subgroup_size = 1;
    std::uint32_t subgroups = 1;
    std::uint32_t workgroups = 1;
  };

  std::vector<Input> inputs;
  std::vector<Assertion> outputs;
  std::optional<Assertion> filter;
  std::optional<Config> config;

  bool empty() const { return inputs.empty() && outputs.empty() && !filter && !config; }
};

// Throws ParseError.
Comments parse_comments(const SourceText& source);

}  // namespace litmus::script
