// --through: a user's SPIR-V to SPIR-V command.
#pragma once

#include <chrono>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "harness/process/pool.h"

namespace litmus::process {

class Through {
 public:
  // `command` is for /bin/sh. Throws std::invalid_argument unless it has {in} and {out}.
  explicit Through(std::string command,
                   std::chrono::milliseconds time_limit = std::chrono::seconds(30));
  ~Through();

  // The command's output, validated. Anything else is a std::runtime_error that quotes the tool.
  // Any number of threads may call it at once.
  std::vector<std::uint32_t> operator()(std::span<const std::uint32_t> spirv);

 private:
  class Workplace;

  std::string command_;
  std::string script_;
  std::chrono::milliseconds time_limit_;
  Pool<Workplace> workplaces_;
};

}  // namespace litmus::process
