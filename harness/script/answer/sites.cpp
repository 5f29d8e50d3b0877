#include "harness/script/answer/sites.h"

#include <fmt/format.h>

#include <algorithm>

namespace litmus::script {
namespace {

// "17", or "(1, 1)" in a grid of more than one dimension.
std::string position_in(const std::array<std::uint32_t, 3>& grid, std::uint32_t flat) {
  const auto [x, y, z] = grid;
  if (z > 1) return fmt::format("({}, {}, {})", flat % x, flat / x % y, flat / x / y);
  return y > 1 ? fmt::format("({}, {})", flat % x, flat / x) : std::to_string(flat);
}

}  // namespace

Scope Sites::common_scope(const Site& a, const Site& b) const {
  const std::uint32_t workgroup = dispatch(a).workgroup_size;
  const std::uint32_t subgroup = dispatch(a).subgroup_size;
  if (a.invocation / workgroup != b.invocation / workgroup) return Scope::queue_family;
  return a.invocation % workgroup / subgroup == b.invocation % workgroup / subgroup
             ? Scope::subgroup
             : Scope::workgroup;
}

std::string Sites::line_beside(const Site& site, const Site& earlier) const {
  return line(site) == line(earlier) ? "on the same line" : "at " + line(site);
}

std::string Sites::local_invocation(const Site& site) const {
  return "invocation " +
         position_in(names(site).workgroup_size, site.invocation % dispatch(site).workgroup_size);
}

std::string Sites::invocation(const Site& site) const {
  if (dispatch(site).workgroups == 1) return local_invocation(site);
  return fmt::format("{} of workgroup {}", local_invocation(site),
                     position_in(script_.runs.at(site.dispatch).groups,
                                 site.invocation / dispatch(site).workgroup_size));
}

std::string Sites::invocation_beside(const Site& site, const Site& other) const {
  return common_scope(site, other) > Scope::workgroup ? invocation(site) : local_invocation(site);
}

std::string Sites::run(const Site& site) const {
  return script_.runs.size() > 1 ? fmt::format(", in run {}", site.dispatch + 1) : "";
}

const operational::Window* Sites::window(const operational::Access& access) const {
  const std::vector<operational::Window>& windows = dispatch(access.site).windows;
  const std::uint64_t nearest =
      ((access.address + operational::address_of(0) / 2) >> operational::window_shift) - 1;
  return nearest < windows.size() ? &windows[nearest] : nullptr;
}

std::uint64_t Sites::size_of(const operational::Window& window) const {
  const std::uint64_t whole = lowered_.workload.objects.at(index(window.object)).bytes.size();
  return std::min(window.size, whole - std::min(whole, window.offset));
}

std::string Sites::variable(const operational::Access& access) const {
  return window(access) != nullptr ? names(access.site).variable_at(access.address)
                                   : fmt::format("address {:#x}", access.address);
}

}  // namespace litmus::script
