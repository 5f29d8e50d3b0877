#include "harness/cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>

#include "harness/cli/calibrate_command.h"
#include "harness/cli/command.h"
#include "harness/cli/common.h"
#include "harness/cli/examples.h"
#include "harness/cli/manual.h"
#include "harness/cli/mistakes.h"
#include "harness/cli/run_journal.h"

namespace litmus::cli {
namespace {

using results::ExitStatus;

constexpr const char* tests_or_shaders =
    "Tests (.litmus, .test), shaders (.comp, .spv, .spvasm, .amber), folders of them, or generated "
    "tests' names";

void declare(Command& run, RunOptions& options) {
  run.tests(options.tests, "A generated suite (default: smoke, when there is no PATH)",
            tests_or_shaders);
  run.launch(options.tests.launch);
  run.target(options.target);
  run.time_per_test("--time", options.target);
  run.duration("--budget", options.budget,
               "Stop after this long, such as 90s, 10m or 2h, having sampled every family evenly");
  run.jobs(options.jobs);
  run.shard(options.shard);
  run.list_files("--baseline", options.baselines,
                 "Expected results, a `name,Fail` or `name,Pass` line each");
  run.list_files("--skips", options.skips, "Tests to leave out, a regular expression each line");
  run.list_files("--flakes", options.flakes,
                 "Tests that fail by chance, a regular expression each line");
  run.asserts(options.asserts);
  run.reports(options.reports, options.verbose);
  run.flag("--resume", options.resume, "Finish a run that was cut short");
  run.option("--journal", options.journal, "FILE",
             "Where to keep results meanwhile (default: beside the first report)");
}

void declare(Command& check, CheckOptions& options) {
  check.tests(options.tests, "A generated suite", tests_or_shaders);
  check.launch(options.tests.launch);
  check.flag("--no-chains", options.no_chains, "Turn availability and visibility chains off");
  check.asserts(options.asserts);
  check.jobs(options.jobs);
  check.json(options.reports);
}

void declare(Command& gen, GenOptions& options) {
  gen.tests(options.tests, "Which suite (default smoke)");
  gen.flag("--list", options.list, "Print one name a line");
  gen.output("-o,--out", options.out, "DIR", "Write a .litmus file for each test");

  generators::CycleRequest& cycle = options.cycle;
  gen.option("--cycle", cycle.edges, "EDGES",
             "Build the test of a cycle in diy7's notation, such as 'Rfe PodRR Fre PodWW'");
  gen.option("--sync,--semantics", cycle.sync, "HOW",
             "What orders a cycle: relaxed (default), atomic, fence, atomic_fence, fence_atomic, "
             "rmw, rmw_fence, barrier, sg_barrier or fence_barrier");
  gen.option("--scope", cycle.scope, "sg|wg|qf|dv", "A cycle's scope (default dv)");
  gen.option("--place,--placement", cycle.place, "WHERE",
             "A cycle's threads: same_sg, same_wg, cross_wg, first_apart or last_apart (default: "
             "as far apart as they can be)");
  constexpr const char* memories = "buffer|physical|workgroup|image";
  gen.option("--memory", cycle.memory, memories, "A cycle's locations (default buffer)");
  gen.option("--payload", cycle.payload, memories, "Its first location alone");
  gen.option("--flag", cycle.flag, memories, "Its other locations");
  gen.option(
      "--mask", cycle.mask, "CLASSES",
      "The classes in a cycle's semantics, such as buffer_image or all (default: those in use)");
  gen.option("--avail", cycle.availability, "HOW",
             "A cycle's first location: atomic (default), plain, nonprivate, access, sem, "
             "access_sem or sem_access");
}

void declare(Command& compile, CompileOptions& options) {
  compile.one_input("FILE", options.input,
                    "A test, a generated test's name, a shader or an Amber script");
  compile
      .choice<Emit>("--emit", options.emit, emit_names,
                    "Which stage; agx-bin is the main program's raw bytes, and passes is NIR after "
                    "each pass of a Mesa with assertions; amber is a script for Google's Amber")
      ->required();
  compile.output("-o,--out", options.out, "FILE", "Where to write it (default: standard output)");
  compile.number("--order", options.role_order, "N", 1, 1e6,
                 "Which order of the roles, where threads share a subgroup (default 1)");
  compile.number("--run", options.run, "N", 1, 1e6, "Which RUN, where an Amber script has several");
  compile.launch(options.launch);
  compile.target(options.target);
  compile.flag("--stress", options.stress,
               "With --emit amber and no --device, arrange many instances for a GPU");
}

void declare(Command& explain, ExplainOptions& options) {
  explain.one_input("TEST", options.test,
                    "A test, a generated test's name, a shader or an Amber script");
  explain.option("--outcome", options.outcome, "STATE",
                 "Ask about this outcome, such as 'P1:r0=1 x=0', in place of the test's condition");
  explain.report("--dot", options.dot,
                 "Write the execution's graph for Graphviz; - is standard output");
  explain.launch(options.launch);
  explain.target(options.target);
  explain.time_per_test("--time", options.target);
  explain.asserts(options.asserts);
}

void declare(Command& shrink, ShrinkOptions& options) {
  shrink.one_input("TEST", options.test, "A .litmus or .test file, or a generated test's name");
  shrink.output("-o,--out", options.out, "DIR",
                "The folder (default: a new one named after the test)");
  shrink.target(options.target);
  shrink.time_per_test("--time", options.target);
}

void declare(Command& mutants, MutantsOptions& options) {
  mutants.tests(options.tests, "Which suite must catch them (default gate)");
  mutants.option("--mutant", options.glob, "GLOB", "Only the mutants whose names match");
  mutants.flag("--list", options.list, "Describe the mutants, and run nothing");
  mutants.flag("--count", options.count, "Run every test, and count those that catch each mutant");
  mutants.jobs(options.jobs);
  mutants.json(options.reports);
}

void declare(Command& fuzz, FuzzOptions& options) {
  fuzz.target(options.target);
  fuzz.budget(options.seconds);
  fuzz.number("--count", options.most_tests, "N", 1, 1e19, "Stop after this many programs");
  fuzz.list_files(
      "--baseline", options.baselines,
      "Known failures, as for `run`; go on past a program that fails as one of them does");
  fuzz.time_per_test("--test-time", options.target);
  fuzz.output("-o,--out", options.out, "DIR",
              "The folder for a bug report (default: a new one named after the test)");
  fuzz.jobs(options.jobs);
}

void declare(Command& tune, TuneOptions& options) {
  tune.device(options.target);
  tune.budget(options.seconds);
  tune.output("-o,--out", options.out, "FILE",
              "Where to save the profile (default litmus-profile.json)");
}

void declare(Command& calibrate, CalibrateOptions& options) {
  calibrate.option("--device", options.device, "DEVICE",
                   "agx (default), or agx:simulated to try it with no Apple GPU");
  calibrate
      .option("--filter", options.globs, "GLOB",
              "Run only the probes whose names match; may be repeated")
      ->allow_extra_args(false);
  calibrate
      .option("--exclude", options.excluded, "GLOB",
              "Leave out the probes whose names match; may be repeated")
      ->allow_extra_args(false);
  calibrate.number("--time", options.seconds, "SECONDS", 0.1, most_calibration_seconds,
                   "The time that the probes share (default 240)");
  calibrate.number("--seed", options.seed, "N", 0, 1e19,
                   "Draw other partners and delays (default 0)");
  calibrate.output("-o,--out", options.out, "FILE",
                   "Where to write the report (default litmus-calibration.json)");
}

void declare(Command& report, ReportOptions& options) {
  report.one_input("REPORT", options.input, "A JSON report");
  report.reports(options.reports, options.verbose);
}

void declare(Command& merge, MergeOptions& options) {
  merge.input("SHARD", options.shards, "", "The shards' JSON reports")->required();
  merge.reports(options.reports, options.verbose);
  merge.report("-o,--out", options.reports.json, "The same as --json");
}

void declare(Command& diff, DiffOptions& options) {
  diff.input("REPORT", options.inputs, "", "The earlier report, then the later")
      ->required()
      ->expected(2);
  diff.flag("-v,--verbose", options.verbose, "List every test that changed");
}

enum class Manual : std::uint8_t { man, bash };

}  // namespace

ExitStatus run_command_line(int argc, const char* const* argv) {
  CLI::App app(
      "Finds out whether a compiler or a GPU can make a race-free shader do something that "
      "the Vulkan memory model forbids.",
      "litmus");
  app.set_version_flag("--version", fmt::format("litmus {}", harness::version()));
  app.footer(
      "Start with `litmus run`. `litmus COMMAND --help` gives a command's options, and examples.");
  app.require_subcommand(0, 1);

  // CLI11 calls back the command that was named, once the whole line has been accepted.
  std::optional<ExitStatus> status;
  const auto add = [&]<typename Options>(const char* name, ExitStatus (*perform)(const Options&),
                                         const char* description) {
    CLI::App* const subcommand = app.add_subcommand(name, description);
    const auto options = std::make_shared<Options>();
    Command command(*subcommand);
    declare(command, *options);
    subcommand->callback([=, &status] {
      if constexpr (std::same_as<Options, RunOptions>) {
        command.protect_files(named_journal(*options));
      } else {
        command.protect_files();
      }
      status = perform(*options);
    });
  };
  add("run", run_command, "Run tests and report every forbidden outcome");
  add("check", check_command,
      "Find a shader's races, hangs and results, or a litmus test's allowed states");
  add("gen", gen_command, "List, print or write out generated tests");
  app.add_subcommand("devices", "List the interpreter and the Vulkan and OpenCL devices")
      ->callback([&] { status = devices_command(); });
  add("compile", compile_command, "Write one stage's output");
  add("explain", explain_command,
      "Say why an outcome is allowed or forbidden, and how the target reached it");
  add("shrink", shrink_command, "Cut a failing test down, and write a folder for a bug report");
  add("mutants", mutants_command,
      "Seed faults into the bundled compiler, and show the test that catches each");
  add("fuzz", fuzz_command, "Run random race-free programs, and shrink the first that fails");
  add("tune", tune_command,
      "Search for the stress settings that show most weak outcomes on a device");
  add("calibrate", calibrate_command,
      "Test the interpreter's rules on an Apple GPU, and write a report to send back");
  add("report", report_command, "Summarise a JSON report, or write it in another format");
  add("merge", merge_command, "Join the reports of all shards into that of one run");
  add("diff", diff_command, "Compare two JSON reports; exit 1 on a regression");

  CLI::App* const manual =
      app.add_subcommand("manual", "Print the man page, or the completion script for bash");
  Manual format{};
  Command(*manual)
      .choice<Manual>("FORMAT", format, std::array{"man", "bash"}, "Which one")
      ->required();
  manual->callback([&] {
    say(stdout, format == Manual::man ? man_page(app) : bash_completion(app));
    status = ExitStatus::success;
  });

  for (CLI::App* command : app.get_subcommands({}))
    command->footer(describe_examples(command->get_name()));

  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& request) {
    app.exit(request);
    return ExitStatus::success;
  } catch (const CLI::ParseError& error) {
    complain(advice_on_usage(app, error, {argv + 1, argv + argc}));
    return ExitStatus::bad_usage;
  }
  if (!status) say(stderr, app.help());
  return status.value_or(ExitStatus::bad_usage);
}

}  // namespace litmus::cli
