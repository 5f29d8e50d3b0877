// Finding driver libraries, which may belong to a newer system than this one.
#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

#include "harness/process/worker.h"

namespace litmus::vulkan {

// Ours, within the user's cache folder. It need not exist.
std::filesystem::path cache_folder();

// The prefix into which harness/compile/mesa/unpack.sh puts Debian's Mesa. It need not exist.
std::filesystem::path unpacked_mesa_prefix();

// In one of the prefix's library folders: lib/<triplet>, lib64 or lib.
std::optional<std::filesystem::path> find_library(const std::filesystem::path& prefix,
                                                  std::string_view name);

// The libraries of a folder, under the folder's own dynamic loader if it has one.
process::Runtime runtime_of(const std::filesystem::path& library_folder);

}  // namespace litmus::vulkan
