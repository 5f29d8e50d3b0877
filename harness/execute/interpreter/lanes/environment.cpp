#include "harness/execute/interpreter/lanes/environment.h"

#include <algorithm>
#include <cstring>

#include "harness/execute/interpreter/explore.h"
#include "harness/execute/interpreter/lanes/simd_group.h"
#include "harness/execute/interpreter/limits.h"

namespace litmus::interpreter {
namespace {

template <typename T>
std::optional<T> read_mapped(const agx::Launch& launch, agx::Address address) {
  static_assert(std::endian::native == std::endian::little);
  for (const agx::Region& region : launch.memory) {
    const agx::Address offset = address - region.base;
    if (offset < region.bytes.size() && sizeof(T) <= region.bytes.size() - offset) {
      T value;
      std::memcpy(&value, &region.bytes[offset], sizeof value);
      return value;
    }
  }
  return std::nullopt;
}

}  // namespace

Environment::Environment(const agx::Launch& launched) : launch(launched), grid(launched) {
  if (launch.uniforms.size() > agx::uniform_halves) {
    throw Undecided("the launch has more uniforms than the hardware");
  }
  uniforms.fill(static_cast<std::uint16_t>(poison));
  std::copy(launch.uniforms.begin(), launch.uniforms.end(), uniforms.begin());
}

std::optional<std::uint32_t> Environment::initial_word(agx::Address address) const {
  return read_mapped<std::uint32_t>(launch, address);
}

std::optional<agx::Descriptor> Environment::descriptor_at(agx::Address address) const {
  return read_mapped<agx::Descriptor>(launch, address);
}

// Nothing else runs yet, so every load gets the initial value.
std::optional<Finding> run_preamble(Environment& environment) {
  if (environment.launch.preamble.empty()) return std::nullopt;
  const DecodedProgram program(environment.launch.preamble, "preamble");
  SimdGroup group = SimdGroup::for_preamble(program, environment);
  std::map<LoadId, std::vector<std::uint32_t>> loaded;
  std::vector<GroupEvent> events;
  for (unsigned segment = 0; segment < max_preamble_segments; ++segment) {
    events.clear();
    group.run(events);
    for (const GroupEvent& event : events) {
      if (event.kind == GroupEvent::Kind::stop) return std::nullopt;
      if (event.kind == GroupEvent::Kind::fault) return group.fault();
      if (event.kind == GroupEvent::Kind::use) {
        group.deliver(event.load_id, loaded[event.load_id]);
        loaded[event.load_id].clear();
      } else if (event.kind == GroupEvent::Kind::access) {
        if (event.access.writes() || event.access.in_threadgroup_memory) {
          throw Undecided(program.describe(event.offset) + ": a preamble may only load");
        }
        loaded[event.load_id].push_back(*environment.initial_word(event.access.address));
      }
    }
  }
  throw CutOff("the preamble does not end");
}

}  // namespace litmus::interpreter
