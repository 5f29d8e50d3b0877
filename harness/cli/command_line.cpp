#include "harness/cli/command_line.h"

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <csignal>

#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/manual.h"
#include "harness/cli/protect_inputs.h"

namespace litmus::cli {
namespace {

using Command = results::ExitStatus (*)(const Options&);

constexpr unsigned most_jobs = 1024;

// Declares the options of one command.
class Declare {
 public:
  Declare(CLI::App& command, Options& options) : command_(command), options_(options) {}

  template <typename T>
  CLI::Option* option(const char* name, T& member, const char* argument, const char* help) {
    // An unset shell variable must not quietly select the default.
    const auto is_given = [](const std::string& text) {
      return text.empty() ? "expected a value, not an empty string" : "";
    };
    return command_.add_option(name, member, help)->type_name(argument)->check(is_given);
  }
  CLI::Option* choice(const char* name, std::string& member,
                      const std::vector<std::string>& choices, const char* help) {
    const std::string argument = fmt::to_string(fmt::join(choices, "|"));
    return option(name, member, argument.c_str(), help)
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
  void repeatable(const char* name, std::vector<std::string>& member, const char* argument,
                  const char* help) {
    option(name, member, argument, help)->allow_extra_args(false);
  }
  void flag(const char* name, bool& member, const char* help) {
    command_.add_flag(name, member, help);
  }
  CLI::Option* paths(const char* argument, const char* help) {
    return option(argument, options_.paths, "", help);
  }

  void one_test() {
    paths("TEST", "A .litmus or .test file, or a generated test's name")->required()->expected(1);
  }

  void tests(const char* suite_help) {
    paths("PATH", "Test files, folders of them, or generated tests' names");
    choice("--suite", options_.suite, {"smoke", "gate", "full"}, suite_help);
    repeatable("--filter", options_.filters, "GLOB",
               "Keep only the tests whose names match; may be repeated");
  }

  void jobs() {
    number("-j,--jobs", options_.jobs, "N", 1, most_jobs,
           "Tests to run at once (default: every core; 1 on a Vulkan device)");
  }

  void compiler() {
    harness::TargetOptions& target = options_.target;
    option("--compiler", target.compiler, "NAME",
           "bundled (default), mesa, or mesa:DIR for a Meson build tree or install prefix");
    choice("--via", target.via, {"spirv", "glsl"},
           "Emit SPIR-V directly (default), or GLSL compiled by shaderc");
    option("--through", target.through, "COMMAND",
           "Send each module through a SPIR-V tool, such as 'spirv-opt -O {in} -o {out}'");
    option("--mutant", target.mutant, "NAME",
           "Seed a fault into the bundled compiler; see `mutants --list`");
  }

  void device() {
    option("--device", options_.target.device, "DEVICE",
           "interp (default), or a Vulkan device's index or part of its name; see `devices`");
    number("--seed", options_.target.seed, "N", 0, 1e19,
           "Repeat the same random choices (default 0)");
  }

  void target() {
    device();
    compiler();
    option("--profile", options_.target.profile, "FILE", "Stress settings that `tune` saved");
  }

  void time_per_test(const char* name) {
    number(name, options_.target.seconds, "SECONDS", 0.001, 86400,
           "How long each test runs on a Vulkan device");
  }

  void budget() {
    number("--time", options_.budget_seconds, "SECONDS", 0.1, 1e7,
           "How long to go on (default 60)");
  }

  // `--json *.litmus` would otherwise overwrite the first test.
  void report(const char* name, std::string& member, const char* help) {
    option(name, member, "FILE", help)->check([](const std::string& path) {
      return harness::has_test_extension(path) ? "expected a report's name, not a test's: " + path
                                               : "";
    });
  }

  void asserts() {
    flag("--assert", options_.asserts,
         "Fail a .litmus test that races, may hang, or has a false forall or ~exists");
  }

  void json() {
    report("--json", options_.reports.json, "Write a JSON report; - is standard output");
  }

  void reports() {
    json();
    report("--junit", options_.reports.junit, "Write a JUnit XML report");
    report("--csv", options_.reports.csv, "Write a results.csv as deqp-runner does");
    report("--html", options_.reports.html, "Write a self-contained web page");
    flag("-v,--verbose", options_.verbose, "Print every test, with its histogram and any trace");
  }

 private:
  CLI::App& command_;
  Options& options_;
};

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", fmt::format("litmus {}", harness::version()));
    app_.footer("Start with `litmus run`. `litmus COMMAND --help` lists a command's options.");
    app_.require_subcommand(0, 1);
    declare_running();
    declare_investigating();
    declare_searching();
    declare_reporting();
    manual_ =
        app_.add_subcommand("manual", "Print the man page, or the completion script for bash");
    Declare(*manual_, options_)
        .choice("FORMAT", options_.emit, {"man", "bash"}, "Which one")
        ->required();
  }

