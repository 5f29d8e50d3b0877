#pragma once

#include <cstdio>
#include <string>
#include <utility>
#include <vector>

#include "harness/process/child.h"

namespace litmus::mesa {

// Holds all that is printed to some streams while it lives. The pool would keep only the end of it.
class Transcript {
 public:
  explicit Transcript(const std::vector<std::FILE*>& streams);
  Transcript(const Transcript&) = delete;
  Transcript& operator=(const Transcript&) = delete;
  ~Transcript();

  std::string text() const;

 private:
  process::Descriptor file_;
  std::vector<std::pair<std::FILE*, process::Descriptor>> originals_;
};

}  // namespace litmus::mesa
