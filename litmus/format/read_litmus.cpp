// A .litmus file: the heading, the initial values, the directives, then columns and assertions.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "litmus/format/draft.h"
#include "litmus/format/format.h"
#include "litmus/format/words.h"
#include "litmus/limits.h"
#include "litmus/value_type.h"

namespace litmus {
namespace format {
namespace {

bool some_line_opens_block(std::string_view text) {
  for (std::size_t at = 0; (at = text.find('{', at)) != std::string_view::npos; ++at) {
    const std::size_t before = at == 0 ? at : text.find_last_not_of(" \t", at - 1);
    if (before != std::string_view::npos && (text[before] == '\n' || text[before] == '\r')) {
      return true;
    }
  }
  return false;
}

// The rest of the line, short of a comment, or of the initial values if they share the line.
std::string_view unquoted_name(const Scanner& in) {
  std::string_view name = in.rest_of_line();
  if (!some_line_opens_block(in.rest())) name = name.substr(0, name.find('{'));
  for (const std::string_view comment : {" //", "\t//", " (*", "\t(*"}) {
    name = name.substr(0, name.find(comment));
  }
  return name.substr(0, name.find_last_not_of(" \t") + 1);
}

class LitmusReader {
 public:
  LitmusReader(std::string_view text, std::string_view file)
      : draft_(text, file), in_(draft_.in), test_(draft_.test), file_(file) {}

  Test read() {
    read_heading();
    read_block(&LitmusReader::read_initial_value);
    while (in_.peek() == '{') read_block(&LitmusReader::read_directive);
    read_program(draft_);
    resolve_threads();
    draft_.finish_threads();
    refuse_unused_mentions();
    read_assertions(draft_);
    return std::move(test_);
  }

 private:
  struct InitialRegister {
    ThreadMention thread;
    RegisterId id{};
    Value value = 0;
  };

  std::string read_name() {
    if (in_.at_line_start()) return stem_of(file_);
    const std::string_view line = in_.rest_of_line();
    if (line.starts_with('"') && line.find('"', 1) != std::string_view::npos) {
      Scanner ahead = in_;
      ahead.quoted();
      if (ahead.at_line_start()) return in_.quoted();
    }
    const std::string_view name = unquoted_name(in_);
    in_.advance(name.size());
    return name.empty() ? stem_of(file_) : std::string(name);
  }

  void read_heading() {
    if (!in_.accept_word("Vulkan") && !in_.accept_word("VULKAN") && !in_.accept_word("vulkan")) {
      in_.expected("'Vulkan' and the test's name");
    }
    test_.name = read_name();
    // herd's tools put free text here, such as "Cycle=Rfe PodRR Fre".
    while (in_.peek() != '{') {
      if (in_.at_end()) in_.expected("'{' and the initial values");
      if (in_.peek() == '"') {
        test_.comments.push_back(in_.quoted());
      } else {
        in_.advance(1);
      }
    }
  }

  void read_block(void (LitmusReader::*read_entry)()) {
    in_.expect("{");
    while (!in_.accept("}")) {
      if (in_.accept(";")) continue;
      (this->*read_entry)();
      if (in_.peek() != '}' && !in_.accept(";")) in_.expected("';' or '}'");
    }
    in_.accept(";");
  }

  Location& location_of(ReferenceId reference) {
    return test_.locations[index(test_.references[index(reference)].location)];
  }

  // A location needs no initial value. One that no instruction then uses is a slip of the pen.
  ReferenceId read_mentioned_reference() {
    const Scanner::Position where = in_.position();
    const bool is_new = !draft_.find_reference(in_.peek_word());
    const ReferenceId reference = draft_.read_reference();
    if (is_new) only_mentioned_.emplace(reference, where);
    return reference;
  }

  void refuse_unused_mentions() {
    for (const Thread& thread : test_.threads) {
      for (const Instruction& each : thread.instructions) {
        if (each.accesses_memory()) only_mentioned_.erase(each.reference);
      }
    }
    if (only_mentioned_.empty()) return;
    const auto [reference, where] = *only_mentioned_.begin();
    in_.fail(where, fmt::format("expected a location of this test, found '{}'",
                                test_.references[index(reference)].name));
  }

  void read_initial_register() {
    const ThreadMention thread = draft_.read_thread();
    in_.expect(":");
    const RegisterId id = draft_.read_register();
    in_.expect("=");
    if (!in_.at_value()) in_.expected("a number, since no instruction takes an address");
    if (initial_registers_.size() == limits::instructions) {
      in_.fail(thread.where, fmt::format("expected at most {} registers", limits::instructions));
    }
    initial_registers_.push_back({thread, id, in_.value()});
  }

