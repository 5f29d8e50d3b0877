// Dartagnan places each thread in its heading. herd places them all in a tree after the last one,
// and may then give each location a region.
#include <fmt/core.h>

#include <algorithm>

#include "litmus/format/opencl/kernel.h"

namespace litmus::format::opencl {
namespace {

using Level = std::optional<std::uint32_t> Position::*;

Level level_named(std::string_view word) {
  if (word == "sg" || word == "sub_group") return &Position::sub_group;
  if (word == "wg" || word == "work_group") return &Position::work_group;
  return word == "dev" || word == "device" ? &Position::device : nullptr;
}

class ScopeTreeReader {
 public:
  explicit ScopeTreeReader(Kernel& kernel) : kernel_(kernel), in_(kernel.draft.in) {}

  void read() {
    const Scanner::Position where = in_.position();
    do {
      read_group({}, 0);
    } while (in_.peek() == '(');
    for (std::size_t i = 0; i < kernel_.functions.size(); ++i) {
      if (placed_.contains(static_cast<ThreadId>(i))) continue;
      in_.fail(where, fmt::format("expected P{} in this scope tree",
                                  kernel_.draft.test.threads[i].number));
    }
  }

 private:
  void read_group(Position position, std::size_t depth) {
    check_depth(in_, depth);
    in_.expect("(");
    constexpr std::string_view ungrouped[] = {"work_item",       "wi",          "kernel",
                                              "all_svm_devices", "all_devices", "system"};
    if (const Level level = level_named(in_.peek_word())) {
      position.*level = counts_.*level = (counts_.*level ? *(counts_.*level) + 1 : 0);
    } else if (std::ranges::count(ungrouped, in_.peek_word()) == 0) {
      in_.expected("'all_devices', 'device', 'work_group', 'sub_group' or 'work_item'");
    }
    in_.word("a scope");
    while (!in_.accept(")")) {
      if (in_.peek() == '(') {
        read_group(position, depth + 1);
      } else {
        place(kernel_.draft.read_thread(), position);
      }
    }
  }

  void place(const ThreadMention& mention, const Position& position) {
    const ThreadId thread = kernel_.draft.resolve(mention);
    Position& own = kernel_.functions[index(thread)].position;
    if (!placed_.insert(thread).second || own.sub_group || own.work_group || own.device) {
      in_.fail(mention.where, fmt::format("expected one place for P{}", mention.number));
    }
    own = position;
  }

  Kernel& kernel_;
  Scanner& in_;
  Position counts_;  // the last number given at each level
  std::set<ThreadId> placed_;
};

void read_regions(Kernel& kernel) {
  Scanner& in = kernel.draft.in;
  do {
    const auto object = kernel.objects.find(in.peek_word());
    if (object == kernel.objects.end()) in.expected("a location of this test");
    in.word("a location");
    in.expect(":");
    const bool is_local = in.accept_word("local");
    if (!is_local && !in.accept_word("global")) in.expected("'global' or 'local'");
    object->second.space = is_local ? StorageClass::workgroup : StorageClass::buffer;
  } while (in.accept(","));
}

// Gives each thread that has no group at this level one to itself.
void fill_level(std::vector<Function>& functions, Level level) {
  std::set<std::uint32_t> taken;
  for (const Function& each : functions) {
    if (each.position.*level) taken.insert(*(each.position.*level));
  }
  std::uint32_t next = 0;
  for (Function& each : functions) {
    if (each.position.*level) continue;
    while (taken.contains(next)) ++next;
    each.position.*level = next++;
  }
}

}  // namespace

Position read_position(Scanner& in) {
  Position position;
  if (!in.accept("@")) return position;
  do {
    const Level level = level_named(in.peek_word());
    if (level == nullptr || position.*level) in.expected("'sg', 'wg' or 'dev', each at most once");
    in.word("a group");
    position.*level = in.numbered("", "the group's number");
  } while (in.accept(","));
  return position;
}

void read_scope_tree_and_regions(Kernel& kernel) {
  Scanner& in = kernel.draft.in;
  if (in.accept_word("scopeTree") || in.accept_word("scopes")) {
    in.accept(":");
    ScopeTreeReader(kernel).read();
  }
  if (in.accept_word("regions")) {
    in.expect(":");
    read_regions(kernel);
  } else if (kernel.draft.at_thread_register()) {
    read_regions(kernel);
  }
}

void place_threads(Kernel& kernel) {
  fill_level(kernel.functions, &Position::sub_group);
  fill_level(kernel.functions, &Position::work_group);
  for (std::size_t i = 0; const Function& each : kernel.functions) {
    const auto& [sub_group, work_group, device] = each.position;
    kernel.draft.test.threads[i++].placement = {*sub_group, *work_group, device.value_or(0)};
  }
}

}  // namespace litmus::format::opencl