  results::ExitStatus run(int argc, const char* const* argv) {
    try {
      app_.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
      return app_.exit(error) == 0 ? results::ExitStatus::success : results::ExitStatus::bad_usage;
    }
    for (const auto& [subcommand, command] : commands_) {
      if (!subcommand->parsed()) continue;
      protect_inputs(options_);
      // The files are still wanted when the log's reader leaves, as `| head` does.
      if (!options_.reports.given().empty() || !options_.out.empty()) std::signal(SIGPIPE, SIG_IGN);
      return command(options_);
    }
    if (!manual_->parsed()) {
      say(stderr, app_.help());
      return results::ExitStatus::bad_usage;
    }
    say(stdout, options_.emit == "man" ? man_page(app_.get_description(), help())
                                       : bash_completion(help()));
    return results::ExitStatus::success;
  }

 private:
  Declare add(const char* name, Command command, const char* description) {
    CLI::App* const subcommand = app_.add_subcommand(name, description)->footer("");
    commands_.emplace_back(subcommand, command);
    return {*subcommand, options_};
  }

  void declare_running() {
    Declare run = add("run", run_command, "Run tests and report every forbidden outcome");
    run.tests("A generated suite (default: smoke, when there is no PATH)");
    run.target();
    run.time_per_test("--time");
    run.jobs();
    run.option("--shard", options_.shard, "K/N", "Run only part K of N, counted from 1");
    run.repeatable("--baseline", options_.baselines, "FILE",
                   "Expected results, a `name,Fail` or `name,Pass` line each");
    run.repeatable("--skips", options_.skips, "FILE",
                   "Tests to leave out, a regular expression each line");
    run.repeatable("--flakes", options_.flakes, "FILE",
                   "Tests that fail by chance, a regular expression each line");
    run.asserts();
    run.reports();
    run.flag("--resume", options_.resume, "Finish a run that was cut short");
    run.option("--journal", options_.journal, "FILE",
               "Where to keep results meanwhile (default: beside the first report)");

    Declare check =
        add("check", check_command, "Print what the memory model allows, in herd7's layout");
    check.tests("A generated suite");
    check.flag("--no-chains", options_.no_chains, "Turn availability and visibility chains off");
    check.asserts();
    check.jobs();
    check.json();

    Declare gen = add("gen", gen_command, "List, print or write out generated tests");
    gen.tests("Which suite (default smoke)");
    gen.flag("--list", options_.list, "Print one name a line");
    gen.option("-o,--out", options_.out, "DIR", "Write a .litmus file for each test");

    add("devices", devices_command, "List the interpreter and the Vulkan devices");
  }

