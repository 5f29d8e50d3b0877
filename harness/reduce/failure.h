// A failure, and how to cut its test down without losing it.
#pragma once

#include "harness/target.h"
#include "harness/transform/tool_error.h"

namespace litmus::harness {

struct Failure {
  // The --through command gave no valid module for this one.
  struct OfTool {
    process::ToolError error;
    Module input;
  };

  bool exists() const { return of_tool || result.status == results::Status::fail; }

  Test test;
  results::TestResult result;
  std::optional<OfTool> of_tool;
};

// Of what a tool printed, the first line that tells of an error, or else the last.
std::string_view telling_line(std::string_view printed);

// A device gets several runs, since it may show a failure only by chance.
Failure look_for_failure(const Target& target, const Test& test);

// The test stays race-free. A tool must go on failing in the same words.
Failure reduce(const Target& target, Failure failure);

// With a condition that asks for what was seen, and a name that no other program has.
Failure as_reported(Failure reduced);

}  // namespace litmus::harness
