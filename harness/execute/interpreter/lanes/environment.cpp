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
  const Program program(environment.launch.preamble, "preamble");
  SimdGroup group = SimdGroup::for_preamble(program, environment);
  std::map<Ticket, std::vector<std::uint32_t>> loaded;
  std::vector<Event> events;
  for (unsigned segment = 0; segment < max_preamble_segments; ++segment) {
    events.clear();
    group.run(events);
    for (const Event& event : events) {
      if (event.kind == Event::Kind::stop) return std::nullopt;
      if (event.kind == Event::Kind::fault) return group.fault();
      if (event.kind == Event::Kind::need) {
        group.deliver(event.ticket, loaded[event.ticket]);
        loaded[event.ticket].clear();
      } else if (event.kind == Event::Kind::access) {
        if (event.access.writes() || event.access.in_threadgroup_memory) {
          throw Undecided(program.describe(event.offset) + ": a preamble may only load");
        }
        loaded[event.ticket].push_back(*environment.initial_word(event.access.address));
      }
    }
  }
  throw Undecided("the preamble does not end");
}

}  // namespace litmus::interpreter
