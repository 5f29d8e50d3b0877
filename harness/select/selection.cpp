#include "harness/select/selection.h"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <set>

#include "generators/suite/random.h"
#include "generators/suite/shaders.h"
#include "harness/attempt.h"
#include "harness/select/advice.h"
#include "harness/select/program_text.h"
#include "results/herd_log.h"

namespace litmus::harness {
namespace {

namespace fs = std::filesystem;

// Nobody writes to a pipe that merely lies in a folder, so to open it would be to wait for ever.
Case found_in_folder(const fs::directory_entry& entry, const script::LaunchOptions& launch) {
  std::error_code ignored;
  if (!entry.is_other(ignored)) return Case::named(entry.path(), launch);
  const auto refuse = [path = entry.path().string()]() -> Test {
    throw ParseError(path + ":1:1: expected an ordinary file, not a pipe, socket or device");
  };
  return {entry.path(), true, std::async(std::launch::deferred, refuse)};
}

// Hidden entries are editors' and archivers' leavings. A folder that cannot be listed stays in the
// list, so that it is reported as unreadable and not passed over. A shader named like a test beside
// it is that test's compiled form, as in a bug report's folder, and means nothing alone.
void find_tests(const fs::path& folder, const SelectionOptions& options,
                std::set<fs::path>& visited, std::vector<Case>& found) {
  std::error_code error;
  std::vector<fs::directory_entry> entries(fs::directory_iterator(folder, error), {});
  if (error) return found.push_back({folder, true});
  if (!visited.insert(fs::canonical(folder)).second) return;
  std::ranges::sort(entries, {}, [](const auto& entry) -> auto& { return entry.path().native(); });
  std::set<fs::path> test_stems;
  for (const fs::directory_entry& entry : entries) {
    if (has_test_extension(entry.path())) test_stems.insert(entry.path().stem());
  }
  const auto is_wanted = [&](const fs::path& path) {
    fs::path stem = path.stem();
    for (const char* written_by_shrink : {".stress.amber", ".out.spv", ".out.spvasm"}) {
      if (path.native().ends_with(written_by_shrink)) stem = stem.stem();
    }
    return has_test_extension(path) ||
           (options.finds_scripts && script::has_script_extension(path.native()) &&
            !test_stems.contains(stem));
  };
  for (const fs::directory_entry& entry : entries) {
    if (entry.path().filename().native().starts_with('.')) continue;
    if (entry.is_directory(error)) {
      find_tests(entry.path(), options, visited, found);
    } else if (is_wanted(entry.path())) {
      found.push_back(found_in_folder(entry, options.launch));
    }
  }
}

// A missing file that is like no other is left to its reader to report.
void refuse_near_miss(const std::string& path) {
  std::error_code error;
  if (fs::exists(path, error) || error) return;
  const std::string guess = guess_at_file(path);
  if (guess.empty()) return;
  throw ParseError(
      fmt::format("{}:1:1: expected a readable file: No such file or directory.{}", path, guess));
}

bool matches_some(const std::vector<std::string>& globs, const std::string& name) {
  return std::ranges::any_of(globs, [&](const auto& glob) { return matches_glob(glob, name); });
}

// A file is read again each time, since a folder's scripts may not all fit in memory.
LazyScript lazy_script(const std::string& path, const script::LaunchOptions& launch,
                       const fs::file_status& status) {
  LazyScript read = [path, launch] {
    refuse_near_miss(path);
    return script::read_script(path, launch);
  };
  if (!fs::is_other(status)) return read;
  return [piped = std::async(std::launch::deferred, read).share()] { return piped.get(); };
}

// It is read as the file that `litmus gen --out` would write.
Case generated_shader(const std::string& name) {
  return {.handle = name, .read_script = [name] {
            return script::parse_script(generators::generate_shader(name).value().amber,
                                        name + ".amber", {});
          }};
}

const std::string& name_of_loaded(const generators::Generated& loaded) { return loaded.test.name; }
const std::string& name_of_loaded(const script::Script& loaded) { return loaded.name; }

template <typename Loaded>
results::TestResult work_on(const Case& given, const auto& load,
                            const std::function<results::TestResult(const Loaded&)>& work) {
  using results::TestResult;
  const auto start = std::chrono::steady_clock::now();
  const auto loaded = attempt<Loaded>(Finding::Stage::read, load);
  Result<TestResult> made = loaded.and_then([&](const Loaded& test) {
    return attempt<TestResult>(Finding::Stage::plan, [&] { return work(test); });
  });
  TestResult result = made ? *std::move(made) : results::concluded({}, made.error());
  result.name = loaded ? name_of_loaded(*loaded) : given.handle;
  if (given.is_file) result.file = given.handle;
  if (given.is_file && loaded) result.program = program_text(given.handle, *loaded);
  // Any other file may have been named by mistake, and a report is sent around.
  if (given.is_file && !loaded && (given.read_script || has_test_extension(given.handle)))
    result.program = program_text(given.handle);
  result.is_shader = given.read_script && given.is_file;
  result.seconds = std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
  return result;
}

// A suite's test, or `random.N` as `litmus fuzz` names its programs.
std::optional<generators::Generated> generate_named(std::string_view name) {
  std::optional<Test> random = generators::random_test_named(name);
  if (!random) return generators::generate(name);
  return generators::Generated{.test = *std::move(random)};
}

}  // namespace

bool has_test_extension(const std::string& path) {
  return has_extension(path, ".litmus") || has_extension(path, ".test");
}

Case Case::named(const std::string& handle, const script::LaunchOptions& launch) {
  std::error_code ignored;
  const fs::file_status status = fs::status(handle, ignored);
  if (script::has_script_extension(handle)) {
    return {.handle = handle, .is_file = true, .read_script = lazy_script(handle, launch, status)};
  }
  if (fs::is_other(status)) {
    return {handle, true, std::async(std::launch::deferred, read_test, handle)};
  }
  if (!fs::is_regular_file(status) && generators::is_shader_name(handle))
    return generated_shader(handle);
  return {handle, fs::is_regular_file(status) || !generate_named(handle)};
}

generators::Generated Case::load() const {
  if (read_script) {
    throw UsageError(handle +
                     " is a shader, which only check, run, explain and compile take; this command "
                     "needs a litmus test");
  }
  if (!is_file) return generate_named(handle).value();
  if (piped.valid()) return {.test = piped.get()};
  std::error_code ignored;
  if (!has_test_extension(handle) && !fs::exists(handle, ignored))
    throw ParseError(no_such_test(handle));
  refuse_near_miss(handle);
  try {
    return {.test = read_test(handle)};
  } catch (const ParseError& error) {
    if (has_test_extension(handle) || !fs::is_regular_file(handle, ignored)) throw;
    throw ParseError(
        fmt::format("{}\n  It was read as a litmus test. A shader's name ends in .comp, .spv, "
                    ".spvasm or .amber.",
                    error.what()));
  }
}

std::string Case::name() const { return read_script ? read_script().name : load().test.name; }

results::TestResult with_loaded(
    const Case& given,
    const std::function<results::TestResult(const generators::Generated&)>& work) {
  return work_on<generators::Generated>(
      given, [&] { return given.load(); },
      [&](const generators::Generated& loaded) {
        results::TestResult result = work(loaded);
        result.herd = results::herd_facts(loaded.test, result);
        return result;
      });
}

results::TestResult with_script(
    const Case& given, const std::function<results::TestResult(const script::Script&)>& work) {
  return work_on(given, given.read_script, work);
}

void require_use_for(const script::LaunchOptions& launch, std::span<const Case> cases) {
  const std::vector<std::string> given = launch.as_arguments();
  if (given.empty() ||
      std::ranges::any_of(cases, [](const Case& each) { return each.read_script && each.is_file; }))
    return;
  throw UsageError(
      fmt::format("`{}` is for a shader, and no .comp, .spv, .spvasm or .amber file is selected",
                  fmt::join(given, " ")));
}

Selection::Selection(const SelectionOptions& options, std::optional<generators::Suite> fallback)
    : suite_(options.suite || !options.paths.empty() ? options.suite : fallback),
      globs_(options.globs),
      excluded_(options.excluded),
      warn_(options.warn) {
  for (const std::string& path : options.paths) {
    std::error_code ignored;
    if (fs::is_directory(path, ignored)) {
      has_folder_ = true;
      std::set<fs::path> visited;
      find_tests(path, options, visited, given_);
    } else {
      given_.push_back(Case::named(path, options.launch));
    }
  }
  if (!globs_.empty() || !excluded_.empty()) {
    std::erase_if(given_, [&](const Case& given) { return !keeps(given); });
    if (warn_) warn_of_idle_globs();
  }
  require_use_for(options.launch, given_);
}

bool Selection::keeps(const std::string& name) const {
  return (globs_.empty() || matches_some(globs_, name)) && !matches_some(excluded_, name);
}

bool Selection::keeps(const Case& given) {
  const auto name = attempt<std::string>(Finding::Stage::read, [&] { return given.name(); });
  if (name) given_names_.push_back(*name);
  return !name || keeps(*name);  // an unreadable one may be the very test that was asked for
}

void Selection::warn_of_idle_globs() const {
  std::vector<std::string> names = suite_ ? names_in(*suite_) : std::vector<std::string>();
  names.insert(names.end(), given_names_.begin(), given_names_.end());
  for (const auto& [option, globs] : {std::pair("--filter", &globs_), {"--exclude", &excluded_}}) {
    for (const std::string& glob : *globs) {
      if (std::ranges::none_of(names, [&](const auto& name) { return matches_glob(glob, name); }))
        warn_(advice_on_glob(option, glob, names, suite_));
    }
  }
}

void Selection::for_each(const std::function<void(const Case&)>& visit) const {
  for (const Case& given : given_) visit(given);
  if (!suite_) return;
  generators::for_each_name(*suite_, [&](std::string_view name) {
    const Case generated{std::string(name), false};
    if (keeps(generated.handle)) visit(generated);
  });
  generators::for_each_shader_name(*suite_, [&](std::string_view name) {
    const std::string handle(name);
    if (keeps(handle)) visit(generated_shader(handle));
  });
}

}  // namespace litmus::harness
