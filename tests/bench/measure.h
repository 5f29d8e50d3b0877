#pragma once

#include <functional>
#include <string>
#include <vector>

namespace litmus::bench {

struct Cost {
  double seconds = 0;
  double cpu_seconds = 0;
  double megabytes = 0;  // peak resident
};

// Of the built binary, start-up included: the median by time of `repeats` runs. Throws unless each
// ends with status 0.
Cost cost_of(const std::vector<std::string>& arguments, unsigned repeats = 1);

double seconds_of(const std::function<void()>& work);
// Of this process, and of the workers that end meanwhile.
double cpu_seconds_of(const std::function<void()>& work);

}  // namespace litmus::bench
