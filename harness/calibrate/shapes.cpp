#include "harness/calibrate/shapes.h"

namespace litmus::calibrate {
namespace {

Code warming(Code read) {
  read.front().dest = operands::of(unsaved);
  return read + wait();
}

}  // namespace

Code threadgroup_fence() { return wait() + words(std::span(agx::device_barrier).first(1)); }
Code device_fence() { return wait() + words(agx::device_barrier); }
Code image_words() { return words(agx::image_barrier); }

std::vector<Thread> placed(Spread spread, const std::vector<Code>& threads) {
  std::vector<Thread> all;
  all.reserve(threads.size());
  for (unsigned i = 0; i < threads.size(); ++i)
    all.push_back({spread == Spread::device ? Place{i, 0} : Place{0, i}, threads[i]});
  return all;
}

std::vector<Probe> classic_shapes(Spread spread, const Code& between) {
  const bool is_device = spread == Spread::device;
  const Rule fence = is_device ? Rule::device_fence : Rule::threadgroup_fence;
  const Rule relay = is_device ? Rule::cumulativity : Rule::threadgroup_fence;
  const auto both = [&](const Code& first, const Code& second) { return first + between + second; };
  const auto shape = [&](const char* name, Rule rule, const std::vector<Code>& threads,
                         const Outcome& weak, const std::vector<Location>& watched = {}) {
    return Probe{name, rule, placed(spread, threads), weak, watched};
  };
  const Code x_then_y = both(load(r0, x), load(r1, y));
  const Code y_then_x = both(load(r0, y), load(r1, x));
  return {
      shape("mp", fence, {both(store(x, 1), store(y, 1)), y_then_x}, {1, 0}),
      shape("lb", fence, {both(load(r0, x), store(y, 1)), both(load(r0, y), store(x, 1))}, {1, 1}),
      shape("s", fence, {both(store(x, 2), store(y, 1)), both(load(r0, y), store(x, 1))}, {1, 2},
            {x}),
      shape("wrc", relay, {store(x, 1), both(load(r0, x), store(y, 1)), y_then_x}, {1, 1, 0}),
      shape("sb", Rule::sequential_fence,
            {both(store(x, 1), load(r0, y)), both(store(y, 1), load(r0, x))}, {0, 0}),
      shape("r", Rule::sequential_fence,
            {both(store(x, 1), store(y, 1)), both(store(y, 2), load(r0, x))}, {0, 2}, {y}),
      shape("2_2w", Rule::sequential_fence,
            {both(store(x, 2), store(y, 1)), both(store(y, 2), store(x, 1))}, {2, 2}, {x, y}),
      shape("iriw", Rule::sequential_fence, {store(x, 1), store(y, 1), x_then_y, y_then_x},
            {1, 0, 1, 0}),
  };
}

Probe Message::between(Spread spread) const {
  return {.threads = placed(
              spread, {write + release + raise_flag, warming(read) + read_flag + acquire + read}),
          .weak = {1, 0}};
}

Probe across_barrier(const Code& write, const Code& barrier, const Code& read) {
  return {.threads = {{{}, write}, {{.group = 1}, warming(read), read}},
          .weak = {0},
          .between = barrier};
}

Probe own_image_load(const Code& write) {
  const Code read = image_load(r0, x);
  return {.threads = {{{}, warming(read) + write + read}}, .weak = {0}};
}

}  // namespace litmus::calibrate
