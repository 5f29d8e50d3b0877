#include "harness/script/answer/faults.h"

#include <fmt/format.h>

#include "results/text.h"

namespace litmus::script {
namespace {

using operational::Access;
using operational::Site;
using StepKind = operational::Step::Kind;

std::string verb_for(const Sites& sites, const Access& access) {
  const bool is_atomic = sites.step(access.site).operation.sharing == Sharing::atomic;
  return fmt::format("{}{}", access.writes ? "writes" : "reads", is_atomic ? " atomically" : "");
}

Fault race_fault(const Sites& sites, const operational::Race& race) {
  const Access& write = race.first.writes ? race.first : race.second;
  const Access& other = race.first.writes ? race.second : race.first;
  const std::string alias =
      sites.variable(other) == sites.variable(write) ? "" : " " + sites.variable(other);
  return {
      Finding::Kind::race,
      fmt::format("{}: {}, {} {} while {} {}{} {}{}", sites.line(write.site), sites.variable(write),
                  sites.invocation_beside(write.site, other.site), verb_for(sites, write),
                  sites.invocation_beside(other.site, write.site), verb_for(sites, other), alias,
                  sites.line_beside(other.site, write.site), sites.run(write.site)),
      lack_of(sites, race),
      {sites.line(write.site), sites.line(other.site)}};
}

Fault stray_fault(const Sites& sites, const operational::Stray& stray) {
  const Site& site = stray.access.site;
  Fault fault{.kind = Finding::Kind::stray_access, .lines = {sites.line(site)}};
  if (sites.step(site).kind == StepKind::check) {
    const unsigned spare = 64 - 8 * sites.step(site).bytes;  // an index is signed
    fault.what =
        fmt::format("{}: {}, {} uses the index {}, which is out of bounds{}", sites.line(site),
                    sites.names(site).indexed_at(site.step), sites.invocation(site),
                    static_cast<std::int64_t>(stray.index << spare) >> spare, sites.run(site));
    fault.advice = fmt::format("It has {}", results::counted(stray.bound, "element"));
    return fault;
  }
  fault.what =
      fmt::format("{}: {}, {} {} out of bounds{}", sites.line(site), sites.variable(stray.access),
                  sites.invocation(site), verb_for(sites, stray.access), sites.run(site));
  if (const operational::Window* window = sites.window(stray.access)) {
    const std::uint64_t start =
        operational::address_of(window - sites.dispatch(site).windows.data());
    fault.advice =
        stray.access.address < start
            ? "That is before its start"
            : fmt::format("That is at byte {}, and it has {}", stray.access.address - start,
                          results::counted(sites.size_of(*window), "byte"));
  } else {
    fault.advice = "The address is in no buffer";
  }
  return fault;
}

Fault divergence_fault(const Sites& sites, const operational::Divergence& divergence) {
  const auto& [waiting, other] = divergence;
  Fault fault{.kind = Finding::Kind::divergent_barrier,
              .advice =
                  "Every invocation of a workgroup must reach the same barriers, in the same "
                  "order",
              .lines = {sites.line(waiting)}};
  std::string instead = "ends without reaching it";
  if (sites.step(other).kind == StepKind::barrier) {
    instead = other.step == waiting.step
                  ? "reaches it in another iteration"
                  : "waits at another barrier, " + sites.line_beside(other, waiting);
    fault.lines.push_back(sites.line(other));
  }
  fault.what = fmt::format("{}: divergent barrier, {} waits here while {} {}{}",
                           sites.line(waiting), sites.invocation(waiting),
                           sites.invocation_beside(other, waiting), instead, sites.run(waiting));
  return fault;
}

Fault hang_fault(const Sites& sites, const std::vector<Site>& spinning) {
  const Site& first = spinning.front();
  const std::string others =
      spinning.size() == 1 ? "" : " and " + results::counted(spinning.size() - 1, "other");
  return {Finding::Kind::hang,
          fmt::format("{}: hang, {}{} can loop for ever{}", sites.line(first),
                      sites.invocation(first), others, sites.run(first)),
          "Nothing is left that could end the loop, however fairly invocations are scheduled",
          {sites.line(first)}};
}

Fault unreachable_fault(const Sites& sites, const Site& site) {
  return {Finding::Kind::unreachable,
          fmt::format("{}: {} reaches OpUnreachable{}", sites.line(site), sites.invocation(site),
                      sites.run(site)),
          "",
          {sites.line(site)}};
}

Fault unwritten_fault(const Sites& sites, const operational::UnwrittenUse& unwritten) {
  const auto& [read, use] = unwritten;
  const std::string_view effect = sites.step(use).kind == StepKind::branch  ? "a branch"
                                  : sites.step(use).kind == StepKind::check ? "an index"
                                                                            : "an access";
  return {Finding::Kind::unwritten_memory,
          fmt::format("{}: {}, {} reads workgroup memory that was never written, and {} {} depends "
                      "on it{}",
                      sites.line(read.site), sites.variable(read), sites.invocation(read.site),
                      effect, sites.line_beside(use, read.site), sites.run(use)),
          "Workgroup memory starts undefined unless its variable has an initialiser",
          {sites.line(read.site), sites.line(use)}};
}

}  // namespace

results::Graph race_graph(const Sites& sites, const operational::Race& race) {
  results::Graph graph{.edges = {{0, 1, "data-race", true}}, .reasons = {lack_of(sites, race)}};
  for (const Access& access : {race.first, race.second}) {
    graph.events.push_back({sites.invocation(access.site), sites.line(access.site),
                            verb_for(sites, access) + ' ' + sites.variable(access)});
  }
  return graph;
}

std::vector<Fault> faults_in(const Sites& sites, const operational::Outcomes& outcomes) {
  std::vector<Fault> faults;
  if (outcomes.race) faults.push_back(race_fault(sites, *outcomes.race));
  if (outcomes.stray) faults.push_back(stray_fault(sites, *outcomes.stray));
  if (outcomes.divergence) faults.push_back(divergence_fault(sites, *outcomes.divergence));
  if (outcomes.unreachable) faults.push_back(unreachable_fault(sites, *outcomes.unreachable));
  if (outcomes.unwritten) faults.push_back(unwritten_fault(sites, *outcomes.unwritten));
  if (!outcomes.hang.empty()) faults.push_back(hang_fault(sites, outcomes.hang));
  return faults;
}

std::string describe_doubt(const Sites& sites, const operational::Undecided& doubt) {
  using Cause = operational::Undecided::Cause;
  const auto because = [&](std::string_view cause) {
    return fmt::format("{}: undecided, since {}{}", sites.line(doubt.site), cause,
                       sites.run(doubt.site));
  };
  switch (doubt.cause) {
    case Cause::inexact_value:
      return because(
          "a branch or an address here depends on a value that Vulkan leaves inexact or undefined");
    case Cause::load_buffering:
      return because("a relaxed read here might take its value from a write that depends on it");
    case Cause::mixed_atomics: break;
  }
  return because("atomics of different sizes or scopes meet at one location here");
}

}  // namespace litmus::script
