#include "harness/compile/nir/nir_compiler.h"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "harness/compile/nir/nir_worker.h"

namespace litmus::mesa {
namespace {

// A compile takes milliseconds. This leaves room for a debug build on a busy machine.
constexpr std::chrono::seconds pipeline_limit{60};

// Turnip reports 128, and its back end chooses between that and 64 after the NIR is final.
constexpr std::uint32_t largest_default_subgroup = 64;

// NIR's text has only the size of a shader's constant data. ACO lists the words after the code, in
// lines such as `[000032] 3d75c28f 3e75c28f`, and they become a line of the header.
constexpr std::string_view constants_line = "\nconstants: ";

void add_constant_data(std::string& nir, std::string_view assembly) {
  constexpr std::string_view heading = "/* constant data */\n";
  const std::size_t start = assembly.find(heading);
  if (start == std::string_view::npos) return;
  std::istringstream lines{std::string(assembly.substr(start + heading.size()))};
  std::string data = "\nconstant_data:";
  for (std::string line; std::getline(lines, line) && line.starts_with('[');) {
    data += line.substr(line.find(']') + 1);
  }
  nir.insert(nir.find(constants_line), data);
}

}  // namespace

NirCompiler::NirCompiler(const nir::Driver& driver, const std::string& folder,
                         const std::string& gpu)
    : machine_{&driver, gpu} {
  std::vector<Installation> candidates = installations(folder, driver);
  for (Installation& each : candidates) {
    each.runtime.variables.push_back(fmt::format("{}={}", driver.gpu_variable, gpu));
    // Turnip would keep every shader of a run in memory.
    each.runtime.variables.emplace_back("VK_ENABLE_PIPELINE_CACHE=false");
  }
  const Installation loaded = first_to_load(std::move(candidates), [&](const Installation& each) {
    try {
      load(each);
    } catch (const std::runtime_error& problem) {
      throw std::runtime_error(fmt::format("with --gpu {}, {}", gpu, problem.what()));
    }
  });
  passes_.emplace(driver, loaded);
  machine_.version = device_.version;
  machine_.chains = device_.features.has_chains();
  info_ = {.device = "model",
           .compiler = std::string(driver.name),
           .driver_version = device_.driver_version,
           .driver_path = loaded.driver,
           .gpu = gpu,
           .chains = machine_.chains};
}

void NirCompiler::load(const Installation& installation) {
  const nir::Driver& driver = *machine_.driver;
  std::vector arguments{installation.driver, std::string(driver.name)};
  process::Runtime runtime = installation.runtime;
  workers_ = std::make_unique<process::WorkerPool>(nir_role, arguments, runtime);
  device_ = workers_->ask(process::Message::of(NirRequest::describe), pipeline_limit)
                .take<vulkan::DeviceInfo>();
  if (!device_.features.has("pipelineExecutableInfo")) {
    throw std::runtime_error("it lacks VK_KHR_pipeline_executable_properties");
  }
  bool has_nir = returns_nir();
  if (!has_nir && !driver.print_setting.empty()) {
    arguments.emplace_back(driver.print_setting);
    runtime.variables.emplace_back(driver.print_setting);
    workers_ = std::make_unique<process::WorkerPool>(nir_role, arguments, runtime);
    has_nir = returns_nir();
  }
  if (!has_nir) {
    throw std::runtime_error(
        fmt::format("its pipelines have no text named '{}'", driver.final_nir));
  }
  if (driver.sets_setting.empty()) return;
  runtime.variables.emplace_back(driver.sets_setting);
  workers_for_sets_.emplace(nir_role, arguments, runtime);
  Installation for_sets = installation;
  for_sets.runtime.variables.emplace_back(driver.sets_setting);
  passes_for_sets_.emplace(driver, for_sets);
}

bool NirCompiler::returns_nir() {
  return !workers_
              ->ask(process::Message::of(NirRequest::last_nir, empty_dispatch()), pipeline_limit)
              .take<NirReply>()
              .nir.empty();
}

std::uint32_t NirCompiler::subgroup_size() const {
  const std::uint32_t limited = std::min(device_.subgroup_size, largest_default_subgroup);
  return device_.can_require(limited) ? limited : device_.subgroup_size;
}

Result<harness::Compiled> NirCompiler::compile(const generators::Dispatch& dispatch,
                                               harness::Stages stages) {
  if (dispatch.stage == ShaderStage::vertex) {
    return unsupported(Finding::Stage::compile, "the NIR of a vertex shader is not judged");
  }
  if (const auto missing = vulkan::missing_support(device_, dispatch)) {
    return unsupported(Finding::Stage::compile, *missing);
  }
  // The driver is otherwise left to its own choice, which is what its users run.
  std::optional<generators::Dispatch> sized;
  if (dispatch.subgroup_size == 0 && subgroup_size() != device_.subgroup_size) {
    sized.emplace(dispatch).subgroup_size = subgroup_size();
  }
  const generators::Dispatch& sent = sized ? *sized : dispatch;

  const bool wants_all = stages == harness::Stages::all;
  const NirRequest request = wants_all ? NirRequest::last_nir_and_assembly : NirRequest::last_nir;
  const bool has_sets =
      workers_for_sets_ && std::ranges::any_of(dispatch.bindings, [&](const auto& binding) {
        return binding.set != dispatch.bindings[0].set;
      });
  process::WorkerPool& workers = has_sets ? *workers_for_sets_ : *workers_;
  auto reply = workers.ask(process::Message::of(request, sent), pipeline_limit).take<NirReply>();
  nanoseconds_in_driver_ += reply.nanoseconds_in_driver;
  if (reply.nir.empty()) throw std::runtime_error("the driver returned no NIR");
  if (dispatch.subgroup_size != 0 && dispatch.subgroup_size != reply.subgroup_size) {
    throw std::runtime_error(
        fmt::format("the driver compiled for subgroups of {}, where {} were required",
                    reply.subgroup_size, dispatch.subgroup_size));
  }
  if (reply.nir.find(constants_line) != std::string::npos) {
    const auto again = process::Message::of(NirRequest::last_nir_and_assembly, sent);
    add_constant_data(
        reply.nir,
        wants_all ? reply.assembly : workers.ask(again, pipeline_limit).take<NirReply>().assembly);
  }
  harness::NirText text{machine_, std::move(reply.nir), std::move(reply.assembly)};
  text.machine.subgroup_size = reply.subgroup_size;
  if (wants_all) text.stages = (has_sets ? passes_for_sets_ : passes_)->stages(sent);
  return harness::Compiled{.nir = std::move(text)};
}

}  // namespace litmus::mesa
