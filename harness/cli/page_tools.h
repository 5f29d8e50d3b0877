#pragma once

#include "results/html.h"

namespace litmus::cli {

// The generators and Graphviz, for the HTML report. Nothing is started until it needs them.
results::PageTools page_tools();

}  // namespace litmus::cli
