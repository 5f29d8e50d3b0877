// Each command, and its options as data, so that no command needs CLI11.
#pragma once

#include "generators/suite/custom_cycle.h"
#include "harness/select/selection.h"
#include "harness/target.h"
#include "results/report_files.h"

namespace litmus::cli {

using Jobs = std::optional<unsigned>;  // none: the default for the target

struct RunOptions {
  harness::SelectionOptions tests;
  harness::TargetOptions target;
  Jobs jobs;
  std::optional<results::Shard> shard;
  std::vector<std::string> baselines;
  std::vector<std::string> skips;
  std::vector<std::string> flakes;
  bool asserts = false;
  results::ReportPaths reports;
  bool verbose = false;
  bool resume = false;
  std::string journal;
  std::optional<std::chrono::duration<double>> budget;
};
results::ExitStatus run_command(const RunOptions& options);

struct CheckOptions {
  harness::SelectionOptions tests;
  bool no_chains = false;
  bool asserts = false;
  Jobs jobs;
  results::ReportPaths reports;
};
results::ExitStatus check_command(const CheckOptions& options);

struct GenOptions {
  harness::SelectionOptions tests;
  bool list = false;
  std::string out;
  generators::CycleRequest cycle;
};
results::ExitStatus gen_command(const GenOptions& options);

enum class Emit : std::uint8_t {
  litmus,
  spirv,
  spvasm,
  glsl,
  opencl,
  ir,
  agx,
  agx_bin,
  nir,
  passes,
  assembly,
  amber
};
inline constexpr std::array emit_names{"litmus", "spirv",   "spvasm", "glsl",   "opencl", "ir",
                                       "agx",    "agx-bin", "nir",    "passes", "asm",    "amber"};

struct CompileOptions {
  std::string input;
  Emit emit = Emit::litmus;
  std::string out;
  std::optional<std::uint32_t> role_order;
  bool stress = false;
  std::optional<std::uint32_t> run;
  harness::TargetOptions target;
  script::LaunchOptions launch;
};
results::ExitStatus compile_command(const CompileOptions& options);

struct ExplainOptions {
  std::string test;
  harness::TargetOptions target;
  script::LaunchOptions launch;
  bool asserts = false;
  std::string outcome;
  std::string dot;
};
results::ExitStatus explain_command(const ExplainOptions& options);

struct ShrinkOptions {
  std::string test;
  harness::TargetOptions target;
  std::string out;
};
results::ExitStatus shrink_command(const ShrinkOptions& options);

struct MutantsOptions {
  harness::SelectionOptions tests{.finds_scripts = false};
  std::string glob;
  bool list = false;
  bool count = false;
  Jobs jobs;
  results::ReportPaths reports;
};
results::ExitStatus mutants_command(const MutantsOptions& options);

struct TuneOptions {
  harness::TargetOptions target;
  double seconds = 60;
  std::string out;
};
results::ExitStatus tune_command(const TuneOptions& options);

struct FuzzOptions {
  harness::TargetOptions target;
  double seconds = 60;
  std::optional<std::uint64_t> most_tests;
  std::vector<std::string> baselines;
  std::string out;
  Jobs jobs;
};
results::ExitStatus fuzz_command(const FuzzOptions& options);

struct ReportOptions {
  std::string input;
  results::ReportPaths reports;
  bool verbose = false;
};
results::ExitStatus report_command(const ReportOptions& options);

struct MergeOptions {
  std::vector<std::string> shards;
  results::ReportPaths reports;
  bool verbose = false;
};
results::ExitStatus merge_command(const MergeOptions& options);

struct DiffOptions {
  std::vector<std::string> inputs;
  bool verbose = false;
};
results::ExitStatus diff_command(const DiffOptions& options);

results::ExitStatus devices_command();

}  // namespace litmus::cli
