// What the threads of an OpenCL C test share while it is being read.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

#include "litmus/format/opencl/syntax.h"

namespace litmus::format::opencl {

inline constexpr std::size_t most_unordered_accesses = 4;  // each order of them is a path

// Memory with a name. Its elements are locations with consecutive references.
struct Object {
  std::string_view name;
  ReferenceId first{};
  std::uint32_t length = 1;
  std::optional<StorageClass> space;  // for the threads whose parameters state none
};

struct Parameter {
  Token name;
  Type type;
};

// `0:r0 = 1` or `0:p = x` in the initial state.
struct InitialRegister {
  ThreadMention thread;
  Token name;
  Type type;
  Value value = 0;
  const Object* target = nullptr;
};

// Where a thread stands, as far as the file says.
struct Position {
  std::optional<std::uint32_t> sub_group;
  std::optional<std::uint32_t> work_group;
  std::optional<std::uint32_t> device;
};

struct Function {
  Position position;
  std::vector<Parameter> parameters;
  Statement body;
};

// An index that only the executions can decide.
struct RangeCheck {
  ThreadRegister has_failed;
  Scanner::Position where = 0;
  const Object* object = nullptr;
};

class Kernel {
 public:
  explicit Kernel(Draft& being_read);

  const Object* find_object(std::string_view name) const;
  Object& add_object(std::string_view name, const std::vector<Value>& initial);

  // `r3` is register 3. Any other name, and any temporary, gets a number that the text lacks.
  RegisterId named_register(std::string_view name);
  RegisterId temporary();
  BarrierId barrier(const std::string& label);

  Draft& draft;
  std::map<std::string_view, Object> objects;
  std::vector<InitialRegister> initial_registers;
  std::vector<Function> functions;  // a ThreadId indexes this
  std::vector<RangeCheck> range_checks;
  bool emits_range_checks = false;
  std::size_t statement_count = 0;
  std::size_t steps = 0;  // of lowering, which visits an operand once for each order

 private:
  std::set<std::uint32_t> spelt_registers_;
  std::uint32_t next_register_ = 100;
  std::map<std::string, BarrierId> barriers_;
};

// read_initial_state.cpp
void read_initial_state(Kernel& kernel);

// read_placement.cpp
Position read_position(Scanner& in);  // `@wg 0, dev 0`, if it follows
void read_scope_tree_and_regions(Kernel& kernel);
void place_threads(Kernel& kernel);

// lower_statement.cpp
void lower_thread(Kernel& kernel, ThreadId thread);

}  // namespace litmus::format::opencl
