// The options that commands share, in CLI11's terms. Only command_line.cpp includes this.
#pragma once

#include <fmt/format.h>

#include <CLI/CLI.hpp>
#include <charconv>
#include <csignal>
#include <map>
#include <span>

#include "harness/cli/commands.h"
#include "harness/cli/common.h"
#include "harness/cli/protect_inputs.h"
#include "litmus/suggest.h"

namespace litmus::cli {

inline constexpr unsigned most_jobs = 1024;

inline results::Shard parse_shard(std::string_view text) {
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

inline std::chrono::duration<double> parse_duration(std::string_view option,
                                                    const std::string& text) {
  const std::map<std::string, double> seconds_in{
      {"", 1}, {"s", 1}, {"m", 60}, {"min", 60}, {"h", 3600}};
  double count = 0;
  const char* const end = std::from_chars(text.data(), text.data() + text.size(), count).ptr;
  const auto unit = seconds_in.find(end);
  const bool is_valid = unit != seconds_in.end() && count > 0 && count * unit->second <= 1e7;
  if (!is_valid) {
    throw harness::UsageError(
        fmt::format("{} takes a time such as 90s, 10m or 1.5h, not {}", option, text));
  }
  return std::chrono::duration<double>(count * unit->second);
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
        ->check([choices](const std::string& given) {
          if (std::ranges::find(choices, given) != choices.end()) return std::string();
          return fmt::format("expected {}, not {}.{}", one_of(choices), given,
                             did_you_mean(given == "spv" ? "spirv" : given, choices));
        });
  }
  template <typename T>
  CLI::Option* number(const char* name, T& member, const char* argument, double least, double most,
                      const char* help) {
    const auto check = [=](const std::string& text) {
      double value = 0;
      const bool fits = CLI::detail::lexical_cast(text, value) && value >= least && value <= most;
      const char* const unit = std::string_view(argument) == "SECONDS" ? " of seconds" : "";
      return fits ? ""
                  : fmt::format("expected a number{} from {} to {}, not {}", unit, least, most,
                                text);
    };
    return option(name, member, argument, help)->check(check);
  }
  void duration(const char* name, std::optional<std::chrono::duration<double>>& member,
                const char* help) {
    const auto store = [&member, name](const std::string& text) {
      member = parse_duration(name, text);
    };
    described(app_.add_option_function<std::string>(name, store, help), "TIME");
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
           "Keep only the tests whose whole names match, as in 'mp.*'; may be repeated")
        ->allow_extra_args(false);
    option("--exclude", tests.excluded, "GLOB",
           "Leave out the tests whose whole names match; may be repeated")
        ->allow_extra_args(false);
    tests.warn = complain;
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
           "Tests to run at once (default: every core; at most 4 on a device)");
  }

  void compiler(harness::TargetOptions& target) {
    std::string names = "bundled|mesa";
    std::string gpu_help = "The chip to compile for. By default";
    for (const nir::Driver* driver : nir::drivers()) {
      names += fmt::format("|{}", driver->name);
      gpu_help += fmt::format("{} {} for {}", driver == nir::drivers().front() ? "" : ",",
                              driver->default_gpu, driver->name);
    }
    option("--compiler", target.compiler, names,
           "Which compiler (default bundled). mesa is Honeykrisp; the others are judged at NIR. "
           "Add :DIR for a Meson build tree or install prefix");
    option("--gpu", target.gpu, "ID", gpu_help.c_str());
    choice<generators::Route>("--via", target.via, harness::route_names,
                              "Emit SPIR-V directly (default), or GLSL compiled by shaderc");
    tool_ = option("--through", target.through, "COMMAND",
                   "Send each module through a SPIR-V tool, such as 'spirv-opt -O {in} -o {out}'");
    option("--mutant", target.mutant, "NAME",
           "Seed a fault into the bundled compiler; see `mutants --list`");
  }

  void device(harness::TargetOptions& target) {
    option("--device", target.device, "DEVICE",
           "interp (default), or a device's index or part of its name; see `devices`")
        ->check([](const std::string& given) {
          return given.starts_with("interp") && given != "interp" ? "the interpreter is `interp`"
                                                                  : "";
        });
    number("--seed", target.seed, "N", 0, 1e19, "Repeat the same random choices (default 0)");
  }

  void target(harness::TargetOptions& target) {
    device(target);
    compiler(target);
    input("--profile", target.profile, "FILE", "Stress settings that `tune` saved");
  }

  void time_per_test(const char* name, harness::TargetOptions& target) {
    number(name, target.seconds, "SECONDS", 0.001, 86400, "How long each test runs on a device");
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

}  // namespace litmus::cli
