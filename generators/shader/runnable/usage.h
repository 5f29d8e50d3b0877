#pragma once

#include <vector>

#include "litmus/test.h"

namespace litmus::generators {

// How the threads use one location.
struct Usage {
  StorageClass storage = StorageClass::buffer;  // of its first access
  std::vector<ThreadId> threads;                // in order, each once
  bool is_read = false;
  bool is_written = false;
  bool is_atomic = false;  // in any access
};

// By LocationId.
std::vector<Usage> location_usage(const Test& test);

}  // namespace litmus::generators
