#include "generators/suite/cycles.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <span>
#include <utility>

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

// As herdtools spells them.
constexpr std::array<ClassicName, 31> classic_names{{
    {"ww", "CoWW"},        {"rw", "CoRW1"},         {"wr", "CoWR0"},        {"w_rr", "CoRR"},
    {"w_rw", "CoRW2"},     {"ww_rr", "MP"},         {"wr_wr", "SB"},        {"rw_rw", "LB"},
    {"ww_rw", "S"},        {"ww_wr", "R"},          {"ww_ww", "2+2W"},      {"w_rw_rr", "WRC"},
    {"w_rr_wr", "RWC"},    {"w_rw_rw", "WWC"},      {"w_rw_ww", "WRW+2W"},  {"w_rr_ww", "WRR+2W"},
    {"w_rw_wr", "WRW+WR"}, {"ww_rw_rr", "ISA2"},    {"wr_wr_wr", "3.SB"},   {"ww_ww_ww", "3.2W"},
    {"rw_rw_rw", "3.LB"},  {"ww_rr_wr", "W+RWC"},   {"ww_rw_wr", "Z6.0"},   {"ww_ww_rw", "Z6.1"},
    {"ww_rw_rw", "Z6.2"},  {"ww_ww_rr", "Z6.3"},    {"ww_wr_wr", "Z6.4"},   {"ww_ww_wr", "Z6.5"},
    {"w_rr_w_rr", "IRIW"}, {"w_rw_w_rr", "IRRWIW"}, {"w_rw_w_rw", "IRWIW"},
}};

std::string_view classic_name(std::string_view threads) {
  const auto classic = std::ranges::find(classic_names, threads, &ClassicName::threads);
  return classic == classic_names.end() ? "" : classic->name;
}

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

