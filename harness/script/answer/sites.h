// The search's sites and addresses in the user's own terms.
#pragma once

#include "harness/script/lower/lower_script.h"
#include "litmus/operational/explore.h"

namespace litmus::script {

class Sites {
 public:
  using Site = operational::Site;

  Sites(const Script& script, const Lowered& lowered) : script_(script), lowered_(lowered) {}

  const Names& names(const Site& site) const { return *lowered_.names.at(site.dispatch); }
  const operational::Dispatch& dispatch(const Site& site) const {
    return lowered_.workload.dispatches.at(site.dispatch);
  }
  const operational::Step& step(const Site& site) const {
    return dispatch(site).code.steps.at(site.step);
  }
  // The narrowest scope that holds both.
  Scope common_scope(const Site& a, const Site& b) const;

  std::string line(const Site& site) const { return names(site).line_of(site.step); }
  // "at scan.comp:13", or "on the same line".
  std::string line_beside(const Site& site, const Site& earlier) const;
  // "invocation 3 of workgroup 1". The workgroup is left out if there is only one.
  std::string invocation(const Site& site) const;
  // Likewise, but left out if the two share it.
  std::string invocation_beside(const Site& site, const Site& other) const;
  // ", in run 2", if there are several.
  std::string run(const Site& site) const;

  // Null if the address is in none, as a null pointer is.
  const operational::Window* window(const operational::Access& access) const;
  std::uint64_t size_of(const operational::Window& window) const;
  std::string variable(const operational::Access& access) const;

 private:
  std::string local_invocation(const Site& site) const;

  const Script& script_;
  const Lowered& lowered_;
};

}  // namespace litmus::script
