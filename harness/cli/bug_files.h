// The files of a bug report, other than report.md.
#pragma once

#include <filesystem>

#include "harness/reduce/failure.h"

namespace litmus::cli {

// What report.md needs to know of them. Each is empty if there is no such file.
struct BugFiles {
  std::string list;    // Markdown
  std::string source;  // GLSL or OpenCL C
  std::vector<std::string> diff;
  std::string amber_command;  // up to the file's name
  std::string no_amber;       // why there is no test.amber
  enum class Form : std::uint8_t { one_instance, failing_shader, every_shader } amber_form{};
  enum class Stress : std::uint8_t { none, many_instances, written_spins } stress_script{};
  std::string launch;  // a sentence on how test.spv is run
};

BugFiles write_bug_files(const harness::Failure& failure, const harness::Target& target,
                         const harness::TargetOptions& options,
                         const std::filesystem::path& folder);

}  // namespace litmus::cli
