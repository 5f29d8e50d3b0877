#include "generators/suite/suite.h"

#include "generators/suite/names.h"

namespace litmus::generators {
namespace suite {

const std::vector<Family>& families() {
  static const std::vector<Family> all{cycle_family(),
                                       coherence_family(),
                                       one_thread_family(),
                                       atomicity_family(),
                                       release_sequence_family(),
                                       chain_family(),
                                       barrier_family(),
                                       lock_family(),
                                       dataflow_family(),
                                       dead_store_family(),
                                       paired_family(),
                                       helper_family(),
                                       fragment_family(),
                                       opencl_family()};
  return all;
}

namespace {

Coordinates coordinates(const Member& member) {
  Coordinates result{{"family", member.family->name}};
  for (const Axis& axis : member.family->axes) {
    result.push_back({axis.name, axis.value_in(member.choice).word});
  }
  return result;
}

}  // namespace
}  // namespace suite

std::optional<Generated> generate(std::string_view name) {
  const std::optional<suite::Member> member = suite::parse_name(name);
  if (!member) return std::nullopt;
  const auto& [family, choice] = *member;

  suite::Program program(choice);
  family->build(choice, program);
  Generated generated{.axes = suite::coordinates(*member), .reached = program.reached()};
  generated.test = std::move(program).finish(std::string(name));

  const std::optional<suite::Choice> twin = suite::twin_of(*family, choice);
  generated.is_twin = twin == choice;
  if (twin && !generated.is_twin) generated.twin = suite::spell(*family, *twin);
  return generated;
}

std::optional<Coordinates> coordinates_of(std::string_view name) {
  const std::optional<suite::Member> member = suite::parse_name(name);
  return member ? std::optional(suite::coordinates(*member)) : std::nullopt;
}

}  // namespace litmus::generators
