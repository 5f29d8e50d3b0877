// From a user's file to a script.
#pragma once

#include <string_view>

#include "harness/script/script.h"
#include "litmus/format/format.h"

namespace litmus::script {

// The launch options, each as it was typed.
struct LaunchOptions {
  std::string groups;                          // X[,Y,Z]
  std::optional<std::uint32_t> subgroup_size;  // a power of two, up to 128
  std::vector<std::string> buffers;            // [SET:]BINDING=V,...
  std::vector<std::string> specs;              // ID=V
  std::string push;                            // V,...
  std::vector<std::string> defines;            // NAME[=VALUE]
  std::vector<std::string> include_folders;

  // Those that were given, for a replay line.
  std::vector<std::string> as_arguments() const;
};

// .comp, .spv, .spvasm or .amber, in any case of letters.
bool has_script_extension(std::string_view path);

// It has the files that were read before the mistake, which must not be overwritten either.
struct UnreadableScript : ParseError {
  UnreadableScript(const std::string& message, std::vector<std::string> its_files)
      : ParseError(message), files(std::move(its_files)) {}

  std::vector<std::string> files;
};

// These throw ParseError, whose message begins "file:line:column: " or names the option at fault.
// The extension of `path` picks the format.
Script read_script(const std::string& path, const LaunchOptions& options);
Script parse_script(std::string_view contents, const std::string& path,
                    const LaunchOptions& options);

}  // namespace litmus::script
