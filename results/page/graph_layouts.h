// Where Graphviz puts each box and curve of the page's graphs.
#pragma once

#include "results/html.h"
#include "results/page/packing.h"

namespace litmus::results::page {

// Graphs that differ only in their events' words share a layout.
class GraphLayouts {
 public:
  std::uint32_t number_of(const Graph& graph);

  // By number; null for a graph that is too large, or that dot failed on. A layout is an object
  // with the "size", and by the names that to_dot() gives, each node's [x, y, width, height] and
  // each half of an edge as a Bézier spline [x, y, x, y...]. Units are points, and y grows upwards.
  Json lay_out(const decltype(PageTools::run_dot)& run_dot) const;

 private:
  TextTable shapes_;  // in DOT
};

}  // namespace litmus::results::page
