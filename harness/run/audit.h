// A machine can hide a fault by being stronger than it has to be. So the model also judges the
// program on its way there: a tool's output, and the bundled compiler's IR.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "harness/agx_compiler.h"
#include "harness/ir_model/ir_model.h"
#include "harness/run/prediction.h"
#include "results/result.h"

namespace litmus::harness {

class BundledCompiler;

// Of one test.
class Audit {
 public:
  struct Finding {
    std::string where;
    std::uint32_t role_order = 1;
    ir_model::Violation violation;
  };

  // `bundled` is null on the other routes.
  Audit(const Prediction& prediction, const BundledCompiler* bundled);

  void check_tool_output(const generators::Dispatch& dispatch);
  Compiled compile_and_check(const generators::Dispatch& dispatch);

  const std::optional<Finding>& finding() const { return finding_; }
  // Why some stage could not be judged. The test is then not a pass.
  const std::optional<std::string>& gap() const { return gap_; }

  // The first stage that breaks the test, if that can be told.
  std::optional<results::Blame> blame() const;

 private:
  std::optional<results::Blame> blame_machine_pass(const generators::Dispatch& dispatch) const;
  bool breaks_on_interpreter(const Compiled& compiled) const;

  const Prediction& prediction_;
  const BundledCompiler* bundled_;
  ir_model::Promise promise_;
  std::vector<generators::Dispatch> compiled_;
  std::uint32_t tool_outputs_ = 0;
  std::optional<Finding> finding_;
  bool tool_at_fault_ = false;
  std::optional<std::string> gap_;
};

}  // namespace litmus::harness
