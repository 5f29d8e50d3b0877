// A test while it is being read: names are resolved and limits are enforced here, for every format.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include "litmus/format/scanner.h"
#include "litmus/validate.h"

namespace litmus::format {

// A thread as the text names it, kept until the threads have been declared.
struct ThreadMention {
  std::uint32_t number = 0;
  Scanner::Position where = 0;
};

struct Token {
  Scanner::Position where = 0;
  std::string_view text;
};

class Draft {
 public:
  Draft(std::string_view text, std::string_view file, Comments comments = Comments::herd)
      : in(text, file, comments) {}

  std::optional<ReferenceId> find_reference(std::string_view name) const;
  ReferenceId add_reference(std::string_view name, LocationId location);
  ReferenceId add_location(std::string_view name, Value initial);
  std::string read_location_name();  // x, or an element such as x[1]
  ReferenceId read_known_reference();
  ReferenceId read_reference();  // a new name is a new location that starts at 0

  ThreadMention read_thread();  // P1 or 1
  ThreadId resolve(const ThreadMention& mention) const;
  void add_thread(const ThreadMention& mention, const Placement& placement);
  bool at_thread_register() const;  // or any other word before a colon
  std::optional<RegisterId> find_register(std::string_view name) const;
  void name_register(RegisterId id, std::string_view name);
  RegisterId read_register(std::string_view what = "a register, such as r0");
  void add_instruction(ThreadId thread, const Instruction& instruction, const Token& token);

  // Once the threads are all read. Fails at the test's first defect in the text.
  void finish_threads();

  Scanner in;
  Test test;
  std::vector<std::pair<ThreadMention, ThreadMention>> synchronized;
  std::map<Defect::Part, Token> tokens;  // at which each part's defects are reported
  std::set<std::pair<ThreadId, std::string_view>> pointers;  // an OpenCL C thread's

 private:
  std::map<std::string_view, RegisterId> named_registers_;
  std::size_t instruction_count_ = 0;
};

// Of r3, but not of r03.
std::optional<RegisterId> numbered_register(std::string_view name);

// Shaders never take it, since its comparison is false.
inline Instruction free_branch(LabelId label) {
  return {.opcode = Opcode::branch,
          .comparison = Comparison::not_equal,
          .label = label,
          .is_free_choice = true};
}

// From after a file's first word to its first `{`: the name and the description.
void read_heading(Draft& draft);

// A SATISFIABLE or NOSOLUTION line.
Expectation read_expectation(Scanner& in);

// The columns of a .litmus file, from the threads' placements to the last row.
void read_program(Draft& draft);

// All that follows the columns: `locations`, `filter` and the condition.
bool at_assertions(const Scanner& in);
void read_assertions(Draft& draft);

}  // namespace litmus::format
