#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <random>

#include "generators/shader/lowering/thread_map.h"
#include "harness/amber/export.h"
#include "litmus/control_flow.h"
#include "litmus/format/format.h"
#include "litmus/shader_stage.h"
#include "results/text.h"

namespace litmus::amber {
namespace {

using generators::MemoryId;
using harness::Module;
using harness::Plan;

constexpr std::uint32_t smallest_subgroup = 4;

// Amber compiles a pipeline again for every RUN, so a repetition costs far more than a dispatch.
// A processor runs one team of workgroups, which on a busy machine overlap in one dispatch of a
// hundred, however many instances fail when they do.
std::uint32_t repeats_of_all_shaders(const generators::Arrangement& arrangement) {
  const bool must_overlap = arrangement.workgroups > 1 && arrangement.stress.teams == 1;
  return must_overlap ? 600 : 120;
}

std::string predicate_in_glsl(const Predicate& predicate, std::span<const Variable> observed) {
  constexpr std::array comparisons{"==", "!=", "<", "<=", ">", ">="};
  const auto term = [&](const Predicate::Term& each) {
    if (const auto* value = std::get_if<Value>(&each))
      return fmt::format("int({}u)", static_cast<std::uint32_t>(*value));
    return fmt::format("outcome[{}]",
                       std::ranges::find(observed, std::get<Variable>(each)) - observed.begin());
  };
  std::vector<std::string> operands;
  operands.reserve(predicate.operands.size());
  for (const Predicate& each : predicate.operands)
    operands.push_back(predicate_in_glsl(each, observed));
  switch (predicate.kind) {
    case Predicate::Kind::compare:
      return fmt::format("({} {} {})", term(predicate.left),
                         comparisons.at(index(predicate.comparison)), term(predicate.right));
    case Predicate::Kind::negation: return fmt::format("(!{})", operands.front());
    case Predicate::Kind::any_of:
      return operands.empty() ? "false" : fmt::format("({})", fmt::join(operands, " || "));
    case Predicate::Kind::all_of: break;
  }
  return operands.empty() ? "true" : fmt::format("({})", fmt::join(operands, " && "));
}

OutcomeCheck check_for(const Plan& plan, const Module& module) {
  OutcomeCheck check{.allowed = plan.allowed};
  for (const Variable& each : plan.observed) check.names.push_back(name_of(plan.runnable, each));
  if (!plan.judges_every_execution) check.filter = predicate_in_glsl(*plan.filter, plan.observed);
  if (const auto& stress = module.stress) {
    check.instances = stress->arrangement.instances();
    check.columns = stress->observed;
    check.marks = stress->marks;
    check.gave_up = stress->gave_up;
  } else {
    for (const auto& probe : std::span(module.dispatch.probes).first(plan.observed.size()))
      check.columns.push_back({probe});
  }
  return check;
}

// The first that a run with this seed draws, as many as leave the script readable. One comes before
// them whose partners are in like lanes, since on smaller subgroups than it was laid out for, each
// shuffled instance is likely to have a thread in a lane that is not there.
std::vector<std::vector<std::uint32_t>> schedules_for(const generators::StressPlan& plan,
                                                      std::size_t words, std::uint64_t seed) {
  std::vector schedules(std::clamp<std::size_t>(4096 / words, 4, 8), std::vector(words, 0U));
  std::mt19937_64 seeds(seed);
  generators::Arrangement in_like_lanes = plan.arrangement;
  in_like_lanes.stress.shuffle_partners = 0;
  write_schedule(in_like_lanes, seed, schedules.front());
  for (auto& schedule : std::span(schedules).subspan(1))
    write_schedule(plan.arrangement, seeds(), schedule);
  for (auto& schedule : schedules) schedule[plan.token.word] = mark_token;
  return schedules;
}

// Amber fails a script that requires a size which the driver lacks, so none is required without
// need. A stressed shader asks the driver where each invocation is, and is right at any size.
bool needs_subgroup_size(const Plan& plan, const Module& module) {
  return !module.stress && properties_of(plan.runnable.stage).has_workgroups &&
         generators::ThreadMap(plan.runnable).lanes > smallest_subgroup;
}

Experiment experiment_for(const Plan& plan, const Module& module, const Destination& where) {
  Experiment experiment{.steps = {{.dispatch = module.dispatch, .check = check_for(plan, module)}}};
  for (generators::Memory& memory : std::exchange(experiment.steps[0].dispatch.memories, {})) {
    const bool is_image = memory.is_image();
    experiment.stores.push_back({fmt::format("memory{}", experiment.stores.size()),
                                 std::move(memory), is_image, module.stress.has_value()});
  }
  if (!module.stress) return experiment;
  experiment.stores[index(module.stress->gave_up.first.memory)].name = "status";
  Store& schedule = experiment.stores[index(module.stress->schedule)];
  schedule.name = "schedule";
  schedule.variants =
      schedules_for(*module.stress, schedule.memory.words.size(), where.frame->seed);
  return experiment;
}

std::string describe_form(const Plan& plan, std::span<const Module> modules,
                          const Destination& where) {
  const bool loops = std::ranges::any_of(plan.runnable.threads, has_loop);
  if (!modules.front().stress) {
    std::string text =
        "The shader runs the test once, which seldom shows a fault that depends on timing. With\n"
        "--device or --stress, litmus writes a script that runs it many times over.\n";
    if (!loops) return text;
    return text +
           "\nIts loops have no bound. A thread that waits for another can hang a GPU that does\n"
           "not run the two at once, and a driver that cuts loops short fails the check.\n";
  }
  std::string text = fmt::format(
      "The script is arranged for {}.\nEach RUN of a `test` pipeline runs many instances of the "
      "test, each with its own locations,\nand `schedule` says which invocation is which thread. "
      "`check` then judges every instance.\n",
      where.device);
  if (std::ranges::any_of(
          modules, [](const Module& each) { return each.stress->arrangement.has_written_spins; })) {
    text +=
        "A shader here has a spin with no bound, which is safe on a processor but can hang a "
        "GPU.\n";
  } else if (loops) {
    text += "Each spin has a bound, which also keeps a compiler from deleting it.\n";
  }
  const generators::Arrangement& arrangement = modules.front().stress->arrangement;
  if (arrangement.is_drawn || arrangement.subgroups == 1) return text;
  return text + fmt::format(
                    "It is laid out for subgroups of {}. With larger ones it may find that no "
                    "instance ran.\n",
                    where.frame->capacity.subgroup_size);
}

}  // namespace

Plan plan_for_amber(const Test& test) {
  if (test.memory_model == MemoryModel::opencl) {
    throw Inexpressible("it is an OpenCL kernel, and Amber runs on Vulkan");
  }
  const ModelOptions options{.chains = false};
  Result<Plan> plan = harness::predict(test, options).and_then([&](harness::Prediction prediction) {
    return make_plan(test, std::move(prediction), options);
  });
  if (plan && plan->observed.empty()) throw Inexpressible("it has no outcome to check");
  if (plan) return *std::move(plan);
  const std::string& why = plan.error().what;
  if (plan.error().kind == Finding::Kind::race) {
    throw Inexpressible("it has a data race, so no outcome is forbidden: " + why);
  }
  throw Inexpressible(why.starts_with("needs vulkanMemoryModel")
                          ? fmt::format("it {}, which Amber cannot enable", why)
                          : why);
}

Written export_test(const Test& test, const Plan& plan, std::span<const Module> modules,
                    const harness::Target& target, const Destination& where) {
  const std::string& tool = target.environment.through;
  std::vector<Experiment> experiments;
  for (const Module& module : modules) {
    Experiment& experiment = experiments.emplace_back(experiment_for(plan, module, where));
    Step& step = experiment.steps.front();
    if (needs_subgroup_size(plan, module)) step.dispatch.subgroup_size = target.subgroup_size;
    step.remark = "The shader under test";
    if (modules.size() > 1) step.remark += fmt::format(", in form {}", experiments.size());
    if (!tool.empty()) step.remark += fmt::format(", as {} wrote it", results::shell_word(tool));
    step.remark += '.';
    if (!module.stress) continue;
    experiment.repeats = std::max<std::uint32_t>(
        where.least_repeats, repeats_of_all_shaders(module.stress->arrangement) / modules.size());
  }
  return write_script(
      experiments, where.file,
      fmt::format("It fails on any outcome of this test that the Vulkan memory model forbids. Each "
                  "column is\none invocation, placed by subgroup (sg), workgroup (wg) and queue "
                  "family (qf).\n\n{}\n{}\nWritten by litmus {}.",
                  write_litmus(test), describe_form(plan, modules, where), harness::version()));
}

}  // namespace litmus::amber
