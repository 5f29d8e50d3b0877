#include "generators/suite/edges.h"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <regex>
#include <utility>

namespace litmus::generators::suite {
namespace {

constexpr std::size_t most_edges = 32;
constexpr std::size_t longest_edge = 40;
constexpr char either_access = '*';

// C's, in the order of Order.
constexpr std::array<std::string_view, 4> annotations{"Rlx", "Acq", "Rel", "AR"};

// What diy7 knows, and no test here can hold.
constexpr std::array<std::pair<const char*, const char*>, 5> refused_edges{{
    {"(Dp|Ctrl).*", "has no meaning in Vulkan, where a dependency orders nothing"},
    {"(Fence)?(Sc|Cons?)([sd][RW*]{2}.*)?|(Po|Rf|Fr|Co|Ws|Rmw|Fence).*(Sc|Con).*",
     "has no meaning in Vulkan, which has no sequentially consistent or consume order"},
    {R"(([MLS]Fence|(Lw|I)?Sync|Eieio|D[MS]B|ISB|Fence\.|FenceRlx).*)",
     "has no meaning in Vulkan, whose fences are Fence, FenceAR, FenceAcq and FenceRel"},
    {"[ALQRX]|X(A|L|AL)|Rl|Aq",
     "has no meaning in Vulkan, whose annotations are C's: Rlx, Acq, Rel and AR"},
    {"Detour.*|.*(Leave|Back)|Amo.*|LxSx.*", "is not supported"},
}};

std::optional<Order> annotation_named(std::string_view word) {
  const auto found = std::ranges::find(annotations, word);
  if (found == annotations.end()) return std::nullopt;
  return static_cast<Order>(found - annotations.begin());
}

std::string in_lower_case(std::string word) {
  std::ranges::transform(word, word.begin(), [](unsigned char c) { return std::tolower(c); });
  return word;
}

struct WrittenEdge {
  CycleEdge edge;
  char source = either_access;
  char target = either_access;
  std::optional<Order> target_order;
};

// diy7 prints the annotations of an edge's two ends after it, with P for none.
std::optional<WrittenEdge> edge_named(const std::string& word) {
  static const std::regex syntax(
      "(?:(Rf|Fr|Co|Ws)([ei])|(Po|Fence(AR|Acq|Rel)?)([sd])([RW*])([RW*])|Rmw)"
      "(?:(P|Rlx|Acq|Rel|AR)(P|Rlx|Acq|Rel|AR))?");
  std::smatch parts;
  if (!std::regex_match(word, parts, syntax)) return std::nullopt;
  WrittenEdge written{.edge = {.source_order = annotation_named(parts.str(8))},
                      .target_order = annotation_named(parts.str(9))};
  CycleEdge& edge = written.edge;
  if (parts[1].matched) {
    edge.leaves_thread = parts[2] == "e";
    edge.tag = parts[1] == "Ws" ? "coi" : in_lower_case(parts.str(1)) + 'i';
    written.source = parts[1] == "Fr" ? 'R' : 'W';
    written.target = parts[1] == "Rf" ? 'R' : 'W';
  } else if (parts[3].matched) {
    edge.kind = CycleEdge::Kind::program_order;
    edge.leaves_location = parts[5] == "d";
    if (parts[3] != "Po")
      edge.fence = annotation_named(parts.str(4)).value_or(Order::acquire_release);
    edge.tag = in_lower_case(parts.str(3)) + (edge.leaves_location ? "" : "s");
    written.source = parts.str(6).front();
    written.target = parts.str(7).front();
  } else {
    edge.kind = CycleEdge::Kind::read_modify_write;
    edge.tag = "rmw";
    written.source = 'R';
    written.target = 'W';
  }
  return written;
}

[[noreturn]] void refuse_edge(const std::string& word, const std::string& where) {
  for (const auto& [pattern, reason] : refused_edges) {
    if (std::regex_match(word, std::regex(pattern))) throw BadCycle(where + ", " + reason);
  }
  throw BadCycle(where +
                 ", is unknown. The edges are Rfe, Rfi, Fre, Fri, Coe, Coi and Rmw, and Pod, Pos, "
                 "Fenced and Fences with two of R, W and *, as in PodWR");
}

void annotate(std::optional<Order>& order, std::optional<Order> more, const std::string& where) {
  if (order && more && order != more)
    throw BadCycle(where + ", has two different annotations on one access");
  if (more) order = more;
}

std::vector<std::string> words_of(std::string_view text) {
  constexpr std::string_view separators = " \t\r\n,[]";
  std::vector<std::string> words;
  for (std::size_t at = 0; (at = text.find_first_not_of(separators, at)) != text.npos;) {
    const std::string_view word = text.substr(at, text.find_first_of(separators, at) - at);
    words.emplace_back(word.substr(0, longest_edge));
    at += word.size();
  }
  return words;
}

// An annotation stands between two edges, for the access that they share. The prefixes AC, BC and
// ABC put an Rfe before an edge, after it, or both.
std::vector<WrittenEdge> read_edges(std::string_view text) {
  static const std::regex prefixed("(?:(A?)(B?)C(?=Po|Fence))?(.*)");
  std::vector<WrittenEdge> edges;
  std::optional<Order> annotation;
  for (std::size_t position = 1; const std::string& word : words_of(text)) {
    const std::string where = fmt::format("edge {}, `{}`", position++, word);
    if (annotation_named(word)) {
      annotate(annotation, annotation_named(word), where);
      continue;
    }
    const auto add = [&](const std::string& name) {
      std::optional<WrittenEdge> written = edge_named(name);
      if (!written) refuse_edge(name, where);
      if (edges.size() == most_edges)
        throw BadCycle(fmt::format("{}, is past the limit of {} edges", where, most_edges));
      written->edge.where = where;
      annotate(written->edge.source_order, std::exchange(annotation, {}), where);
      edges.push_back(*std::move(written));
    };
    std::smatch parts;
    std::regex_match(word, parts, prefixed);
    if (parts.length(1) != 0) add("Rfe");
    add(parts.length(1) + parts.length(2) == 0 ? word : parts.str(3));
    if (parts.length(2) != 0) add("Rfe");
  }
  if (edges.empty()) throw BadCycle("expected edges, as in 'Rfe PodRR Fre PodWW'");
  annotate(edges.back().target_order, annotation, edges.back().edge.where);
  return edges;
}

const char* access_in_words(char access) { return access == 'W' ? "a write" : "a read"; }

}  // namespace

std::vector<CycleEdge> parse_edges(std::string_view text) {
  const std::vector<WrittenEdge> written = read_edges(text);
  std::vector<CycleEdge> edges;
  for (const WrittenEdge* before = &written.back(); const WrittenEdge& each : written) {
    CycleEdge& edge = edges.emplace_back(each.edge);
    const char access = each.source == either_access ? before->target : each.source;
    if (access == either_access) {
      throw BadCycle(fmt::format("{}, begins with * where {}, ends with *: write R or W for one",
                                 edge.where, before->edge.where));
    }
    if (before->target != either_access && before->target != access) {
      throw BadCycle(fmt::format("{}, begins at {}, but {}, ends at {}", edge.where,
                                 access_in_words(access), before->edge.where,
                                 access_in_words(before->target)));
    }
    edge.source_writes = access == 'W';
    annotate(edge.source_order, before->target_order, edge.where);
    before = &each;
  }
  return edges;
}

std::string annotation_tag(Order order) {
  return in_lower_case(std::string(annotations.at(static_cast<std::size_t>(order))));
}

}  // namespace litmus::generators::suite
