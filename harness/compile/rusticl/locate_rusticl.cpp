#include "harness/compile/rusticl/locate_rusticl.h"

#include "harness/vulkan/libraries.h"

namespace litmus::rusticl {
namespace {

namespace fs = std::filesystem;

std::optional<fs::path> library_beside(const fs::path& honeykrisp) {
  std::vector<fs::path> folders{honeykrisp.parent_path()};
  if (folders.front().native().ends_with(nir::honeykrisp.library.folder)) {
    folders.push_back((folders.front() / "../../gallium/targets/rusticl").lexically_normal());
  }
  for (const fs::path& folder : folders) {
    for (const char* name : {"libRusticlOpenCL.so.1", "libRusticlOpenCL.so.1.0.0"}) {
      if (std::error_code unreadable; fs::exists(folder / name, unreadable)) return folder / name;
    }
  }
  return std::nullopt;
}

}  // namespace

// Rusticl needs LLVM and Clang, so it may not load in the way that served for Honeykrisp.
std::vector<mesa::Installation> installations(const std::string& folder,
                                              const std::string& honeykrisp) {
  const std::optional<fs::path> library = library_beside(honeykrisp);
  if (!library) return {};
  std::vector<mesa::Installation> ways;
  for (auto& [driver, runtime] : mesa::installations(folder)) {
    if (driver != honeykrisp) continue;
    runtime.variables.emplace_back("RUSTICL_ENABLE=asahi");
    ways.push_back({*library, std::move(runtime)});
  }
  return ways;
}

std::string with_remedy(const std::string& problem, const std::string& honeykrisp) {
  if (honeykrisp.starts_with(vulkan::unpacked_mesa_prefix().lexically_normal().native())) {
    return problem + "; run `./dev mesa` or litmus-unpack-mesa again";
  }
  return problem +
         "; build Mesa with -Dgallium-drivers=asahi -Dgallium-rusticl=true, or install that "
         "version's mesa-opencl-icd";
}

}  // namespace litmus::rusticl
