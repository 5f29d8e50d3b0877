// Which tests a command works on.
#pragma once

#include <functional>
#include <future>
#include <optional>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "generators/suite/suite.h"
#include "harness/script/read/read_script.h"
#include "results/result.h"

namespace litmus::harness {

// The command line asks for something that makes no sense.
struct UsageError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

bool has_test_extension(const std::string& path);

// Throws ParseError.
using LazyScript = std::function<script::Script()>;

// A test that has not been read or generated yet.
struct Case {
  std::string handle;  // a path, or a generated test's name
  bool is_file = false;
  std::shared_future<Test> piped;  // valid for what can be read only once
  LazyScript read_script;          // empty unless it is a shader or an Amber script

  // A file that exists wins over a generated test of the same name.
  static Case named(const std::string& handle, const script::LaunchOptions& launch = {});
  bool is_generated_shader() const { return read_script && !is_file; }
  // Throws ParseError, or UsageError for a script.
  generators::Generated load() const;
  // Of the test or the script. Throws as reading either does.
  std::string name() const;
};

// What `work` makes of the loaded test, with its file and the time taken. If the test cannot be
// read or `work` throws, the result says so.
results::TestResult with_loaded(
    const Case& given,
    const std::function<results::TestResult(const generators::Generated&)>& work);
results::TestResult with_script(
    const Case& given, const std::function<results::TestResult(const script::Script&)>& work);

// Throws UsageError if there are launch options and no script for them.
void require_use_for(const script::LaunchOptions& launch, std::span<const Case> cases);

struct SelectionOptions {
  std::vector<std::string> paths;  // files, folders and generated tests' names
  std::optional<generators::Suite> suite;
  std::vector<std::string> globs;     // if there are any, a test's name must match one
  std::vector<std::string> excluded;  // and none of these
  script::LaunchOptions launch;
  bool finds_scripts = true;                   // in folders
  std::function<void(std::string_view)> warn;  // of a glob that matches no test
};

class Selection {
 public:
  // `fallback` is for options with no path and no suite.
  explicit Selection(const SelectionOptions& options,
                     std::optional<generators::Suite> fallback = generators::Suite::smoke);

  void for_each(const std::function<void(const Case&)>& visit) const;
  // Whether it holds all of a suite or a folder, and not just some chosen tests.
  bool is_whole() const { return globs_.empty() && excluded_.empty() && (suite_ || has_folder_); }

 private:
  bool keeps(const std::string& name) const;
  bool keeps(const Case& given);
  void warn_of_idle_globs() const;

  std::optional<generators::Suite> suite_;
  std::vector<std::string> globs_;
  std::vector<std::string> excluded_;
  std::function<void(std::string_view)> warn_;
  std::vector<Case> given_;
  std::vector<std::string> given_names_;  // kept or not; known only if there are globs
  bool has_folder_ = false;
};

}  // namespace litmus::harness
