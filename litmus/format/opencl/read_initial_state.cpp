// { [x] = 0; atomic_int y[2] = {0, 1}; 0:r0 = 1; }
#include <fmt/core.h>

#include "litmus/format/opencl/kernel.h"
#include "litmus/limits.h"

namespace litmus::format::opencl {
namespace {

Value read_constant(Scanner& in) {
  if (in.accept_word("true")) return 1;
  if (in.accept_word("false") || in.accept_word("ATOMIC_FLAG_INIT")) return 0;
  const bool is_wrapped = in.accept_word("ATOMIC_VAR_INIT") || in.accept_word("ATOMIC_INIT");
  if (is_wrapped) in.expect("(");
  if (!in.at_value()) in.expected("a number, since memory holds no addresses");
  const Value value = in.value();
  if (is_wrapped) in.expect(")");
  return value;
}

// From after the `[`. As in C, the elements that the list leaves out are 0.
std::vector<Value> read_elements(Scanner& in) {
  const Scanner::Position where = in.position();
  const bool has_length = in.peek() != ']';
  const std::size_t length = has_length ? in.numbered("", "the array's length") : 0;
  in.expect("]");
  std::vector<Value> values;
  if (in.accept("=")) {
    in.expect("{");
    while (!in.accept("}")) {
      if (has_length && values.size() == length) in.expected("'}' at the array's length");
      values.push_back(read_constant(in));
      if (in.peek() != '}' && !in.accept(",")) in.expected("',' or '}'");
    }
  }
  const std::size_t count = has_length ? length : values.size();
  if (count == 0 || count > limits::references) {
    in.fail(where, fmt::format("expected an array of 1 to {} elements", limits::references));
  }
  values.resize(count);
  return values;
}

void read_register_entry(Kernel& kernel, Type type, std::set<std::string_view>& only_mentioned) {
  Scanner& in = kernel.draft.in;
  InitialRegister entry{.thread = kernel.draft.read_thread(), .type = type};
  if (kernel.initial_registers.size() == limits::instructions) {
    in.fail(entry.thread.where, fmt::format("expected at most {} registers", limits::instructions));
  }
  in.expect(":");
  entry.name = {in.position(), in.identifier("a register")};
  if (in.accept("=")) {
    if (in.at_value()) {
      entry.value = in.value();
    } else {
      in.accept("&");
      const std::string_view name = in.identifier("a number or a location");
      if (kernel.find_object(name) == nullptr) {
        kernel.add_object(name, {0});
        only_mentioned.insert(name);
      }
      entry.target = kernel.find_object(name);
      entry.type.is_pointer = true;
    }
  }
  kernel.initial_registers.push_back(entry);
}

void read_location_entry(Kernel& kernel, const Type& type,
                         std::set<std::string_view>& only_mentioned) {
  Scanner& in = kernel.draft.in;
  const bool is_bracketed = in.accept("[");
  const bool was_mentioned = only_mentioned.erase(in.peek_word()) != 0;
  const Object* known = kernel.find_object(in.peek_word());
  if (known != nullptr && !was_mentioned) in.expected("a location that has no initial value yet");
  const std::string_view name = in.identifier("a location, a register or '}'");
  if (is_bracketed) in.expect("]");
  if (known != nullptr && in.peek() == '[') in.expected("an array before what points to it");
  const std::vector<Value> values =
      in.accept("[") ? read_elements(in) : std::vector{in.accept("=") ? read_constant(in) : 0};
  if (known == nullptr) kernel.add_object(name, values);
  Object& object = kernel.objects.at(name);
  object.space = type.space;
  kernel.draft.test.locations[index(object.first)].initial = values.front();
}

}  // namespace

void read_initial_state(Kernel& kernel) {
  Scanner& in = kernel.draft.in;
  std::set<std::string_view> only_mentioned;
  in.expect("{");
  while (!in.accept("}")) {
    if (in.accept(";")) continue;
    const Type type = at_type(in) ? read_pointer(in, read_specifiers(in)) : Type{};
    if (kernel.draft.at_thread_register()) {
      read_register_entry(kernel, type, only_mentioned);
    } else {
      read_location_entry(kernel, type, only_mentioned);
    }
    if (in.peek() != '}' && !in.accept(";")) in.expected("';' or '}'");
  }
  in.accept(";");
}

}  // namespace litmus::format::opencl
