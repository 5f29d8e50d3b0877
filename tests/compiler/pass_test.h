#pragma once

#include <gtest/gtest.h>

#include "compiler/passes/passes.h"
#include "tests/compiler/ir_text.h"

namespace litmus::compiler {

// The runner validates only after a pass that reports a change, so the report is checked too.
inline std::string run_pass(bool (*pass)(Shader&), std::string_view body,
                            std::string_view header = "compute") {
  Shader shader = shader_of(body, header);
  const Shader before = shader;
  const bool changed = pass(shader);
  EXPECT_EQ(changed, shader != before);
  return body_of(shader);
}

}  // namespace litmus::compiler

#define EXPECT_PASS(pass, before, after) EXPECT_EQ(run_pass(pass, before), canonical(after))
#define EXPECT_UNCHANGED(pass, body) EXPECT_PASS(pass, body, body)
