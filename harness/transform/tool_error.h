#pragma once

#include <cstdint>
#include <stdexcept>
#include <string>
#include <vector>

namespace litmus::process {

struct ToolReport {
  std::string fault;                  // to follow the tool's name: "exited with status 1"
  std::string complaint;              // the validator's, if it wrote invalid SPIR-V
  std::string printed;                // by the tool
  std::vector<std::uint32_t> output;  // that invalid module
};

// The --through command gave no valid module. what() names it, says how, and quotes it.
struct ToolError : std::runtime_error, ToolReport {
  ToolError(const std::string& what, ToolReport report)
      : std::runtime_error(what), ToolReport(std::move(report)) {}
};

}  // namespace litmus::process
