#include "litmus/format/draft.h"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "litmus/limits.h"

namespace litmus::format {

std::optional<ReferenceId> Draft::find_reference(std::string_view name) const {
  for (std::size_t i = 0; i < test.references.size(); ++i) {
    if (test.references[i].name == name) return static_cast<ReferenceId>(i);
  }
  return std::nullopt;
}

ReferenceId Draft::add_reference(std::string_view name, LocationId location) {
  if (test.references.size() == limits::references) {
    in.fail(in.position(), fmt::format("expected at most {} locations", limits::references));
  }
  test.references.push_back({.name = std::string(name), .location = location});
  return static_cast<ReferenceId>(test.references.size() - 1);
}

ReferenceId Draft::add_location(std::string_view name, Value initial) {
  test.locations.push_back({.initial = initial});
  return add_reference(name, static_cast<LocationId>(test.locations.size() - 1));
}

std::string Draft::read_location_name() {
  std::string name(in.identifier("a location"));
  if (in.accept("[")) {
    name += fmt::format("[{}]", in.numbered("", "an index"));
    in.expect("]");
  }
  return name;
}

// As in C, `x` and `x[0]` are at one address.
ReferenceId Draft::read_known_reference() {
  if (in.peek_word().empty() || in.at_value()) in.expected("a location of this test");
  const Scanner::Position where = in.position();
  const std::string name = read_location_name();
  std::optional<ReferenceId> reference = find_reference(name);
  if (!reference) {
    reference =
        find_reference(name.ends_with("[0]") ? name.substr(0, name.find('[')) : name + "[0]");
  }
  if (!reference) {
    in.fail(where, fmt::format("expected a location of this test, found '{:.40}'", name));
  }
  return *reference;
}

ReferenceId Draft::read_reference() {
  const std::string name = read_location_name();
  const std::optional<ReferenceId> known = find_reference(name);
  return known ? *known : add_location(name, 0);
}

ThreadMention Draft::read_thread() {
  const Scanner::Position where = in.position();
  return {in.numbered(in.peek() == 'P' ? "P" : "", "a thread, such as P0"), where};
}

ThreadId Draft::resolve(const ThreadMention& mention) const {
  for (std::size_t i = 0; i < test.threads.size(); ++i) {
    if (test.threads[i].number == mention.number) return static_cast<ThreadId>(i);
  }
  in.fail(mention.where, fmt::format("expected a thread of this test, found P{}", mention.number));
}

void Draft::add_thread(const ThreadMention& mention, const Placement& placement) {
  if (test.threads.size() == limits::threads) {
    in.fail(mention.where, fmt::format("expected at most {} threads", limits::threads));
  }
  for (const Thread& earlier : test.threads) {
    if (earlier.number != mention.number) continue;
    in.fail(mention.where, fmt::format("expected a new thread, found P{} again", mention.number));
  }
  test.threads.push_back({.number = mention.number, .placement = placement});
}

bool Draft::at_thread_register() const {
  Scanner ahead = in;
  ahead.advance(ahead.peek_word().size());
  return ahead.peek() == ':';
}

std::optional<RegisterId> numbered_register(std::string_view name) {
  if (!name.starts_with('r')) return std::nullopt;
  std::uint32_t number = 0;
  std::from_chars(name.data() + 1, name.data() + name.size(), number);
  if (name.substr(1) != std::to_string(number)) return std::nullopt;
  return RegisterId{number};
}

std::optional<RegisterId> Draft::find_register(std::string_view name) const {
  const auto found = named_registers_.find(name);
  return found != named_registers_.end() ? found->second : numbered_register(name);
}

void Draft::name_register(RegisterId id, std::string_view name) {
  if (test.register_names.size() == limits::instructions) {
    in.fail(in.position(), fmt::format("expected at most {} registers", limits::instructions));
  }
  named_registers_.emplace(name, id);
  test.register_names.emplace_back(id, name);
}

RegisterId Draft::read_register(std::string_view what) {
  const auto found = named_registers_.find(in.peek_word());
  if (found == named_registers_.end()) return RegisterId{in.numbered("r", what)};
  in.advance(found->first.size());
  return found->second;
}

void Draft::add_instruction(ThreadId thread, const Instruction& instruction, const Token& token) {
  if (++instruction_count_ > limits::instructions) {
    in.fail(in.position(), fmt::format("expected at most {} instructions", limits::instructions));
  }
  std::vector<Instruction>& code = test.threads[index(thread)].instructions;
  tokens[std::pair(thread, code.size())] = token;
  code.push_back(instruction);
}

void Draft::finish_threads() {
  const auto token_of = [&](const Defect& defect) {
    Token last;
    for (const Defect::Part& part : defect.parts) {
      last = std::ranges::max(tokens.at(part), last, {}, &Token::where);
    }
    return last;
  };
  if (const std::vector<Defect> defects = validate(test); !defects.empty()) {
    const Defect first =
        std::ranges::min(defects, {}, [&](const Defect& each) { return token_of(each).where; });
    const auto [where, text] = token_of(first);
    in.fail(where, "expected " + fmt::format(fmt::runtime(first.expected), text));
  }
  for (const auto& [first, second] : synchronized) {
    test.system_synchronizes_with.emplace_back(resolve(first), resolve(second));
  }
}

}  // namespace litmus::format
