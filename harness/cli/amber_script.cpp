#include "harness/cli/amber_script.h"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "generators/suite/shaders.h"
#include "harness/cli/common.h"
#include "harness/cli/listings.h"
#include "harness/pipeline.h"
#include "litmus/control_flow.h"

namespace litmus::cli {
namespace {

using harness::UsageError;

amber::Written script_of_test(const Test& test, const harness::Target& target,
                              const amber::Destination& where, const CompileOptions& options) {
  const harness::Plan plan = amber::plan_for_amber(test);
  if (where.frame) {
    if (options.role_order) throw UsageError("a stressed script has every order, so drop --order");
    return amber::export_test(test, plan, stressed_modules(plan, target, where), target, where);
  }
  const Listings listings(test, target, options.role_order.value_or(1));
  const harness::Module module = required(transform(target, listings.module()));
  amber::Written script = amber::export_test(test, plan, {&module, 1}, target, where);
  if (std::ranges::any_of(plan.runnable.threads, has_loop)) {
    say(stderr,
        "litmus: this script's loops have no bound, so one that waits can hang a GPU; with "
        "--device or --stress they have one\n");
  }
  return script;
}

}  // namespace

std::string amber_script(const harness::Case& given, const CompileOptions& options) try {
  if (options.run) throw UsageError("--emit amber keeps every RUN, so drop --run");
  if (options.stress && !options.target.on_interpreter()) {
    throw UsageError("--device already stresses the test for that device, so drop --stress");
  }
  // An unreadable file outranks a target that cannot be loaded.
  const std::optional script =
      given.read_script ? std::optional(given.read_script()) : std::nullopt;
  const Test test = script ? Test{} : given.load().test;

  const harness::Target target = harness::open_target(options.target);
  amber::Destination where = options.stress
                                 ? amber::some_gpu(target.subgroup_size, options.target.seed)
                                 : amber::destination_of(target, options.target);
  const bool has_file = !options.out.empty() && options.out != "-";
  where.file = has_file ? std::filesystem::path(options.out).filename() : "test.amber";
  if (!script) return script_of_test(test, target, where, options).text;
  const std::string source =
      given.is_generated_shader() ? generators::generate_shader(given.handle).value().glsl : "";
  return amber::export_shader(*script, source, target, where).text;
} catch (const amber::Inexpressible& refusal) {
  throw std::runtime_error(
      fmt::format("there is no Amber script for {}: {}", given.handle, refusal.what()));
}

}  // namespace litmus::cli
