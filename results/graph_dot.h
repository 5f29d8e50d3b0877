// An execution in Graphviz's DOT language.
#pragma once

#include <string>
#include <string_view>

#include "results/result.h"

namespace litmus::results {

// Whether the order of a thread's rows already shows the edge, so that it gets no arrow.
bool is_shown_by_rows(const Graph::Edge& edge);

// A whole digraph, with the marked edges in red. Thread N, counted in the order of the events, is
// the record `tN`, with a row for each event. Edge N runs through its label, the node `rN`, in two
// halves: `rN_1` begins at the earlier thread, or within one thread at the edge's source.
std::string to_dot(const Graph& graph, std::string_view title = "");

}  // namespace litmus::results
