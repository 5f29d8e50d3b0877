#include "harness/execute/interpreter/search/narrate.h"

#include <fmt/format.h>

#include <algorithm>

namespace litmus::interpreter {
namespace {

std::string describe_access(const Access& access, const Effect& effect) {
  const std::string word =
      fmt::format("{}[{:#x}]", access.in_threadgroup_memory ? "threadgroup" : "", access.address);
  std::string text = !access.writes()  ? fmt::format("reads {} = {}", word, effect.read)
                     : !access.reads() ? fmt::format("writes {} = {}", word, effect.written)
                                       : fmt::format("reads {} = {}, leaves {}", word, effect.read,
                                                     effect.written);
  if (!effect.newer) return text;
  if (!access.writes()) return fmt::format("{}, stale: {} has been written", text, *effect.newer);
  return fmt::format("{}, ordered before the {} already written", text, *effect.newer);
}

// A fence stands for all of its words.
std::string describe_fence(const GroupEvent& event, bool has_unwaited) {
  const std::string missed =
      has_unwaited ? ", but not for accesses that are not waited for or complete" : "";
  if (event.scope == FenceScope::threadgroup)
    return "memory_barrier threadgroup  ; threadgroup barrier" + missed;
  return "memory_barrier threadgroup ... device_6  ; device barrier" + missed;
}

std::string describe(const Machine& machine, const TraceEntry& traced) {
  const GroupEvent& event = machine.paths()[traced.event];
  if (event.kind == GroupEvent::Kind::fence) return describe_fence(event, traced.has_unwaited);
  const std::string effect =
      event.kind == GroupEvent::Kind::access ? describe_access(event.access, traced.effect)
      : event.kind == GroupEvent::Kind::loop ? "loops"
                                             : "the whole threadgroup has arrived";
  return fmt::format("{}  ; {}", machine.program().text_at(event.offset), effect);
}

std::vector<TraceEntry> in_program_order(const Machine& machine, std::span<const TraceEntry> log) {
  std::vector<TraceEntry> ordered;
  std::vector<std::vector<TraceEntry>> held(machine.grid().groups());
  const auto release = [&ordered](std::vector<TraceEntry>& waiting) {
    ordered.insert(ordered.end(), waiting.begin(), waiting.end());
    waiting.clear();
  };
  for (const TraceEntry& traced : log) {
    std::vector<TraceEntry>& own = held[traced.group];
    switch (traced.timing) {
      case TraceEntry::Timing::ahead_of_its_fence: own.push_back(traced); break;
      case TraceEntry::Timing::after_everything: own.insert(own.begin(), traced); break;
      case TraceEntry::Timing::in_order:
        ordered.push_back(traced);
        if (machine.paths()[traced.event].kind == GroupEvent::Kind::fence) release(own);
    }
  }
  std::for_each(held.begin(), held.end(), release);
  return ordered;
}

// The others only read constants and pass barriers, and would clutter the story.
GroupSet busy_groups(const Machine& machine, std::span<const TraceEntry> log) {
  GroupSet busy;
  for (const TraceEntry& traced : log) {
    const GroupEvent& event = machine.paths()[traced.event];
    if (event.kind == GroupEvent::Kind::loop ||
        (event.kind == GroupEvent::Kind::access &&
         machine.words()[event.word].slot != Word::no_slot)) {
      busy.set(traced.group);
    }
  }
  return busy;
}

}  // namespace

Trace narrate(const Machine& machine, std::span<const TraceEntry> log) {
  const GroupSet busy = busy_groups(machine, log);
  Trace trace;
  for (const TraceEntry& traced : in_program_order(machine, log)) {
    const GroupEvent& event = machine.paths()[traced.event];
    if (!busy[traced.group] && event.kind != GroupEvent::Kind::execution_barrier) continue;
    trace.push_back(fmt::format("{} {:4x}: {}", machine.grid().describe(traced.group), event.offset,
                                describe(machine, traced)));
  }
  return trace;
}

}  // namespace litmus::interpreter
