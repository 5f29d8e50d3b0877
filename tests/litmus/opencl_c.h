#pragma once

#include <fmt/core.h>

#include <string>
#include <vector>

#include "litmus/format/format.h"
#include "litmus/model/analysis.h"
#include "litmus/variables.h"

namespace litmus::testing {

// A thread is its body, after `wg 0, dev 1:` unless it has a work-group to itself. Each has the
// global x, y and z and the local l and m. The first body is on line 4.
inline std::string opencl_text(const std::vector<std::string>& threads,
                               const std::string& assertions, const std::string& initial = "") {
  std::string text = fmt::format("OPENCL t\n{{ {} }}\n", initial);
  for (std::size_t i = 0; i < threads.size(); ++i) {
    const bool is_placed = threads[i].starts_with("wg ");
    const std::size_t body = is_placed ? threads[i].find(':') + 1 : 0;
    text += fmt::format(
        "P{}{} (global int* x, global int* y, global int* z, local int* l, local int* m) "
        "{{\n{}\n}}\n",
        i, is_placed ? "@" + threads[i].substr(0, body - 1) : "", threads[i].substr(body));
  }
  return text + assertions;
}

inline Analysis judge_opencl(const std::vector<std::string>& threads, const std::string& assertions,
                             const std::string& initial = "") {
  const Test test = parse_litmus(opencl_text(threads, assertions, initial), "t");
  return analyse(test, named_variables(test));
}

}  // namespace litmus::testing
