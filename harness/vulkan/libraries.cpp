#include "harness/vulkan/libraries.h"

#include <cstdlib>

namespace litmus::vulkan {

namespace fs = std::filesystem;

fs::path cache_folder() {
  const char* chosen = std::getenv("XDG_CACHE_HOME");
  const char* home = std::getenv("HOME");
  // The XDG specification has a relative path ignored.
  const fs::path cache = chosen != nullptr && *chosen == '/'
                             ? fs::path(chosen)
                             : fs::path(home != nullptr ? home : "/") / ".cache";
  return cache / "litmus";
}

fs::path unpacked_mesa_prefix() { return cache_folder() / "mesa/usr"; }

std::optional<fs::path> find_library(const fs::path& prefix, std::string_view name) {
  for (const char* folder : {"lib/" LITMUS_LIBRARY_ARCHITECTURE, "lib64", "lib"}) {
    fs::path path = (prefix / folder / name).lexically_normal();
    if (std::error_code unreadable; fs::exists(path, unreadable)) return path;
  }
  return std::nullopt;
}

process::Runtime runtime_of(const fs::path& library_folder) {
  process::Runtime runtime{.library_folders = {library_folder}};
  std::error_code unreadable;
  for (const fs::path& path : fs::directory_iterator(library_folder, unreadable)) {
    if (path.filename().string().starts_with("ld-linux")) runtime.dynamic_loader = path;
  }
  return runtime;
}

}  // namespace litmus::vulkan
