// Every edge here goes from one rank to a later one, and every label is a node. dot keeps nodes
// apart, but may lay one edge's label over another's, and version 2.42 can crash on an edge that
// stays within a rank or is left out of the ranking.
#include "results/graph_dot.h"

#include <fmt/format.h>

#include <algorithm>
#include <vector>

#include "results/text.h"

namespace litmus::results {
namespace {

constexpr std::string_view marked_style = R"(, color="#cf222e", fontcolor="#cf222e", penwidth=2)";

// `special` is what else has a meaning where the text goes.
std::string dot_text(std::string_view text, std::string_view special = "") {
  std::string escaped;
  for (const char c : printable(text)) {
    if (c == '"' || c == '\\' || special.find(c) != std::string_view::npos) escaped += '\\';
    escaped += c == '\n' ? "\\n" : c == '&' ? "&amp;" : std::string(1, c);
  }
  return escaped;
}

std::string record_text(std::string_view text) { return dot_text(text, "{}|<>"); }

std::string dot_edge(const Graph::Edge& edge, std::size_t number,
                     const std::vector<std::size_t>& column_of) {
  const std::string_view style = edge.in_cycle ? marked_style : "";
  const std::string relation = dot_text(edge.relation);
  const bool is_inner = column_of.at(edge.from) == column_of.at(edge.to);
  const bool is_forward = column_of[edge.from] <= column_of[edge.to];
  const std::uint32_t left = is_forward ? edge.from : edge.to;
  const std::uint32_t right = is_forward ? edge.to : edge.from;
  const auto port = [&](std::uint32_t event, char side) {
    return fmt::format("t{}:e{}:{}", column_of[event], event, side);
  };
  const auto half = [&](int which, const std::string& tail, const std::string& head,
                        std::string_view direction) {
    return fmt::format("  {} -> {} [id=r{}_{}, tooltip=\"{}\", dir={}, weight={}{}];\n", tail, head,
                       number, which, relation, direction, which == 1 ? 2 : 1, style);
  };
  const std::string label = fmt::format("r{}", number);
  return fmt::format(
             "  {} [shape=box, style=rounded, height=0.25, margin=\"0.08,0.03\", fontsize=12, "
             "label=\"{}\"{}];\n",
             label, relation, style) +
         half(1, port(left, 'e'), label + ":w", is_forward ? "none" : "back") +
         (is_inner ? half(2, port(right, 'e'), label + ":w", "back")
                   : half(2, label + ":e", port(right, 'w'), is_forward ? "forward" : "none"));
}

}  // namespace

bool is_shown_by_rows(const Graph::Edge& edge) {
  return edge.relation == "program-order" && !edge.in_cycle;
}

std::string to_dot(const Graph& graph, std::string_view title) {
  std::vector<std::string> threads;
  std::vector<std::string> rows;
  std::vector<std::size_t> column_of;
  for (const auto& [thread, text, effect] : graph.events) {
    const std::size_t column = std::ranges::find(threads, thread) - threads.begin();
    if (column == threads.size()) {
      threads.push_back(thread);
      rows.emplace_back();
    }
    rows[column] += fmt::format(R"(|<e{}> {}\l{}\ \l)", column_of.size(), record_text(text),
                                record_text(effect));
    column_of.push_back(column);
  }

  std::string dot =
      "digraph execution {\n"
      "  // Each thread's events are in program-order, from the top down.\n"
      "  graph [rankdir=LR, nodesep=0.15, ranksep=0.7, fontname=monospace, labelloc=t];\n"
      "  node [fontname=monospace, fontsize=13];\n";
  if (!title.empty()) dot += fmt::format("  label=\"{}\";\n", dot_text(title));
  for (std::size_t i = 0; i < threads.size(); ++i) {
    dot += fmt::format("  t{} [shape=Mrecord, margin=\"0.12,0.08\", label=\"<top> {}{}\"];\n", i,
                       record_text(threads[i]), rows[i]);
    if (i != 0)
      dot += fmt::format("  t{}:top -> t{}:top [style=invis, minlen=2, weight=100];\n", i - 1, i);
  }
  for (std::size_t i = 0; i < graph.edges.size(); ++i) {
    if (!is_shown_by_rows(graph.edges[i])) dot += dot_edge(graph.edges[i], i, column_of);
  }
  return dot + "}\n";
}

}  // namespace litmus::results
