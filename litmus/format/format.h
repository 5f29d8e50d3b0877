#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

#include "litmus/test.h"

namespace litmus {

// what() is "file:line:column: expected ...".
struct ParseError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// `file` appears in messages, and names a Khronos test.
Test parse_litmus(std::string_view text, std::string_view file);
Test parse_khronos(std::string_view text, std::string_view file);

// A predicate as in a condition, or a state as a log prints it: "P1:r0=1 x=0" or "1:r0=1; [x]=0;".
Predicate parse_outcome(const Test& test, std::string_view text, std::string_view source);

// In any case of letters. `extension` includes its dot.
bool has_extension(std::string_view path, std::string_view extension);

// Stops once past the limit, which the caller then reports. Throws ParseError.
std::string read_bounded(const std::string& path, std::size_t limit);

// Picks the format by the extension. A file that cannot be read is a ParseError too.
Test read_test(const std::string& path);

std::string write_litmus(const Test& test);
std::string write_instruction(const Test& test, const Instruction& instruction);

// "P0: st.sc0 x, 1", for the instruction at that position in the thread.
std::string write_instruction(const Test& test, ThreadId thread, std::size_t position);

// "exists (P1:r0 == 1 /\ x == 0)".
std::string write_condition(const Test& test, const Condition& condition);

}  // namespace litmus
