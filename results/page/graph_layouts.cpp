#include "results/page/graph_layouts.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <sstream>

#include "results/graph_dot.h"

namespace litmus::results::page {
namespace {

// Past these a drawing tells nothing, and dot is slow.
constexpr std::size_t most_events = 150;
constexpr std::size_t most_edges = 400;

constexpr std::size_t width_step = 4;
constexpr std::size_t widest_text = 160;
constexpr std::size_t batch_bytes = 128 << 10;
constexpr double points_per_inch = 72;

// Only the widths of the words stay, so dot is never given a user's text.
Graph blanked(Graph graph) {
  const auto blank = [](std::size_t width) {
    return std::string(std::min(width, widest_text), 'x');
  };
  struct Thread {
    std::size_t number = 0;
    std::size_t width = 0;
  };
  std::map<std::string, Thread> threads;
  for (const auto& [name, text, effect] : graph.events) {
    Thread& thread = threads.try_emplace(name, Thread{threads.size()}).first->second;
    thread.width = std::max({thread.width, name.size(), text.size(), effect.size()});
  }
  for (Graph::Node& event : graph.events) {
    Thread& thread = threads[event.thread];
    const std::size_t width = std::exchange(thread.width, 1);
    event = {std::to_string(thread.number),
             blank(width <= 1 ? 1 : (width + width_step - 1) / width_step * width_step)};
  }
  for (Graph::Edge& edge : graph.edges) {
    if (!is_shown_by_rows(edge)) edge = {edge.from, edge.to, blank(edge.relation.size())};
  }
  return graph;
}

// "1.5,2 3,4".
std::vector<long> numbers_in(std::string text) {
  std::ranges::replace(text, ',', ' ');
  std::istringstream words(text);
  std::vector<long> numbers;
  for (double number = 0; words >> number;) numbers.push_back(std::lround(number));
  return numbers;
}

Json layout_from(const Json& drawn) {
  const std::vector<long> bounds = numbers_in(drawn.at("bb"));
  Json layout{{"size", {bounds.at(2), bounds.at(3)}}};
  for (const Json& node : drawn.at("objects")) {
    std::vector<long> box = numbers_in(node.at("pos"));
    for (const char* side : {"width", "height"})
      box.push_back(std::lround(points_per_inch * std::stod(node.at(side).get<std::string>())));
    layout[node.at("name").get<std::string>()] = box;
  }
  for (const Json& edge : drawn.value("edges", Json::array())) {
    if (!edge.contains("id")) continue;
    const std::vector<long> spline = numbers_in(edge.value("pos", ""));
    if (spline.empty()) return nullptr;
    layout[edge["id"].get<std::string>()] = spline;
  }
  return layout;
}

}  // namespace

std::uint32_t GraphLayouts::number_of(const Graph& graph) {
  if (graph.events.empty() || graph.events.size() > most_events || graph.edges.size() > most_edges)
    return 0;
  return shapes_.number_of(to_dot(blanked(graph)));
}

Json GraphLayouts::lay_out(const decltype(PageTools::run_dot)& run_dot) const {
  const std::vector<std::string>& shapes = shapes_.texts();
  Json layouts(shapes.size(), nullptr);
  for (std::size_t next = 1; run_dot && next < shapes.size();) {
    std::size_t at = next;
    std::string batch;
    while (next < shapes.size() && batch.size() < batch_bytes) batch += shapes[next++];
    std::istringstream output(run_dot(batch));
    try {
      for (Json drawn; at < next; ++at) {
        output >> drawn;
        layouts[at] = layout_from(drawn);
      }
    } catch (const Json::exception&) {
      continue;  // the page lists the rest of these graphs as text
    }
  }
  return layouts;
}

}  // namespace litmus::results::page
