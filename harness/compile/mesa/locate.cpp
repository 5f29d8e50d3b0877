#include "harness/compile/mesa/locate.h"

#include <fmt/core.h>

#include <cstdlib>
#include <fstream>
#include <nlohmann/json.hpp>

#include "harness/target_info.h"
#include "harness/vulkan/libraries.h"

namespace litmus::mesa {
namespace {

namespace fs = std::filesystem;

struct Libraries {
  std::optional<fs::path> driver;
  std::optional<fs::path> shim;

  bool complete() const { return driver && shim; }
};

// The folder is a build tree, a prefix, a root or DESTDIR that holds one, or the library folder.
std::optional<fs::path> find_under(const fs::path& folder, const nir::Library& library) {
  const auto& [name, in_build_tree] = library;
  for (const fs::path& path : {folder / in_build_tree / name, folder / name}) {
    if (std::error_code unreadable; fs::exists(path, unreadable)) return path;
  }
  for (const fs::path& prefix : {folder, folder / "usr", folder / "usr/local"}) {
    if (auto path = vulkan::find_library(prefix, name)) return path;
  }
  return std::nullopt;
}

// For a prefix with an unusual library folder. The manifest of libvulkan_X.so is X_icd.ARCH.json.
std::optional<fs::path> driver_in_manifest(const fs::path& prefix, std::string_view file) {
  const std::string stem = fs::path(file.substr(file.find('_') + 1)).stem().string() + "_icd";
  std::error_code unreadable;
  for (const fs::path& path : fs::directory_iterator(prefix / "share/vulkan/icd.d", unreadable)) {
    if (!path.filename().string().starts_with(stem)) continue;
    const auto manifest = nlohmann::json::parse(std::ifstream(path), nullptr, false);
    const auto library = "/ICD/library_path"_json_pointer;
    if (!manifest.contains(library) || !manifest[library].is_string()) continue;
    const fs::path driver = path.parent_path() / manifest[library].get<std::string>();
    if (fs::exists(driver, unreadable)) return driver.lexically_normal();
  }
  return std::nullopt;
}

Libraries libraries_under(const fs::path& folder, const nir::Driver& driver) {
  Libraries found{find_under(folder, driver.library), find_under(folder, driver.shim)};
  if (!found.driver) found.driver = driver_in_manifest(folder, driver.library.file);
  if (found.driver && !found.shim)
    found.shim = find_under(found.driver->parent_path(), driver.shim);
  return found;
}

// The shim is preloaded by name from the first library folder, since a list of preloads cannot
// hold a path with a space.
Installation installation_of(const Libraries& libraries, process::Runtime runtime) {
  runtime.library_folders.insert(runtime.library_folders.begin(),
                                 {libraries.shim->parent_path(), libraries.driver->parent_path()});
  runtime.preload = libraries.shim->filename();
  // A cached shader would hide a change to the compiler. Its debug variables still get through.
  runtime.hidden_prefixes = {"VK_", "MESA_VK_"};
  runtime.variables = {"MESA_SHADER_CACHE_DISABLE=true"};
  return {*libraries.driver, std::move(runtime)};
}

// A driver built elsewhere may need newer libraries than this system's. They may lie beside it, or
// in the unpacked root.
std::vector<Installation> ways_to_load(const Libraries& libraries) {
  std::vector<Installation> ways{
      installation_of(libraries, vulkan::runtime_of(libraries.driver->parent_path()))};
  const auto unpacked =
      vulkan::find_library(vulkan::unpacked_mesa_prefix(), libraries.driver->filename().string());
  for (const fs::path& other : {fs::canonical(*libraries.driver), unpacked.value_or("")}) {
    if (other.empty() || other == *libraries.driver) continue;
    ways.push_back(installation_of(libraries, vulkan::runtime_of(other.parent_path())));
  }
  return ways;
}

// A shell does not expand the tilde of `mesa:~/build`.
fs::path expanded(const std::string& folder) {
  const char* home = std::getenv("HOME");
  const bool in_home = home != nullptr && folder.starts_with("~/");
  return fs::absolute(in_home ? home + folder.substr(1) : folder).lexically_normal();
}

std::vector<Installation> installations_in(const fs::path& folder, const nir::Driver& driver) {
  if (std::error_code unreadable; !fs::is_directory(folder, unreadable)) {
    throw harness::Unavailable(
        fmt::format("{} is not a folder; name a Meson build tree of Mesa or an install prefix",
                    folder.string()));
  }
  const Libraries libraries = libraries_under(folder, driver);
  if (libraries.complete()) return ways_to_load(libraries);
  throw harness::Unavailable(
      fmt::format("{} holds no {}. In Mesa's checkout, build it with:\n"
                  "  meson setup --reconfigure BUILD_DIR -Dvulkan-drivers={} -Dtools=drm-shim && "
                  "ninja -C BUILD_DIR",
                  folder.string(), libraries.driver ? driver.shim.file : driver.library.file,
                  driver.meson_name));
}

}  // namespace

std::vector<Installation> installations(const std::string& folder, const nir::Driver& driver) {
  if (!folder.empty()) return installations_in(expanded(folder), driver);

  std::vector<Installation> found;
  for (const char* prefix : {"/usr/local", "/usr"}) {
    const Libraries installed{vulkan::find_library(prefix, driver.library.file),
                              vulkan::find_library(prefix, driver.shim.file)};
    if (installed.complete()) found.push_back(installation_of(installed, {}));
  }
  if (const Libraries unpacked = libraries_under(vulkan::unpacked_mesa_prefix(), driver);
      unpacked.complete()) {
    found.push_back(ways_to_load(unpacked).front());
  }
  if (!found.empty()) return found;
  throw harness::Unavailable(
      fmt::format("Mesa's {} driver ({}) and its DRM shim ({}) are neither installed nor in {}.\n"
                  "To unpack Debian's build there, run one of:\n"
                  "  ./dev mesa           (in litmus's checkout)\n"
                  "  litmus-unpack-mesa   (if litmus is installed)\n"
                  "Or name your own build with --compiler {}:BUILD_DIR.",
                  driver.title, driver.library.file, driver.shim.file,
                  vulkan::unpacked_mesa_prefix().string(), driver.name));
}

Installation first_to_load(std::vector<Installation> candidates,
                           const std::function<void(const Installation&)>& load) {
  // One way of loading may fail for want of a library, and the next for a reason that matters.
  std::string problems;
  for (Installation& candidate : candidates) {
    try {
      load(candidate);
      return std::move(candidate);
    } catch (const std::runtime_error& problem) {
      const std::string line = fmt::format("cannot load {}: {}", candidate.driver, problem.what());
      if (problems.find(line) != std::string::npos) continue;
      problems += (problems.empty() ? "" : "\nWith other libraries, ") + line;
    }
  }
  throw harness::Unavailable(problems);
}

}  // namespace litmus::mesa
