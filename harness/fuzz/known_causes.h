// Which failures of random programs a baseline already accounts for.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/fuzz/essence.h"

namespace litmus::harness {

class KnownCauses {
 public:
  // `listed` are the names or paths of the tests that the baseline lists as failing.
  KnownCauses(const Target& target, const std::vector<std::string>& listed);

  // A listed test that still fails on the target, and whose essence is like this one.
  std::optional<std::string> listed_like(const Essence& failure);

  // The same for a generated shader, which is made plainer by way of its name.
  std::optional<std::string> listed_like_shader(const results::TestResult& failure);

 private:
  struct Listed {
    std::string name;
    Test test;
    std::set<std::string> features;
    bool is_tried = false;
    std::optional<Essence> essence;  // once it is tried, if it fails
  };

  const Target& target_;
  std::vector<Listed> listed_;
  std::map<std::string, std::optional<std::string>> shaders_;  // with its essence, once tried
};

}  // namespace litmus::harness
