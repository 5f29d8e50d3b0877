// What the model says of the output of a --through tool.
#pragma once

#include "harness/script/run/allowed.h"
#include "harness/transform/through.h"

namespace litmus::script {

// The script with the tool's output for each shader, and with no claims. Throws as the tool does.
Script transformed(Script script, process::Through& tool);

// Why the output is not as good as the input: a race, a fault or a result that is new, or else the
// reason why the model cannot tell.
Result<Answer> judge_output(const Script& output, const Allowed& allowed, bool chains);

// The same for a litmus test's compute shader, which promises that its probes end in an `allowed`
// state. Executions whose state fails the filter promise nothing. A finding says what is new, and
// an error why the model cannot tell.
struct Probed {
  std::span<const State> allowed;  // sorted
  std::function<bool(const State&)> filter;
  bool chains = true;
  bool may_hang = false;
};
Result<std::optional<Finding>> judge_output(const generators::Dispatch& output,
                                            const Probed& promise);

// As that reads it. Object i is memory i.
Result<Lowered> lower_output(const generators::Dispatch& output);

}  // namespace litmus::script
