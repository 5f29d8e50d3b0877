// A shader in, and what the search makes of its lowering out.
#pragma once

#include <gmock/gmock.h>

#include "harness/script/lower/lower_script.h"
#include "harness/script/read/read_script.h"
#include "litmus/operational/explore.h"

namespace litmus::script::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using Words = std::vector<std::uint32_t>;

// One workgroup unless the options say otherwise. The text's first line is line 1 of "t.comp", and
// it finds `uint o[]` at binding 0, and its local index as `id`.
Script glsl(const std::string& text, unsigned invocations = 1, LaunchOptions options = {});

// With %uint, %bool, the constants %0 to %9 spelt %c0 to %c9, and %out, a buffer of uints at
// binding 0 whose first four are %o0 to %o3.
struct Assembly {
  std::string header;
  std::string decorations;
  std::string declarations;
  std::string body;
  unsigned invocations = 1;
  std::string interface;
};
Script assembled(const Assembly& parts);

class Explored {
 public:
  explicit Explored(Script its_script);

  const Names& names() const { return *lowered.names.at(0); }
  // What a binding ends with, which must be one exact value for each word.
  Words words(std::size_t count, std::uint32_t binding = 0) const;
  std::vector<operational::Scalar> values(std::size_t word, std::uint32_t binding = 0) const;
  // "race on x", "index 4 of a", "stray a[4]", "divergence", "hang", "unwritten a[0]" or "".
  std::string fault() const;

  Script script;
  Lowered lowered;
  operational::Outcomes outcomes;
};

// These also expect the same of the shader after `spirv-opt -O`.
Words results(const Script& script, std::size_t count, std::uint32_t binding = 0);
std::string fault(const Script& script);

std::string refusal(const Script& script);

}  // namespace litmus::script::testing
