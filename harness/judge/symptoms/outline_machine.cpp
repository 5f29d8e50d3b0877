#include <algorithm>
#include <map>

#include "harness/execute/interpreter/lane_survey.h"
#include "harness/judge/symptoms/outline_code.h"
#include "harness/judge/symptoms/sources.h"

namespace litmus::symptoms {
namespace {

using interpreter::Access;
using interpreter::GroupEvent;

StorageClass storage_of(const Access& access) {
  if (access.in_threadgroup_memory) return StorageClass::workgroup;
  return access.through_image ? StorageClass::image : StorageClass::buffer;
}

// The machine has no private access, and every one is whole. Only its coherent bits tell.
Action action_of(const interpreter::Surveyed& seen, const std::map<agx::Address, Word>& words) {
  const Access& access = seen.event.access;
  const Scope domain = access.coherent ? Scope::device : Scope::workgroup;
  const Opcode opcode = !access.writes()  ? Opcode::load
                        : !access.reads() ? Opcode::store
                                          : Opcode::read_modify_write;
  Action action{{opcode, storage_of(access), Sharing::atomic, domain, domain}};
  if (access.in_threadgroup_memory) {
    action.word = {Word::in_workgroup, access.address / sizeof(Value)};
  } else if (const auto word = words.find(access.address); word != words.end()) {
    action.word = word->second;
  }
  if (access.writes() && !seen.operands_vary)
    action.effect = effect_of([&](Value old) { return access.result(old); });
  action.is_by_helper = seen.is_by_helper;
  return action;
}

// A fence covers no class in which an access is still in flight.
Action fence_of(const GroupEvent& event, std::span<const GroupEvent> in_flight) {
  unsigned classes = ~0U;
  for (const GroupEvent& each : in_flight)
    classes &= ~StorageClasses{storage_of(each.access)}.bits();
  const Scope scope =
      event.scope == interpreter::FenceScope::device ? Scope::device : Scope::workgroup;
  return {{.opcode = Opcode::memory_barrier,
           .scope = scope,
           .semantics = {Order::acquire_release, StorageClasses::from_bits(classes)}}};
}

Outline outline_of(std::span<const interpreter::Surveyed> lane,
                   const std::map<agx::Address, Word>& words) {
  Outline outline{.is_machine_code = true};
  std::vector<GroupEvent> in_flight;
  for (const interpreter::Surveyed& seen : lane) {
    const GroupEvent& event = seen.event;
    if (event.kind == GroupEvent::Kind::wait) {
      std::erase_if(in_flight, [&](const GroupEvent& each) { return each.slot == event.slot; });
      continue;
    }
    Action action{{Opcode::control_barrier}};
    if (event.kind == GroupEvent::Kind::fence) action = fence_of(event, in_flight);
    if (event.kind == GroupEvent::Kind::access) action = action_of(seen, words);
    if (action.word && !event.access.in_threadgroup_memory) in_flight.push_back(event);
    action.is_in_loop = seen.is_in_loop;
    outline.actions.push_back(action);
  }
  return outline;
}

}  // namespace

std::vector<Outline> outlines_of(const harness::Executable& code, std::span<const Source> sources) {
  std::map<agx::Address, Word> words;
  for (const Word& word : words_of(sources)) {
    if (word.memory < code.places.size())
      words[code.places[word.memory].address_of(word.offset)] = word;
  }
  std::vector<interpreter::Thread> threads;
  threads.reserve(sources.size());
  for (const Source& each : sources)
    threads.push_back({each.invocation.workgroup, each.invocation.local});
  const interpreter::Survey survey = survey_lanes(code.launch, threads);
  std::vector<Outline> outlines;
  for (const std::vector<interpreter::Surveyed>& lane : survey.lanes) {
    Outline& outline = outlines.emplace_back(outline_of(lane, words));
    outline.may_lack_loads = survey.missed_loads;
    outline.may_lack_stores = survey.missed_stores;
    outline.may_lack_barriers = survey.missed_barriers;
  }
  return outlines;
}

}  // namespace litmus::symptoms
