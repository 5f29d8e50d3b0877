// A .litmus file: the heading, the initial values, the directives, then columns and assertions.
#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "litmus/format/draft.h"
#include "litmus/format/format.h"
#include "litmus/format/opencl/opencl.h"
#include "litmus/format/words.h"
#include "litmus/limits.h"
#include "litmus/value_type.h"

namespace litmus {
namespace format {
namespace {

class LitmusReader {
 public:
  LitmusReader(std::string_view text, std::string_view file)
      : draft_(text, file), in_(draft_.in), test_(draft_.test), file_(file) {}

  Test read() {
    if (!in_.accept_word("Vulkan") && !in_.accept_word("VULKAN") && !in_.accept_word("vulkan")) {
      in_.expected("'Vulkan' or 'OPENCL', and the test's name");
    }
    read_heading(draft_);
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
    const std::size_t known = test_.references.size();
    const ReferenceId reference = draft_.read_reference();
    if (index(reference) == known) only_mentioned_.emplace(reference, where);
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
    if (in_.peek_word().empty()) in_.expected("a location, a register or '}'");
    if (draft_.at_thread_register()) {
      read_initial_register();
      return;
    }
    const Scanner at_name = in_;
    const std::string name = draft_.read_location_name();
    if (draft_.find_reference(name)) at_name.expected("a location that has no initial value yet");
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

  void read_register_name() {
    const Scanner at_register = in_;
    const RegisterId id = draft_.read_register();
    if (std::ranges::any_of(test_.register_names,
                            [&](const auto& each) { return each.first == id; })) {
      at_register.expected("a register that has no name yet");
    }
    if (draft_.find_register(in_.peek_word())) in_.expected("a name that no register has");
    draft_.name_register(id, in_.identifier("a name"));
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
      test_.has_devices &= is_kernel;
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
    } else if (in_.accept_word("name")) {
      read_register_name();
    } else if (in_.peek_word() == "devices") {
      if (test_.memory_model != MemoryModel::opencl) in_.expected("'stage kernel' first");
      test_.has_devices = in_.accept_word("devices");
    } else if (in_.accept_word("expect")) {
      read_quoted_expectation();
    } else if (!read_spelling()) {
      in_.expected(
          "'ssw', 'stage', 'helper', 'word', 'type', 'host_visible', 'physical', 'name', "
          "'devices', 'expect' or a spelling");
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
  if (is_opencl(text, file)) return parse_opencl(text, file);
  return format::LitmusReader(text, file).read();
}

}  // namespace litmus
