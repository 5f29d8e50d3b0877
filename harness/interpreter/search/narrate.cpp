#include "harness/interpreter/search/narrate.h"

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

std::string describe_event(const Event& event, const Effect& effect) {
  switch (event.kind) {
    case Event::Kind::access: return describe_access(event.access, effect);
    case Event::Kind::wait: return event.slot == image_write_slot ? "completes image writes" : "";
    case Event::Kind::fence:
      return event.scope == FenceScope::device ? "device barrier" : "threadgroup barrier";
    case Event::Kind::rendezvous: return "the whole threadgroup has arrived";
    case Event::Kind::loop: return "loops";
    default: return "";
  }
}

// The machine lets a group run past its fence while nobody can tell. This puts that back in order.
std::vector<Happening> in_program_order(const Machine& machine, std::span<const Happening> log) {
  std::vector<Happening> ordered;
  std::vector<std::vector<Happening>> held(machine.grid().groups());
  const auto release = [&ordered](std::vector<Happening>& waiting) {
    ordered.insert(ordered.end(), waiting.begin(), waiting.end());
    waiting.clear();
  };
  for (const Happening& happening : log) {
    (happening.ahead_of_its_fence ? held[happening.group] : ordered).push_back(happening);
    if (machine.paths()[happening.event].kind == Event::Kind::fence) release(held[happening.group]);
  }
  std::for_each(held.begin(), held.end(), release);
  return ordered;
}

}  // namespace

Trace narrate(const Machine& machine, std::span<const Happening> log) {
  // Groups that access nothing only clutter the story.
  GroupSet busy = 0;
  for (const Happening& happening : log) {
    const Event::Kind kind = machine.paths()[happening.event].kind;
    if (kind == Event::Kind::access || kind == Event::Kind::loop) busy |= only(happening.group);
  }
  Trace trace;
  for (const Happening& happening : in_program_order(machine, log)) {
    const Event& event = machine.paths()[happening.event];
    if ((busy & only(happening.group)) == 0 && event.kind != Event::Kind::rendezvous) continue;
    const std::string what = describe_event(event, happening.effect);
    trace.push_back(fmt::format("{} {:4x}: {}{}{}", machine.grid().describe(happening.group),
                                event.offset, machine.program().text_at(event.offset),
                                what.empty() ? "" : "  ; ", what));
  }
  return trace;
}

}  // namespace litmus::interpreter
