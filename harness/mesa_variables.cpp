#include "harness/mesa_variables.h"

#include <fnmatch.h>

#include <algorithm>
#include <array>
#include <span>

#include "harness/process/child.h"

namespace litmus::harness {
namespace {

// Whole families, so that a variable which Mesa adds later is recorded too.
constexpr std::array read_by_honeykrisp{"AGX_*",  "ASAHI_*", "HK_*",     "NIR_*",
                                        "MESA_*", "DRIRC_*", "RUSTICL_*"};
constexpr std::array read_by_other_drivers{
    "LP_*",   "LVP_*",   "GALLIVM_*", "GALLIUM_*", "RADV_*",    "ACO_*",
    "AMD_*",  "INTEL_*", "ANV_*",     "NVK_*",     "NAK_*",     "TU_*",
    "IR3_*",  "FD_*",    "PAN_*",     "PANVK_*",   "BIFROST_*", "V3D_*",
    "V3DV_*", "PVR_*",   "VN_*",      "DZN_*",     "POCL_*",    "VK_INSTANCE_LAYERS"};

// Where caches and logs go changes no code, and differs between the shards of one run. A CI job's
// secrets must stay out of a report that gets published.
constexpr std::array never_recorded{"*_CACHE*", "MESA_LOG*",  "*_DUMP_PATH", "*TOKEN*",
                                    "*SECRET*", "*PASSWORD*", "*_KEY"};

// In any case, since a driconf option such as radv_invariant_geom is a variable too.
bool matches_any(const std::string& name, std::span<const char* const> globs) {
  return std::ranges::any_of(
      globs, [&](const char* glob) { return fnmatch(glob, name.c_str(), FNM_CASEFOLD) == 0; });
}

bool reaches(const std::string& name, const TargetOptions& target) {
  // --compiler hides these from its driver.
  if (!target.uses_own_driver() && (name.starts_with("MESA_VK_") || name.starts_with("VK_")))
    return false;
  const nir::Driver* driver = target.nir_driver();
  if (driver != nullptr && name == driver->gpu_variable) return false;  // --gpu stands for it
  const bool is_honeykrisp = !target.uses_own_driver() && driver == nullptr;
  return matches_any(name, read_by_honeykrisp) ||
         (!is_honeykrisp && matches_any(name, read_by_other_drivers));
}

}  // namespace

std::map<std::string, std::string> mesa_variables(const TargetOptions& target) {
  std::map<std::string, std::string> variables;
  if (target.uses_bundled_compiler()) return variables;
  for (const std::string& assignment : process::current_environment()) {
    const std::size_t equals = assignment.find('=');
    const std::string name = assignment.substr(0, equals);
    if (reaches(name, target) && !matches_any(name, never_recorded)) {
      variables.emplace(name, assignment.substr(equals + 1));
    }
  }
  return variables;
}

}  // namespace litmus::harness
