// Tests and shaders as scripts for Google's Amber, which runs them with no litmus. Each function
// throws Inexpressible.
#pragma once

#include "harness/amber/write_script.h"
#include "harness/plan/plan.h"
#include "harness/script/script.h"
#include "harness/target.h"

namespace litmus::amber {

// Where the script is meant to run.
struct Destination {
  std::string file;                     // the script's own, for its first comment
  std::string device;                   // in words; empty if it is for none in particular
  std::optional<harness::Frame> frame;  // none for a single run
  bool can_require_subgroup_size = true;
  std::uint32_t least_repeats = 1;  // of each of a test's stressed shaders
};

// The target's device, if it is one.
Destination destination_of(const harness::Target& target, const harness::TargetOptions& options);

// Any GPU whose subgroups can have that size.
Destination some_gpu(std::uint32_t subgroup_size, std::uint64_t seed);

// As the model judges the test on a device that Amber has set up.
harness::Plan plan_for_amber(const Test& test);

// The modules are the plan's, as the target runs them: stressed in `where.frame`, or one instance.
Written export_test(const Test& test, const harness::Plan& plan,
                    std::span<const harness::Module> modules, const harness::Target& target,
                    const Destination& where);

// `source` is shown above the module, if it is given.
Written export_shader(script::Script script, std::string_view source, const harness::Target& target,
                      const Destination& where);

}  // namespace litmus::amber
