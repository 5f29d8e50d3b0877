// The programs of which many probes are variations.
#pragma once

#include "harness/calibrate/probe.h"

namespace litmus::calibrate {

// As Mesa emits them.
Code threadgroup_fence();
Code device_fence();
Code image_words();

// Where a probe's threads are: one a threadgroup, or one a SIMD-group of one threadgroup.
enum class Spread : std::uint8_t { device, threadgroup };
std::vector<Thread> placed(Spread spread, const std::vector<Code>& threads);

// The classic shapes, named as herd names them, with `between` each thread's two accesses.
std::vector<Probe> classic_shapes(Spread spread, const Code& between);

// In each of these the reader first loads x, so that a cache has something stale to keep.

// P0 writes x and then the flag, and P1 reads the flag and then x.
struct Message {
  Code write = store(x, 1);
  Code release;
  Code raise_flag = store(y, 1);
  Code read_flag = load(r0, y);
  Code acquire;
  Code read = load(r1, x);

  Probe between(Spread spread) const;
};

// One SIMD-group writes x before the barrier, and another reads it after.
Probe across_barrier(const Code& write, const Code& barrier, const Code& read);

// One thread writes x, and then reads it through the image.
Probe own_image_load(const Code& write);

}  // namespace litmus::calibrate
