#include "harness/cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <span>

#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/manual.h"
#include "harness/cli/protect_inputs.h"
#include "harness/cli/run_journal.h"

namespace litmus::cli {
namespace {

using harness::TargetOptions;
using results::ExitStatus;

constexpr unsigned most_jobs = 1024;
constexpr const char* tests_or_shaders =
    "Tests (.litmus, .test), shaders (.comp, .spv, .spvasm, .amber), folders of them, or generated "
    "tests' names";

results::Shard parse_shard(std::string_view text) {
  results::Shard shard;
  const auto parse = [](std::string_view digits, std::uint32_t& number) {
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), number);
    return error == std::errc() && end == digits.end();
  };
  const auto slash = text.find('/');
  if (slash == std::string::npos || !parse(text.substr(0, slash), shard.index) ||
      !parse(text.substr(slash + 1), shard.count) || shard.index < 1 || shard.index > shard.count) {
    throw harness::UsageError(fmt::format("--shard takes K/N with K from 1 to N, not {}", text));
  }
  return shard;
}

// Declares the options of one command, and knows which of them name files.
class Command {
 public:
  explicit Command(CLI::App& app) : app_(app) {}

  CLI::Option* option(const char* name, auto& member, const std::string& argument,
                      const char* help) {
    return described(app_.add_option(name, member, help), argument);
  }
  // `names` are in the order of the enum.
  template <typename Enum>
  CLI::Option* choice(const char* name, auto& member, std::span<const char* const> names,
                      const char* help) {
    const std::vector<std::string> choices(names.begin(), names.end());
    const auto store = [&member, choices](const std::string& given) {
      member = static_cast<Enum>(std::ranges::find(choices, given) - choices.begin());
    };
    return described(app_.add_option_function<std::string>(name, store, help),
                     fmt::to_string(fmt::join(choices, "|")))
        ->check(CLI::IsMember(choices).description(""));
  }
  template <typename T>
  CLI::Option* number(const char* name, T& member, const char* argument, double least, double most,
                      const char* help) {
    const auto check = [=](const std::string& text) {
      double value = 0;
      const bool fits = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
      return fits ? "" : fmt::format("expected a number from {} to {}, not {}", least, most, text);
    };
    return option(name, member, argument, help)->check(check);
  }
  void flag(const char* name, bool& member, const char* help) { app_.add_flag(name, member, help); }

  CLI::Option* input(const char* name, auto& member, const char* argument, const char* help) {
    return inputs_.emplace_back(option(name, member, argument, help));
  }
  CLI::Option* output(const char* name, std::string& member, const char* argument,
                      const char* help) {
    return outputs_.emplace_back(option(name, member, argument, help));
  }
  void list_files(const char* name, std::vector<std::string>& member, const char* help) {
    input(name, member, "FILE", help)->allow_extra_args(false);
  }
  // It takes every word, so that CLI11 says how many there should be.
  void one_input(const char* name, std::string& member, const char* help) {
    input(name, member, "", help)->required()->allow_extra_args();
  }

  void tests(harness::SelectionOptions& tests, const char* suite_help,
             const char* path_help = "Test files, folders of them, or generated tests' names") {
    input("PATH", tests.paths, "", path_help);
    choice<generators::Suite>("--suite", tests.suite, std::array{"smoke", "gate", "full"},
                              suite_help);
    option("--filter", tests.globs, "GLOB",
           "Keep only the tests whose names match; may be repeated")
        ->allow_extra_args(false);
  }

  // The reader checks the values, since what they mean depends on the shader.
  void launch(script::LaunchOptions& launch) {
    launch_ = &launch;
    const auto repeated = [&](const char* name, auto& member, const char* argument,
                              const char* help) {
      option(name, member, argument, help)->allow_extra_args(false);
    };
    option("--groups", launch.groups, "X[,Y,Z]", "A shader's workgroups (default 2)");
    number("--subgroup-size", launch.subgroup_size, "N", 1, 128,
           "A shader's invocations a subgroup (default 32)");
    repeated("--buffer", launch.buffers, "[SET:]BINDING=V,...",
             "What a shader's buffer starts with (default: zeros); may be repeated");
    repeated("--spec", launch.specs, "ID=V", "A specialisation constant; may be repeated");
    option("--push", launch.push, "V,...", "A shader's push constants (default: zeros)");
    repeated("-D,--define", launch.defines, "NAME[=VALUE]", "A GLSL macro; may be repeated");
    repeated("-I,--include", launch.include_folders, "DIR",
             "A folder for GLSL's #include; may be repeated");
  }

  void shard(std::optional<results::Shard>& shard) {
    const auto store = [&shard](const std::string& text) { shard = parse_shard(text); };
    described(app_.add_option_function<std::string>("--shard", store,
                                                    "Run only part K of N, counted from 1"),
              "K/N");
  }

  void jobs(Jobs& jobs) {
    number("-j,--jobs", jobs, "N", 1, most_jobs,
           "Tests to run at once (default: every core; 1 on a Vulkan device)");
  }

  void compiler(TargetOptions& target) {
    option("--compiler", target.compiler, "NAME",
           "bundled (default), mesa, or mesa:DIR for a Meson build tree or install prefix");
    choice<generators::Route>("--via", target.via, harness::route_names,
                              "Emit SPIR-V directly (default), or GLSL compiled by shaderc");
    tool_ = option("--through", target.through, "COMMAND",
                   "Send each module through a SPIR-V tool, such as 'spirv-opt -O {in} -o {out}'");
    option("--mutant", target.mutant, "NAME",
           "Seed a fault into the bundled compiler; see `mutants --list`");
  }

