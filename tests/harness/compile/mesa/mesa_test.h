#pragma once

#include <gmock/gmock.h>

#include "harness/compile/mesa/mesa_compiler.h"
#include "tests/harness/process/tools.h"

namespace litmus::mesa {

// Skips where there is no Mesa.
class WithMesa : public ::testing::Test {
 protected:
  void SetUp() override {
    try {
      compiler = std::make_unique<MesaCompiler>("");
    } catch (const harness::Unavailable& missing) {
      // A Mesa that is there and does not load is a failure.
      ASSERT_THAT(missing.what(), ::testing::HasSubstr("./dev mesa"));
      GTEST_SKIP() << missing.what();
    }
  }

  std::unique_ptr<MesaCompiler> compiler;
};

}  // namespace litmus::mesa
