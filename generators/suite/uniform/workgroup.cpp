// The algorithms that a workgroup runs with control barriers alone.
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <bit>
#include <numeric>

#include "generators/suite/uniform/axes.h"
#include "generators/suite/uniform/families.h"
#include "generators/suite/uniform/kernel.h"

namespace litmus::generators::suite {
namespace {

// What one workgroup does, and what it makes of its inputs.
struct Algorithm {
  std::uint32_t words = 0;
  std::uint32_t rounds = 2;
  std::string setup;
  std::string round;
  std::string finish;
  Numbers results;
};

// In each round every value is tripled and gains the one at `source`.
Numbers mixed(Numbers values, std::uint32_t rounds, const auto& source) {
  for (std::uint32_t round = 0; round < rounds; ++round) {
    const Numbers before = values;
    for (std::uint32_t i = 0; i < values.size(); ++i)
      values[i] = 3 * before[i] + before.at(source(i, round));
  }
  return values;
}

Algorithm passing(const Numbers& inputs, std::string_view spelt, const auto& source) {
  return {.words = static_cast<std::uint32_t>(inputs.size()),
          .round = fmt::format(
              "cells_put(i, v);\nBARRIER();\nv = 3 * v + cells_get({});\nBARRIER();", spelt),
          .results = mixed(inputs, 2, source)};
}

Algorithm neighbour_exchange(const Choice&, const Numbers& inputs) {
  return passing(inputs, "min(i + 1, i + 1 - N)",
                 [&](std::uint32_t i, std::uint32_t) { return (i + 1) % inputs.size(); });
}

Algorithm mirror(const Choice&, const Numbers& inputs) {
  return passing(inputs, "N - 1 - i",
                 [&](std::uint32_t i, std::uint32_t) { return inputs.size() - 1 - i; });
}

// The workgroup's own x if that makes a matrix, and otherwise the nearest to a square.
std::uint32_t matrix_width(const Choice& choice) {
  const WorkgroupSize size = size_of(choice);
  if (size.x > 1 && size.x < size.count()) return size.x;
  std::uint32_t width = 1;
  for (std::uint32_t side = 2; side * side <= size.count(); ++side) {
    if (size.count() % side == 0) width = side;
  }
  return width;
}

Algorithm transpose(const Choice& choice, const Numbers& inputs) {
  const std::uint32_t width = matrix_width(choice);
  const std::uint32_t height = invocations(choice) / width;
  Numbers sources;
  for (std::uint32_t column = 0; column < width; ++column) {
    for (std::uint32_t row = 0; row < height; ++row) sources.push_back(row * width + column);
  }
  return passing(inputs, fmt::format("i % {0} * {1} + i / {0}", height, width),
                 [&](std::uint32_t i, std::uint32_t) { return sources[i]; });
}

Algorithm broadcast(const Choice&, const Numbers& inputs) {
  return {.words = 1,
          .round =
              "if (i == round * (N - 1)) cells_put(0, v);\nBARRIER();\n"
              "v = 3 * v + cells_get(0);\nBARRIER();",
          .results = mixed(inputs, 2, [&](std::uint32_t, std::uint32_t round) {
            return round == 0 ? 0 : inputs.size() - 1;
          })};
}

// One barrier a round is enough, since a half is written again only two rounds later.
Algorithm double_buffer(const Choice& choice, const Numbers& inputs) {
  return {.words = 2 * invocations(choice),
          .rounds = 3,
          .round =
              "cells_put((round & 1) * N + i, v);\nBARRIER();\n"
              "v = 3 * v + cells_get((round & 1) * N + min(i - 1, N - 1));",
          .results = mixed(inputs, 3, [&](std::uint32_t i, std::uint32_t) {
            return (i + inputs.size() - 1) % inputs.size();
          })};
}

std::uint32_t tree_height(const Choice& choice) { return std::bit_width(invocations(choice) - 1); }

Algorithm reduction(const Choice& choice, const Numbers& inputs) {
  Numbers results = inputs;
  const std::uint32_t total = std::accumulate(inputs.begin(), inputs.end(), 0U);
  for (std::uint32_t& each : results) each += total;
  return {.words = invocations(choice),
          .rounds = tree_height(choice),
          .setup = "cells_put(i, v);\nBARRIER();",
          .round = fmt::format("uint stride = {}u >> round;\nif (i < min(stride, N - stride)) "
                               "cells_put(i, cells_get(i) + cells_get(i + stride));\nBARRIER();",
                               std::bit_ceil(invocations(choice)) / 2),
          .finish = "v += cells_get(0);",
          .results = std::move(results)};
}

Algorithm scan(const Choice& choice, const Numbers& inputs) {
  Numbers results(inputs.size());
  std::partial_sum(inputs.begin(), inputs.end(), results.begin());
  return {.words = invocations(choice),
          .rounds = tree_height(choice),
          .round =
              "cells_put(i, v);\nBARRIER();\n"
              "if (i >= 1u << round) v += cells_get(i - (1u << round));\nBARRIER();",
          .results = std::move(results)};
}

// Each round counts two more bits of the inputs into the same bins.
Algorithm histogram(const Choice& choice, const Numbers& inputs) {
  std::array<std::uint32_t, 4> bins{};
  Numbers results = inputs;
  for (std::uint32_t round = 0; round < 2; ++round) {
    for (const std::uint32_t input : inputs) ++bins.at((input >> 2 * round) % bins.size());
    for (std::size_t i = 0; i < results.size(); ++i)
      results[i] = 3 * results[i] + bins.at(i % bins.size());
  }
  return {.words = bins.size(),
          .setup = choice.initialiser == Initialiser::zero
                       ? ""
                       : "for (uint bin = i; bin < 4; bin += N) cells_put(bin, 0);\nBARRIER();",
          .round =
              "cells_add(inputs[first + i] >> 2 * round & 3, 1u);\nBARRIER();\n"
              "v = 3 * v + cells_get(i & 3);\nBARRIER();",
          .results = std::move(results)};
}

struct AlgorithmRow {
  std::string_view name;
  Algorithm (*make)(const Choice&, const Numbers& inputs);
};

constexpr std::array<AlgorithmRow, 8> algorithms{{{"exchange", neighbour_exchange},
                                                  {"mirror", mirror},
                                                  {"transpose", transpose},
                                                  {"broadcast", broadcast},
                                                  {"double_buffer", double_buffer},
                                                  {"reduction", reduction},
                                                  {"scan", scan},
                                                  {"histogram", histogram}}};

GeneratedShader write_workgroup(const Choice& choice) {
  const std::uint32_t size = invocations(choice);
  Kernel kernel{.launch = {.groups = size <= 32 ? 2U : 1U}, .ordered = {class_of(choice.payload)}};
  Launch& launch = kernel.launch;
  launch.inputs = input_numbers(launch.groups * size);
  Algorithm algorithm;
  for (auto first = launch.inputs.begin(); first != launch.inputs.end(); first += size) {
    algorithm = algorithms.at(choice.shape).make(choice, {first, first + size});
    launch.expected.insert(launch.expected.end(), algorithm.results.begin(),
                           algorithm.results.end());
  }
  launch.rounds = algorithm.rounds;
  launch.areas = {{"cells", choice.payload, algorithm.words}};
  // A histogram needs the zeros anyway. The others read a word that another invocation would clear.
  if (choice.initialiser == Initialiser::zero && algorithms.at(choice.shape).make != histogram) {
    kernel.setup =
        fmt::format("v += cells_get({0} - min(i, {0}));\nBARRIER();\n", algorithm.words - 1);
  }
  kernel.setup += algorithm.setup;
  kernel.round = algorithm.round;
  kernel.finish = algorithm.finish + '\n' + kernel.finish;
  return as_glsl(choice, kernel);
}

bool size_fits_algorithm(const Choice& choice) {
  const auto make = algorithms.at(choice.shape).make;
  if (make == transpose) return matrix_width(choice) > 1;
  return invocations(choice) > 1 || make == neighbour_exchange;
}

// The interpreter tries every order of the atomics on a buffer or an image.
bool payload_fits_algorithm(const Choice& choice) {
  return algorithms.at(choice.shape).make != histogram || choice.payload == MemoryKind::workgroup ||
         invocations(choice) <= 32;
}

}  // namespace

Family workgroup_family() {
  using enum Qualifier;
  return {.name = "workgroup",
          .axes = {shape_axis_of(algorithms, "uniform_"), size_axis("", size_fits_algorithm),
                   any_dialect(), barrier_spellings(), any_bound_payload(payload_fits_algorithm),
                   fitting_qualifiers({coherent, volatile_access, workgroup_coherent, non_private}),
                   any_loop(), any_site(), any_initialiser(), any_sizing()},
          .write = write_workgroup,
          .gate_share = [](const Choice& choice) { return 0.01 / invocations(choice); },
          .smoke = R"(
            * .size_64 .model_glsl450 .sync_barrier .payload_workgroup
            * .size_65 .model_vulkan .sync_barrier .payload_workgroup .loop_constant
            uniform_exchange .size_33
            uniform_exchange .size_2|17|32|48|63|128|256|1023|8x4|32x2|1x64|16x16|4x4x4|1x1x64
                .model_glsl450 .sync_barrier .payload_workgroup
            uniform_exchange .size_9|96|129|512|1024|11x3|8x8|2x32|32x32|5x3x3|32x1x2|8x8x16
                .model_vulkan .sync_barrier .payload_workgroup
            uniform_exchange .size_64 .model_glsl450 .sync_barrier .payload_workgroup .loop_*
            uniform_exchange .size_64 .model_glsl450 .sync_barrier .payload_workgroup .site_*
            uniform_exchange .size_64 .model_vulkan .sync_barrier .payload_buffer .loop_loaded
                .site_straight|if_loaded|call
            uniform_exchange .size_64 .model_vulkan .sync_barrier .payload_image
                .declared_nonprivate .site_if_constant|call_round
            uniform_mirror .size_8x8 .model_glsl450 .sync_fence_barrier .payload_buffer|image
                .declared_volatile
            uniform_reduction .size_256 .model_glsl450 .sync_fence_barrier .payload_workgroup
                .loop_loaded
            uniform_broadcast|uniform_histogram .size_96 .sync_barrier .payload_workgroup .init_zero
            uniform_double_buffer .size_64 .model_glsl450 .sync_barrier .payload_workgroup .init_zero
            uniform_mirror .size_64|16x16 .model_glsl450 .sync_barrier .payload_workgroup .sizing_spec
          )"};
}

}  // namespace litmus::generators::suite