// An access moves to a new location unless it begins a thread or stays. Within one, the writes
// count up and each read takes the write before it.
void assign_locations_and_values(Cycle& cycle) {
  std::vector<std::vector<CycleAccess*>> runs(1);
  for (std::vector<CycleAccess>& thread : cycle.threads) {
    for (CycleAccess& access : thread) {
      if (&access != &thread.front() && !access.stays) runs.emplace_back();
      runs.back().push_back(&access);
    }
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

// A thread of a cycle that a user writes out: the edges that leave its accesses.
using Edges = std::vector<CycleEdge>;

// Its first access and its last, as in thread_kinds.
std::string kind_of(const Edges& thread) {
  const auto letter = [](const CycleEdge& edge) { return edge.source_writes ? 'w' : 'r'; };
  if (thread.size() == 1) return {letter(thread.front())};
  return {letter(thread.front()), letter(thread.back())};
}

std::string kinds_of(const std::vector<Edges>& threads) {
  std::string kinds;
  for (const Edges& thread : threads) kinds += (kinds.empty() ? "" : "_") + kind_of(thread);
  return kinds;
}

std::string tag_of(const Edges& thread) {
  std::vector<std::string> tags;
  for (std::size_t at = 0; at + 1 < thread.size(); ++at) {
    std::string& tag = tags.emplace_back(thread[at].tag);
    if (!thread[at].source_order && !thread[at + 1].source_order) continue;
    for (const std::size_t end : {at, at + 1})
      tag += annotation_tag(thread[end].source_order.value_or(Order::relaxed));
  }
  return fmt::to_string(fmt::join(tags, "-"));
}

// Of all its rotations, the one whose kinds come first in `order`, and then whose tags do.
std::vector<Edges> first_rotation(std::vector<Edges> threads,
                                  std::span<const std::string_view> order) {
  const auto key = [&](const std::vector<Edges>& turned) {
    std::pair<Ring, std::vector<std::string>> kinds_and_tags;
    for (const Edges& thread : turned) {
      kinds_and_tags.first.push_back(std::ranges::find(order, kind_of(thread)) - order.begin());
      kinds_and_tags.second.push_back(tag_of(thread));
    }
    return kinds_and_tags;
  };
  std::vector<Edges> first = threads;
  for (std::size_t turn = 1; turn < threads.size(); ++turn) {
    std::ranges::rotate(threads, threads.begin() + 1);
    if (key(threads) < key(first)) first = threads;
  }
  return first;
}

// The family, and then a tag for each thread, as in "MP+fence+po". Where all tags are one, it is
// written once in the plural, or not at all if it is the usual one.
std::string herd_name_of(const std::vector<Edges>& threads, std::size_t locations) {
  constexpr std::array<std::string_view, 6> herd_order{"w", "ww", "rr", "rw", "wr", "r"};
  const std::vector<Edges> turned = first_rotation(threads, herd_order);
  std::string name(classic_name(kinds_of(threads)));
  if (name.starts_with("Co") && locations > 1) name.clear();
  const std::string_view usual = name.starts_with("Co") ? "pos" : "po";
  if (name.empty()) {
    for (const char each : kinds_of(turned)) name += each == '_' ? '+' : each == 'w' ? 'W' : 'R';
  }
  std::vector<std::string> tags;
  for (const Edges& thread : turned) {
    if (thread.size() > 1) tags.push_back(tag_of(thread));
  }
  if (static_cast<std::size_t>(std::ranges::count(tags, tags.front())) != tags.size())
    return fmt::format("{}+{}", name, fmt::join(tags, "+"));
  if (tags.front() == usual) return name;
  return fmt::format("{}+{}{}", name, tags.front(), tags.size() > 1 ? "s" : "");
}

// Program order has no cycle, so in a cycle of one thread some communication leads back up it.
std::vector<Edges> split_into_threads(Edges edges) {
  const auto leaving = std::ranges::count(edges, true, &CycleEdge::leaves_thread);
  auto last = std::ranges::find(edges, true, &CycleEdge::leaves_thread);
  if (leaving == 1) throw BadCycle(last->where + ", leaves its thread, and no edge comes back");
  for (auto edge = edges.begin(); leaving == 0 && edge != edges.end(); ++edge) {
    if (edge->kind == CycleEdge::Kind::communication) last = edge;
  }
  if (last == edges.end())
    throw BadCycle(edges.back().where + ", would close a cycle of program order alone");
  last->leaves_thread = true;
  std::ranges::rotate(edges, last + 1);
  std::vector<Edges> threads;
  for (bool begins = true; const CycleEdge& edge : edges) {
    if (std::exchange(begins, edge.leaves_thread)) threads.emplace_back();
    threads.back().push_back(edge);
  }
  return first_rotation(threads, thread_kinds);
}

// Values count up along a location, so a cycle on one location has to start again somewhere. It
// does so between two accesses of a thread, which coherence then forbids.
void break_single_location(std::vector<Edges>& threads) {
  std::vector<CycleEdge*> within;
  for (Edges& thread : threads) {
    for (CycleEdge& edge : thread) {
      if (!edge.leaves_thread && edge.kind != CycleEdge::Kind::read_modify_write)
        within.push_back(&edge);
    }
  }
  if (within.empty()) {
    throw BadCycle(threads.back().back().where +
                   ", would close a cycle of communication alone, which no order of writes has");
  }
  const auto leaves = [](const CycleEdge* edge) { return edge->leaves_location; };
  const auto leaving = std::ranges::count_if(within, leaves);
  if (leaving == 1) {
    throw BadCycle((*std::ranges::find_if(within, leaves))->where +
                   ", leaves its location, and no edge comes back");
  }
  const auto in_order = std::ranges::find(within, CycleEdge::Kind::program_order, &CycleEdge::kind);
  if (leaving == 0) (in_order == within.end() ? within.front() : *in_order)->leaves_location = true;
}

std::vector<CycleAccess> accesses_of(const Edges& thread) {
  std::vector<CycleAccess> accesses;
  for (const CycleEdge* before = nullptr; const CycleEdge& edge : thread) {
    const bool joins = before != nullptr && before->kind == CycleEdge::Kind::read_modify_write;
    if (!joins) {
      accesses.push_back({.stays = before != nullptr && !before->leaves_location,
                          .fence_before = before != nullptr ? before->fence : std::nullopt});
    }
    before = &edge;
    CycleAccess& access = accesses.back();
    access.writes = edge.source_writes;
    access.is_update = joins;
    if (!edge.source_order) continue;
    const Order order = *edge.source_order;
    const Order usual = edge.source_writes ? Order::release : Order::acquire;
    const bool is_half = joins || edge.kind == CycleEdge::Kind::read_modify_write;
    if (order != Order::relaxed && order != usual && !is_half) {
      throw BadCycle(fmt::format("{}, begins at a {}, which cannot {} in Vulkan", edge.where,
                                 access.writes ? "write" : "read",
                                 access.writes ? "acquire" : "release"));
    }
    // The orders are sets of two bits, so the halves of a read-modify-write add up.
    access.order = static_cast<Order>(index(order) | index(access.order.value_or(Order::relaxed)));
  }
  return accesses;
}

// A final value shows only which write came last.
void add_observers(Cycle& cycle) {
  for (std::size_t location = 0; location < cycle.locations(); ++location) {
    const Value writes = cycle.final_values[location].value_or(0);
    if (writes < 3) continue;
    std::vector<CycleAccess>& observer = cycle.threads.emplace_back();
    for (Value value = 1; value < writes; ++value) {
      observer.push_back({.location = location, .value = value, .order = Order::relaxed});
    }
  }
}

}  // namespace

Cycle cycle_of_edges(std::vector<CycleEdge> edges) {
  std::vector<Edges> threads = split_into_threads(std::move(edges));
  break_single_location(threads);
  Cycle cycle;
  for (const Edges& thread : threads) cycle.threads.push_back(accesses_of(thread));
  assign_locations_and_values(cycle);
  cycle.herd_name = herd_name_of(threads, cycle.locations());
  add_observers(cycle);
  return cycle;
}

Cycle make_cycle(std::string_view threads) {
  Cycle cycle{.herd_name = std::string(classic_name(threads))};
  for (const unsigned char each : cycle.herd_name.empty() ? threads : cycle.herd_name) {
    cycle.name += std::isalnum(each) != 0 ? static_cast<char>(std::tolower(each)) : '_';
  }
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
