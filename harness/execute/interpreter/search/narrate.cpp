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
std::string describe_fence(const Event& event, bool has_unwaited) {
  const std::string missed =
      has_unwaited ? ", but not for accesses that are not waited for or complete" : "";
  if (event.scope == FenceScope::threadgroup)
    return "memory_barrier threadgroup  ; threadgroup barrier" + missed;
  return "memory_barrier threadgroup ... device_6  ; device barrier" + missed;
}

std::string describe(const Machine& machine, const Happening& happening) {
  const Event& event = machine.paths()[happening.event];
  if (event.kind == Event::Kind::fence) return describe_fence(event, happening.has_unwaited);
  const std::string effect =
      event.kind == Event::Kind::access ? describe_access(event.access, happening.effect)
      : event.kind == Event::Kind::loop ? "loops"
                                        : "the whole threadgroup has arrived";
  return fmt::format("{}  ; {}", machine.program().text_at(event.offset), effect);
}

std::vector<Happening> in_program_order(const Machine& machine, std::span<const Happening> log) {
  std::vector<Happening> ordered;
  std::vector<std::vector<Happening>> held(machine.grid().groups());
  const auto release = [&ordered](std::vector<Happening>& waiting) {
    ordered.insert(ordered.end(), waiting.begin(), waiting.end());
    waiting.clear();
  };
  for (const Happening& happening : log) {
    std::vector<Happening>& own = held[happening.group];
    switch (happening.timing) {
      case Happening::Timing::ahead_of_its_fence: own.push_back(happening); break;
      case Happening::Timing::after_everything: own.insert(own.begin(), happening); break;
      case Happening::Timing::in_order:
        ordered.push_back(happening);
        if (machine.paths()[happening.event].kind == Event::Kind::fence) release(own);
    }
  }
  std::for_each(held.begin(), held.end(), release);
  return ordered;
}

// The others only read constants and pass barriers, and would clutter the story.
GroupSet busy_groups(const Machine& machine, std::span<const Happening> log) {
  GroupSet busy = 0;
  for (const Happening& happening : log) {
    const Event& event = machine.paths()[happening.event];
    if (event.kind == Event::Kind::loop ||
        (event.kind == Event::Kind::access && machine.words()[event.word].writers != 0)) {
      busy |= only(happening.group);
    }
  }
  return busy;
}

}  // namespace

Trace narrate(const Machine& machine, std::span<const Happening> log) {
  const GroupSet busy = busy_groups(machine, log);
  Trace trace;
  for (const Happening& happening : in_program_order(machine, log)) {
    const Event& event = machine.paths()[happening.event];
    if ((busy & only(happening.group)) == 0 && event.kind != Event::Kind::rendezvous) continue;
    trace.push_back(fmt::format("{} {:4x}: {}", machine.grid().describe(happening.group),
                                event.offset, describe(machine, happening)));
  }
  return trace;
}

}  // namespace litmus::interpreter
