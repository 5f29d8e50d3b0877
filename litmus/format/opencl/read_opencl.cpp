// An OpenCL C test: the heading, the initial state, a function for each thread, and assertions.
#include <fmt/core.h>

#include <algorithm>

#include "litmus/format/format.h"
#include "litmus/format/opencl/kernel.h"
#include "litmus/format/opencl/opencl.h"
#include "litmus/search/outcomes.h"
#include "litmus/variables.h"

namespace litmus {
namespace format::opencl {
namespace {

bool at_heading(const Scanner& in) {
  const std::string_view word = in.peek_word();
  return word == "OPENCL" || word == "OpenCL" || word == "opencl";
}

bool at_function(Scanner ahead) {
  const std::string_view word = ahead.peek_word();
  if (word == "void" || word == "kernel" || word == "__kernel") return true;
  ahead.advance(word.size());
  return word.find_first_of("0123456789") <= 1 && (ahead.peek() == '@' || ahead.peek() == '(');
}

Parameter read_parameter(Kernel& kernel, const Function& function) {
  Scanner& in = kernel.draft.in;
  Parameter parameter{.type = read_pointer(in, read_specifiers(in))};
  for (const Parameter& earlier : function.parameters) {
    if (earlier.name.text == in.peek_word()) in.expected("a new name for this parameter");
  }
  const Scanner::Position where = in.position();
  const std::string_view name = in.identifier("the parameter's name");
  parameter.name = {where, name};
  if (!parameter.type.is_pointer) {
    if (!in.accept("[")) in.fail(where, fmt::format("expected a pointer, found '{}'", name));
    if (in.at_value()) in.value();
    in.expect("]");
    parameter.type.is_pointer = true;
  }
  if (kernel.find_object(name) == nullptr) kernel.add_object(name, {0});
  std::optional<StorageClass>& space = kernel.objects.at(name).space;
  if (!space) space = parameter.type.space;
  return parameter;
}

void read_function(Kernel& kernel) {
  Scanner& in = kernel.draft.in;
  if (!in.accept_word("kernel")) in.accept_word("__kernel");
  in.accept_word("void");
  kernel.draft.add_thread(kernel.draft.read_thread(), {});
  Function& function = kernel.functions.emplace_back(Function{.position = read_position(in)});
  in.expect("(");
  if (in.rest().starts_with("void)")) in.expect_word("void");
  while (!in.accept(")")) {
    if (!function.parameters.empty() && !in.accept(",")) in.expected("',' or ')'");
    function.parameters.push_back(read_parameter(kernel, function));
  }
  function.body = read_body(in, kernel.statement_count);
}

// Most tests have one device and one scope wider than a work-group, and so are ordinary kernels.
void drop_devices_if_possible(Test& test) {
  std::set<std::uint32_t> devices;
  std::set<Scope> wide_scopes;
  const auto is_scoped = [](const Instruction& each) {
    return each.sharing == Sharing::atomic || each.opcode == Opcode::memory_barrier ||
           each.opcode == Opcode::control_barrier;
  };
  for (const Thread& thread : test.threads) {
    devices.insert(thread.placement.queue_family);
    for (const Instruction& each : thread.instructions) {
      if (is_scoped(each) && each.scope > Scope::workgroup) wide_scopes.insert(each.scope);
    }
  }
  test.has_devices = devices.size() > 1 || wide_scopes.size() > 1;
  if (!test.has_devices) as_one_device(test);
}

// A test cannot hold an access outside its array, so the search must show that there is none.
void refuse_stray_indices(const Kernel& kernel) {
  const Scanner& in = kernel.draft.in;
  std::vector<Variable> flags;
  Condition strays{.predicate = any_of({})};
  for (const RangeCheck& check : kernel.range_checks) {
    flags.emplace_back(check.has_failed);
    strays.predicate.operands.push_back(equals(check.has_failed, 1));
  }
  std::vector<State> states;
  try {
    states = find_outcomes_axiomatically(
                 model::to_program(kernel.draft.test, flags, true),
                 {.listed = flags.size(), .variables = flags, .condition = &strays},
                 limits::search_steps / 25)
                 .states;
  } catch (const LimitExceeded& limit) {
    in.fail(
        kernel.range_checks.front().where,
        fmt::format("expected an index that can be shown to stay in range, but {}", limit.what()));
  }
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (std::ranges::none_of(states, [&](const State& state) { return state[i] != 0; })) continue;
    const auto& [has_failed, where, object] = kernel.range_checks[i];
    in.fail(where, fmt::format("expected an index into '{}' from 0 to {} in every execution",
                               object->name, object->length - 1));
  }
}

void read_kernel(Kernel& kernel) {
  Draft& draft = kernel.draft;
  if (!at_heading(draft.in)) draft.in.expected("'OPENCL' and the test's name");
  draft.in.word("the language");
  draft.test.memory_model = MemoryModel::opencl;
  read_heading(draft);
  read_initial_state(kernel);
  do {
    read_function(kernel);
  } while (at_function(draft.in));
  read_scope_tree_and_regions(kernel);
  place_threads(kernel);
  for (std::size_t i = 0; i < kernel.functions.size(); ++i) {
    lower_thread(kernel, static_cast<ThreadId>(i));
  }
  drop_devices_if_possible(draft.test);
  draft.finish_threads();
  read_assertions(draft);
}

}  // namespace
}  // namespace format::opencl

bool is_opencl(std::string_view text, std::string_view file) {
  return format::opencl::at_heading(format::Scanner(text, file, format::Comments::herd_and_c));
}

Test parse_opencl(std::string_view text, std::string_view file) {
  using namespace format;
  using namespace format::opencl;
  Draft draft(text, file, Comments::herd_and_c);
  Kernel kernel(draft);
  read_kernel(kernel);
  if (!kernel.range_checks.empty()) {
    Draft checked_draft(text, file, Comments::herd_and_c);
    Kernel checked(checked_draft);
    checked.emits_range_checks = true;
    read_kernel(checked);
    refuse_stray_indices(checked);
  }
  return std::move(draft.test);
}

}  // namespace litmus
