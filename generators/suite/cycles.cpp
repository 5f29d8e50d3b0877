#include "generators/suite/cycles.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "generators/suite/axis.h"

namespace litmus::generators::suite {
namespace {

constexpr std::size_t most_threads = 4;

// A cycle is turned so that it comes first in this order. That starts a causal one at the thread
// that writes the payload. A lone read is absent, since reads-from followed by from-reads is just
// modification order.
constexpr std::array<std::string_view, 5> thread_kinds{"w", "ww", "rw", "rr", "wr"};
using Ring = std::vector<std::size_t>;  // of indexes into thread_kinds

struct ClassicName {
  std::string_view threads;
  std::string_view name;
};

// As herdtools spells them, in the characters that a name may have.
constexpr std::array<ClassicName, 31> classic_names{{
    {"ww", "coww"},        {"rw", "corw1"},         {"wr", "cowr0"},        {"w_rr", "corr"},
    {"w_rw", "corw2"},     {"ww_rr", "mp"},         {"wr_wr", "sb"},        {"rw_rw", "lb"},
    {"ww_rw", "s"},        {"ww_wr", "r"},          {"ww_ww", "2_2w"},      {"w_rw_rr", "wrc"},
    {"w_rr_wr", "rwc"},    {"w_rw_rw", "wwc"},      {"w_rw_ww", "wrw_2w"},  {"w_rr_ww", "wrr_2w"},
    {"w_rw_wr", "wrw_wr"}, {"ww_rw_rr", "isa2"},    {"wr_wr_wr", "3_sb"},   {"ww_ww_ww", "3_2w"},
    {"rw_rw_rw", "3_lb"},  {"ww_rr_wr", "w_rwc"},   {"ww_rw_wr", "z6_0"},   {"ww_ww_rw", "z6_1"},
    {"ww_rw_rw", "z6_2"},  {"ww_ww_rr", "z6_3"},    {"ww_wr_wr", "z6_4"},   {"ww_ww_wr", "z6_5"},
    {"w_rr_w_rr", "iriw"}, {"w_rw_w_rr", "irrwiw"}, {"w_rw_w_rw", "irwiw"},
}};

// Two reads are joined by no edge. A lone write is followed by a read, since from-reads or
// modification order followed by modification order is one edge and not two.
bool edges_are_critical(const Ring& ring) {
  for (std::size_t each = 0; each < ring.size(); ++each) {
    const std::string_view from = thread_kinds[ring[each]];
    const bool to_read = thread_kinds[ring[(each + 1) % ring.size()]].front() == 'r';
    if (to_read ? from.back() == 'r' : from == "w") return false;
  }
  return true;
}

bool is_first_rotation(const Ring& ring) {
  Ring turned = ring;
  for (std::size_t turn = 1; turn < ring.size(); ++turn) {
    std::ranges::rotate(turned, turned.begin() + 1);
    if (turned < ring) return false;
  }
  return true;
}

void add_rings(Ring& ring, std::size_t threads, std::vector<Cycle>& cycles) {
  if (ring.size() < threads) {
    for (std::size_t kind = 0; kind < thread_kinds.size(); ++kind) {
      ring.push_back(kind);
      add_rings(ring, threads, cycles);
      ring.pop_back();
    }
  } else if (edges_are_critical(ring) && is_first_rotation(ring)) {
    std::vector<std::string_view> kinds;
    for (const std::size_t kind : ring) kinds.push_back(thread_kinds[kind]);
    cycles.push_back(make_cycle(fmt::format("{}", fmt::join(kinds, "_"))));
  }
}

// Each program-order edge moves to a new location. Within one, the writes count up and each read
// takes the write before it.
void assign_locations_and_values(Cycle& cycle) {
  std::vector<std::vector<CycleAccess*>> runs(1);
  for (std::vector<CycleAccess>& thread : cycle.threads) {
    runs.back().push_back(&thread.front());
    if (thread.size() == 2) runs.push_back({&thread.back()});
  }
  // The last run goes on into the first.
  runs.front().insert(runs.front().begin(), runs.back().begin(), runs.back().end());
  runs.pop_back();

  cycle.is_causal = true;
  for (const std::vector<CycleAccess*>& run : runs) {
    Value writes = 0;
    for (CycleAccess* access : run) {
      access->location = cycle.locations();
      access->value = access->writes ? ++writes : writes;
    }
    const bool is_handed_on = run.size() == 2 && run.front()->writes && !run.back()->writes;
    if (cycle.locations() > 0 && !is_handed_on) cycle.is_causal = false;
    cycle.final_values.push_back(writes > 1 ? std::optional(writes) : std::nullopt);
  }
  cycle.payload_is_pair = runs.front().size() == 2;
}

}  // namespace

Cycle make_cycle(std::string_view threads) {
  const auto classic = std::ranges::find(classic_names, threads, &ClassicName::threads);
  Cycle cycle{.name = std::string(classic == classic_names.end() ? threads : classic->name)};
  for (const std::string_view kind : split(threads, '_')) {
    std::vector<CycleAccess>& accesses = cycle.threads.emplace_back();
    for (const char letter : kind) accesses.push_back({.writes = letter == 'w'});
  }
  cycle.starts_with_read = threads.front() == 'r';
  cycle.ends_with_read = threads.back() == 'r';
  cycle.starts_and_ends_with_write = !cycle.starts_with_read && !cycle.ends_with_read;
  assign_locations_and_values(cycle);
  cycle.every_thread_has_two_accesses = cycle.locations() == cycle.threads.size();

  const std::string once = fmt::format("{}_", threads);
  const std::size_t turn = (once + once).find(once, 1);
  cycle.period = static_cast<std::size_t>(std::ranges::count(once.substr(0, turn), '_'));
  return cycle;
}

const std::vector<Cycle>& critical_cycles() {
  static const std::vector<Cycle> all = [] {
    std::vector<Cycle> cycles;
    Ring ring;
    for (std::size_t threads = 1; threads <= most_threads; ++threads) {
      add_rings(ring, threads, cycles);
    }
    return cycles;
  }();
  return all;
}

}  // namespace litmus::generators::suite
