#pragma once

#include <gmock/gmock.h>

#include <functional>

#include "harness/script/read/read_script.h"
#include "harness/script/run/run_script.h"

namespace litmus::results {
inline void PrintTo(const TestResult& result, std::ostream* out) {
  *out << name_of(result.status) << ": " << result.reason;
}
}  // namespace litmus::results

namespace litmus::script {

using results::Status;
using results::TestResult;
using ::testing::HasSubstr;

// GLSL, which needs no `#version`, or AmberScript if it begins with `#!amber`.
Script script_from(const std::string& text, const LaunchOptions& launch = {});

// The model must have an answer.
TestResult run_on(const harness::Target& target, const Script& script);

// Through a tool that applies a sed script to the disassembly.
std::string editing(const std::string& sed_script);

// Each software device, under the validation layer. They are opened once for all tests.
const std::vector<harness::Target>& software_devices();
std::vector<harness::TargetOptions> software_device_options();

// A target whose executor is handed another module, or whose states are changed afterwards.
struct Tampering {
  std::function<void(generators::Dispatch&)> before = [](generators::Dispatch&) {};
  std::function<void(State&)> after = [](State&) {};
};
harness::Target tampered(const harness::TargetOptions& options, Tampering tampering);

MATCHER_P2(Ends, status, words, "") {
  return arg.status == status && arg.reason.find(words) != std::string::npos;
}

inline auto Passes() { return Ends(Status::pass, ""); }

extern const std::string reduction;  // of 0 to 63 in `sums[0]`, by two SIMD-groups

}  // namespace litmus::script
