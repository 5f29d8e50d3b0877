// Fragments of IR as tests write them: a body, which may use the variables below.
#pragma once

#include <string>
#include <string_view>

#include "compiler/ir/rewrite.h"
#include "compiler/ir/validate.h"
#include "tests/compiler/ir_parser/parse.h"

namespace litmus::compiler {

inline Shader shader_of(std::string_view body, std::string_view header = "compute") {
  return parse_ir("shader " + std::string(header) + R"(
    buffer @data binding(0)
    buffer @flag binding(1)
    image @image binding(2)
    shared @tile bytes(8192)
    shared @other bytes(16)
    local @local bytes(8)
    push_constants @push bytes(16)
  )" + std::string(body));
}

// The functions alone, with values numbered in order, so that failures are line diffs.
inline std::string body_of(Shader shader) {
  validate(shader);
  renumber_values(shader);
  const std::string text = print(shader);
  return text.substr(text.find("function"));
}

inline std::string canonical(std::string_view body) { return body_of(shader_of(body)); }

}  // namespace litmus::compiler