  void declare_investigating() {
    Declare compile = add("compile", compile_command, "Write one stage's output");
    compile.paths("FILE", "A test, a generated test's name, or a .spv or .spvasm module")
        ->required()
        ->expected(1);
    compile
        .choice("--emit", options_.emit,
                {"litmus", "spirv", "spvasm", "glsl", "ir", "agx", "agx-bin"},
                "Which stage; agx-bin is the main program's raw bytes")
        ->required();
    compile.option("-o,--out", options_.out, "FILE",
                   "Where to write it (default: standard output)");
    compile.number("--order", options_.role_order, "N", 1, 1e6,
                   "Which order of the roles, where threads share a subgroup (default 1)");
    compile.compiler();

    Declare explain = add("explain", explain_command,
                          "Say why an outcome is forbidden, and how the target reached it");
    explain.one_test();
    explain.target();
    explain.time_per_test("--time");
    explain.asserts();

    Declare shrink = add("shrink", shrink_command,
                         "Cut a failing test down, and write a folder for a bug report");
    shrink.one_test();
    shrink.option("-o,--out", options_.out, "DIR",
                  "The folder (default: a new one named after the test)");
    shrink.target();
    shrink.time_per_test("--time");
  }

  void declare_searching() {
    Declare mutants =
        add("mutants", mutants_command,
            "Seed faults into the bundled compiler, and show the test that catches each");
    mutants.tests("Which suite must catch them (default gate)");
    mutants.option("--mutant", options_.target.mutant, "GLOB",
                   "Only the mutants whose names match");
    mutants.flag("--list", options_.list, "Describe the mutants, and run nothing");
    mutants.flag("--count", options_.count,
                 "Run every test, and count those that catch each mutant");
    mutants.jobs();
    mutants.json();

    Declare fuzz =
        add("fuzz", fuzz_command, "Run random race-free programs, and shrink the first that fails");
    fuzz.target();
    fuzz.budget();
    fuzz.number("--count", options_.most_tests, "N", 1, 1e19, "Stop after this many programs");
    fuzz.time_per_test("--test-time");
    fuzz.option("-o,--out", options_.out, "DIR",
                "The folder for a bug report (default: a new one named after the test)");
    fuzz.jobs();

    Declare tune = add("tune", tune_command,
                       "Search for the stress settings that show most weak outcomes on a device");
    tune.device();
    tune.budget();
    tune.option("-o,--out", options_.out, "FILE",
                "Where to save the profile (default litmus-profile.json)");
  }

  void declare_reporting() {
    Declare report =
        add("report", report_command, "Summarise a JSON report, or write it in another format");
    report.paths("REPORT", "A JSON report")->required()->expected(1);
    report.reports();

    Declare merge =
        add("merge", merge_command, "Join the reports of all shards into that of one run");
    merge.paths("SHARD", "The shards' JSON reports")->required();
    merge.reports();
    merge.report("-o,--out", options_.reports.json, "The same as --json");

    Declare diff = add("diff", diff_command, "Compare two JSON reports; exit 1 on a regression");
    diff.paths("REPORT", "The earlier report, then the later")->required()->expected(2);
    diff.flag("-v,--verbose", options_.verbose, "List every test that changed");
  }

  std::vector<CommandHelp> help() const {
    std::vector<CommandHelp> commands;
    for (const CLI::App* command : app_.get_subcommands({})) {
      CommandHelp& entry =
          commands.emplace_back(CommandHelp{command->get_name(), command->get_description()});
      for (const CLI::Option* option : command->get_options()) {
        if (option == command->get_help_ptr()) continue;
        OptionHelp described{.description = option->get_description()};
        for (const std::string& name : option->get_snames()) described.flags.push_back("-" + name);
        for (const std::string& name : option->get_lnames()) described.flags.push_back("--" + name);
        if (option->get_expected_min() > 0) described.argument = option->get_type_name();
        if (described.argument.empty() && option->get_positional())
          described.argument = option->get_name();
        entry.options.push_back(std::move(described));
      }
    }
    return commands;
  }

  CLI::App app_{
      "Finds out whether a compiler or a GPU can make a race-free shader do something that "
      "the Vulkan memory model forbids.",
      "litmus"};
  Options options_;
  std::vector<std::pair<CLI::App*, Command>> commands_;
  CLI::App* manual_ = nullptr;
};

}  // namespace

results::ExitStatus run_command_line(int argc, const char* const* argv) {
  return CommandLine().run(argc, argv);
}

}  // namespace litmus::cli
