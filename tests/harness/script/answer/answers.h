#pragma once

#include <gmock/gmock.h>

#include "harness/script/answer/answer.h"
#include "harness/script/read/read_script.h"

namespace litmus::script {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

inline Answer answer_to(const std::string& contents, const std::string& path,
                        const LaunchOptions& launch = {}) {
  Result<Answer> found = answer(parse_script(contents, path, launch));
  if (!found) throw std::runtime_error(found.error().what);
  return *std::move(found);
}

// The body begins on line 2 of a.comp.
inline Answer glsl_answer(const std::string& body, const LaunchOptions& launch = {}) {
  return answer_to("#version 450\n" + body, "a.comp", launch);
}

inline std::optional<Finding::Kind> kind_of(const Answer& found) {
  return found.finding ? std::optional(found.finding->kind) : std::nullopt;
}

}  // namespace litmus::script