  void device(TargetOptions& target) {
    option("--device", target.device, "DEVICE",
           "interp (default), or a Vulkan device's index or part of its name; see `devices`");
    number("--seed", target.seed, "N", 0, 1e19, "Repeat the same random choices (default 0)");
  }

  void target(TargetOptions& target) {
    device(target);
    compiler(target);
    input("--profile", target.profile, "FILE", "Stress settings that `tune` saved");
  }

  void time_per_test(const char* name, TargetOptions& target) {
    number(name, target.seconds, "SECONDS", 0.001, 86400,
           "How long each test runs on a Vulkan device");
  }

  void budget(double& seconds) {
    number("--time", seconds, "SECONDS", 0.1, 1e7, "How long to go on (default 60)");
  }

  // `--json *.litmus` would otherwise overwrite the first test.
  void report(const char* name, std::string& member, const char* help) {
    output(name, member, "FILE", help)->check([](const std::string& path) {
      const bool is_test = harness::has_test_extension(path) || script::has_script_extension(path);
      return is_test ? "expected a report's name, not a test's: " + path : "";
    });
  }

  void asserts(bool& asserts) {
    flag("--assert", asserts,
         "Fail a .litmus test that races, may hang, or has a false forall or ~exists");
  }

  void json(results::ReportPaths& reports) {
    report("--json", reports.json, "Write a JSON report; - is standard output");
  }

  void reports(results::ReportPaths& reports, bool& verbose) {
    json(reports);
    report("--junit", reports.junit, "Write a JUnit XML report");
    report("--csv", reports.csv, "Write a results.csv as deqp-runner does");
    report("--html", reports.html, "Write a self-contained web page");
    flag("-v,--verbose", verbose, "Print every test, with its histogram and any trace");
  }

  void protect_files(const std::string& journal = "") const {
    std::vector<std::string> outputs = values_of(outputs_);
    // The files are still wanted when the log's reader leaves, as `| head` does.
    if (!outputs.empty()) std::signal(SIGPIPE, SIG_IGN);
    outputs.push_back(journal);
    protect_inputs({.paths = values_of(inputs_),
                    .launch = launch_ != nullptr ? *launch_ : script::LaunchOptions()},
                   tool_ != nullptr ? tool_->as<std::string>() : "", outputs);
  }

 private:
  static CLI::Option* described(CLI::Option* option, const std::string& argument) {
    // An unset shell variable must not quietly select the default.
    return option->type_name(argument)->check([](const std::string& text) {
      return text.empty() ? "expected a value, not an empty string" : "";
    });
  }

  static std::vector<std::string> values_of(const std::vector<CLI::Option*>& options) {
    std::vector<std::string> values;
    for (const CLI::Option* each : options)
      std::ranges::copy(each->results(), std::back_inserter(values));
    return values;
  }

  CLI::App& app_;
  std::vector<CLI::Option*> inputs_;
  std::vector<CLI::Option*> outputs_;
  CLI::Option* tool_ = nullptr;
  const script::LaunchOptions* launch_ = nullptr;
};

void declare(Command& run, RunOptions& options) {
  run.tests(options.tests, "A generated suite (default: smoke, when there is no PATH)",
            tests_or_shaders);
  run.launch(options.tests.launch);
  run.target(options.target);
  run.time_per_test("--time", options.target);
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
}

void declare(Command& compile, CompileOptions& options) {
  compile.one_input("FILE", options.input,
                    "A test, a generated test's name, a shader or an Amber script");
  compile
      .choice<Emit>("--emit", options.emit, emit_names,
                    "Which stage; agx-bin is the main program's raw bytes")
      ->required();
  compile.output("-o,--out", options.out, "FILE", "Where to write it (default: standard output)");
  compile.number("--order", options.role_order, "N", 1, 1e6,
                 "Which order of the roles, where threads share a subgroup (default 1)");
  compile.number("--run", options.run, "N", 1, 1e6, "Which RUN, where an Amber script has several");
  compile.launch(options.launch);
  compile.compiler(options.target);
}

void declare(Command& explain, ExplainOptions& options) {
  explain.one_input("TEST", options.test,
                    "A test, a generated test's name, a shader or an Amber script");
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
  app.footer("Start with `litmus run`. `litmus COMMAND --help` lists a command's options.");
  app.require_subcommand(0, 1);

  // CLI11 calls back the command that was named, once the whole line has been accepted.
  std::optional<ExitStatus> status;
  const auto add = [&]<typename Options>(const char* name, ExitStatus (*perform)(const Options&),
                                         const char* description) {
    CLI::App* const subcommand = app.add_subcommand(name, description)->footer("");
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
  app.add_subcommand("devices", "List the interpreter and the Vulkan devices")
      ->footer("")
      ->callback([&] { status = devices_command(); });
  add("compile", compile_command, "Write one stage's output");
  add("explain", explain_command, "Say why an outcome is forbidden, and how the target reached it");
  add("shrink", shrink_command, "Cut a failing test down, and write a folder for a bug report");
  add("mutants", mutants_command,
      "Seed faults into the bundled compiler, and show the test that catches each");
  add("fuzz", fuzz_command, "Run random race-free programs, and shrink the first that fails");
  add("tune", tune_command,
      "Search for the stress settings that show most weak outcomes on a device");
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

  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? ExitStatus::success : ExitStatus::bad_usage;
  }
  if (!status) say(stderr, app.help());
  return status.value_or(ExitStatus::bad_usage);
}

}  // namespace litmus::cli