  void read_initial_value() {
    Scanner ahead = in_;
    const std::string_view name = ahead.word("a location, a register or '}'");
    if (ahead.peek() == ':') {
      read_initial_register();
      return;
    }
    if (draft_.find_reference(name)) in_.expected("a location that has no initial value yet");
    in_.identifier("a location");
    if (in_.accept_word("aliases")) {
      const ReferenceId original = read_mentioned_reference();
      draft_.add_reference(name, test_.references[index(original)].location);
      return;
    }
    if (!in_.accept("=")) in_.expected("'=' or 'aliases'");
    in_.accept("&");
    draft_.add_location(
        name, in_.at_value() ? in_.value() : location_of(draft_.read_known_reference()).initial);
  }

  void read_word_offset() {
    const ReferenceId reference = read_mentioned_reference();
    Location& location = location_of(reference);
    const Scanner::Position where = in_.position();
    draft_.tokens[test_.references[index(reference)].location] = {where};
    location.word = in_.numbered("", "a word offset");
    if (*location.word > limits::word_offset) {
      in_.fail(where, fmt::format("expected an offset of at most {}", limits::word_offset));
    }
  }

  void read_type() {
    Location& location = location_of(read_mentioned_reference());
    const auto* found = std::ranges::find(value_types, in_.peek_word(), &TypeProperties::name);
    if (found == value_types.end()) {
      in_.expected("'u32', 'u64', 'f32', 'f64', 'uvec3', 'struct1', 'struct2' or 'struct3'");
    }
    in_.word("a type");
    location.type = static_cast<ValueType>(found - value_types.begin());
  }

  void read_quoted_expectation() {
    const Scanner::Position where = in_.position();
    const std::string line = in_.quoted();
    try {
      Scanner inner(line, file_);
      test_.expectations.push_back(read_expectation(inner));
      if (!inner.at_end()) inner.expected("'&&'");
    } catch (const ParseError&) {
      in_.fail(where, "expected a SATISFIABLE or NOSOLUTION line in this string");
    }
  }

  bool read_spelling() {
    return std::any_of(spelling_words.begin(), spelling_words.end(), [&](const auto& entry) {
      return in_.accept_word(entry.first) && (test_.spelling.*entry.second = true);
    });
  }

  void read_directive() {
    if (in_.accept_word("ssw")) {
      const ThreadMention first = draft_.read_thread();
      draft_.synchronized.emplace_back(first, draft_.read_thread());
    } else if (in_.accept_word("stage")) {
      const bool is_kernel = in_.peek_word() == "kernel";
      const auto stage = is_kernel ? ShaderStage::compute : stage_words.find(in_.peek_word());
      if (!stage) in_.expected("'compute', 'fragment', 'vertex' or 'kernel'");
      in_.word("a stage");
      test_.stage = *stage;
      test_.memory_model = is_kernel ? MemoryModel::opencl : MemoryModel::vulkan;
    } else if (in_.accept_word("helper")) {
      helpers_.push_back(draft_.read_thread());
    } else if (in_.accept_word("word")) {
      read_word_offset();
    } else if (in_.accept_word("type")) {
      read_type();
    } else if (in_.accept_word("host_visible")) {
      location_of(read_mentioned_reference()).host_visible = true;
    } else if (in_.accept_word("physical")) {
      const ReferenceId reference = read_mentioned_reference();
      test_.references[index(reference)].physical = true;
    } else if (in_.accept_word("expect")) {
      read_quoted_expectation();
    } else if (!read_spelling()) {
      in_.expected(
          "'ssw', 'stage', 'helper', 'word', 'type', 'host_visible', 'physical', 'expect' or a "
          "spelling");
    }
  }

  void resolve_threads() {
    for (const InitialRegister& initial : initial_registers_) {
      auto& registers = test_.threads[index(draft_.resolve(initial.thread))].initial_registers;
      std::erase_if(registers, [&](const auto& earlier) { return earlier.first == initial.id; });
      registers.emplace_back(initial.id, initial.value);
    }
    for (const ThreadMention& helper : helpers_) {
      draft_.tokens.try_emplace(draft_.resolve(helper), Token{helper.where});
      test_.threads[index(draft_.resolve(helper))].starts_as_helper = true;
    }
  }

  Draft draft_;
  Scanner& in_;
  Test& test_;
  std::string_view file_;
  std::vector<InitialRegister> initial_registers_;
  std::vector<ThreadMention> helpers_;
  std::map<ReferenceId, Scanner::Position> only_mentioned_;
};

}  // namespace
}  // namespace format

Test parse_litmus(std::string_view text, std::string_view file) {
  return format::LitmusReader(text, file).read();
}

}  // namespace litmus
