#pragma once

#include <exception>

#include "harness/transform/tool_error.h"
#include "litmus/finding.h"
#include "litmus/format/format.h"
#include "litmus/limits.h"

namespace litmus::harness {

// Runs one step. A limit, a crash or a bad file deep inside it becomes its reason for having no
// result, so that one bad test never ends a run.
template <typename T, typename Step>
Result<T> attempt(Finding::Stage stage, const Step& step) {
  const auto stopped = [stage](Finding::Kind kind, const std::exception& cause) {
    return tl::unexpected<Finding>({kind, stage, cause.what()});
  };
  try {
    return step();
  } catch (const ParseError& error) {
    return stopped(Finding::Kind::unreadable, error);
  } catch (const LimitExceeded& error) {
    return stopped(Finding::Kind::limit, error);
  } catch (const process::ToolError& error) {
    return stopped(
        error.complaint.empty() ? Finding::Kind::no_answer : Finding::Kind::invalid_module, error);
  } catch (const std::exception& error) {
    return stopped(Finding::Kind::no_answer, error);
  }
}

}  // namespace litmus::harness
