#include "tests/generators/suite/coverage.h"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <map>

#include "generators/suite/names.h"

namespace litmus::generators {
namespace suite {
namespace {

constexpr std::array all_suites{Suite::smoke, Suite::gate, Suite::full};

using SuiteSizes = std::array<std::size_t, all_suites.size()>;
using GateCounts = std::map<Coordinate, std::size_t>;

GateCounts count_gate() {
  GateCounts counts;
  for (const Family& family : every_family()) {
    list_family(family, Suite::gate, [&](std::string_view name) {
      for (const Coordinate& each : coordinates_of(parse_name(name, every_family()).value()))
        ++counts[each];
    });
  }
  return counts;
}

std::string with_counts(std::string_view axis, const std::vector<std::string_view>& words,
                        const GateCounts& counts) {
  std::vector<std::string> cells;
  cells.reserve(words.size());
  for (const std::string_view word : words) {
    cells.push_back(fmt::format("`{}` {}", word, counts.at({axis, word})));
  }
  return fmt::format("{}", fmt::join(cells, ", "));
}

void add_new_words(const Axis& axis, std::vector<std::string_view>& words) {
  for (const AxisValue& value : axis.values) {
    if (std::ranges::find(words, value.word) == words.end()) words.emplace_back(value.word);
  }
}

std::string shape_table(const GateCounts& counts) {
  std::string table =
      "| Family | `smoke` | `gate` | `full` | Shapes, each with its tests in `gate` |\n"
      "|---|--:|--:|--:|---|\n";
  SuiteSizes totals{};
  for (const Family& family : every_family()) {
    SuiteSizes sizes{};
    for (const Suite suite : all_suites) {
      list_family(family, suite, [&](std::string_view) { ++sizes[index(suite)]; });
      totals[index(suite)] += sizes[index(suite)];
    }
    std::vector<std::string_view> shapes;
    add_new_words(family.axes.front(), shapes);
    table += fmt::format("| {} | {} | {} |\n", family.name, fmt::join(sizes, " | "),
                         with_counts("shape", shapes, counts));
  }
  return table + fmt::format("| **all** | {} | |\n", fmt::join(totals, " | "));
}

std::string axis_table(const GateCounts& counts) {
  std::vector<std::string_view> axes;
  std::map<std::string_view, std::vector<std::string_view>> words;
  for (const Family& family : every_family()) {
    for (auto axis = family.axes.begin() + 1; axis != family.axes.end(); ++axis) {
      if (!words.contains(axis->name)) axes.push_back(axis->name);
      add_new_words(*axis, words[axis->name]);
    }
  }
  std::string table = "| Axis | Values, each with its tests in `gate` |\n|---|---|\n";
  for (const std::string_view axis : axes) {
    table += fmt::format("| `{}` | {} |\n", axis, with_counts(axis, words[axis], counts));
  }
  return table;
}

}  // namespace
}  // namespace suite

const std::vector<suite::Family>& every_family() {
  static const std::vector<suite::Family> all = [] {
    std::vector<suite::Family> joined = suite::families();
    std::ranges::copy(suite::shader_families(), std::back_inserter(joined));
    return joined;
  }();
  return all;
}

std::string coverage_tables() {
  const suite::GateCounts counts = suite::count_gate();
  return suite::shape_table(counts) + "\n" + suite::axis_table(counts);
}

}  // namespace litmus::generators
