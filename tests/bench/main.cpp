// Prints the table of docs/performance.md. Arguments choose rows by name; with none, all run.
#include <fmt/format.h>

#include <algorithm>
#include <atomic>

#include "generators/suite/shaders.h"
#include "harness/compile/mesa/mesa_compiler.h"
#include "harness/compile/nir/nir_compiler.h"
#include "harness/execute/device/device_executor.h"
#include "harness/pipeline.h"
#include "harness/process/ordered_pool.h"
#include "harness/workers.h"
#include "litmus/format/format.h"
#include "litmus/variables.h"
#include "results/json.h"
#include "tests/bench/measure.h"
#include "tests/support/files.h"

namespace litmus::bench {
namespace {

using generators::Suite;
using testing::corpus;

constexpr const char* store_buffering =
    "sb.place_cross_wg.scope_dv.sync_relaxed.payload_buffer.flag_buffer.avail_atomic";

void row(std::string_view work, std::string_view target, const std::string& measured, bool met) {
  fmt::print("| {} | {} | {} | {} |\n", work, target, measured, met ? "yes" : "**no**");
  std::fflush(stdout);
}

double size_of(Suite suite) {
  double tests = 0;
  generators::for_each_name(suite, [&](std::string_view) { ++tests; });
  generators::for_each_shader_name(suite, [&](std::string_view) { ++tests; });
  return tests;
}

std::vector<std::string> dartagnan_files() {
  std::vector<std::string> files;
  harness::Selection({.paths = {corpus() / "dartagnan"}}).for_each([&](const harness::Case& each) {
    files.push_back(each.handle);
  });
  if (files.size() < 2) throw std::runtime_error("no corpus at ../shared/corpus");
  return files;
}

// Many tests in one process, as herd7 was timed.
double cpu_to_check_each(const std::vector<std::string>& files, unsigned copies) {
  std::vector<std::string> arguments{"check", "--jobs", "1"};
  for (unsigned i = 0; i < copies; ++i)
    arguments.insert(arguments.end(), files.begin(), files.end());
  return cost_of(arguments, 5).cpu_seconds / static_cast<double>(copies * files.size());
}

void check_straight_line() {
  std::vector<std::string> files = dartagnan_files();
  std::erase_if(files, [](const std::string& file) {
    return testing::read_file(file).find("LC0") != std::string::npos;
  });
  const double microseconds = 1e6 * cpu_to_check_each(files, 30);
  row(fmt::format("`check`, {} straight-line Dartagnan tests", files.size()),
      "72 µs of CPU a test (herd7 / 100)", fmt::format("{:.0f} µs", microseconds),
      microseconds <= 72);
}

void check_large() {
  for (const auto& [name, target] : {std::pair{"3W2L-3R", 7.5}, {"3W2L-4R", 38}, {"3W3L-3R", 47}}) {
    const double milliseconds =
        1e3 * cpu_to_check_each({corpus() / "large" / fmt::format("{}.litmus", name)}, 10);
    row(fmt::format("`check`, `{}`", name), fmt::format("{} ms of CPU (herd7 / 100)", target),
        fmt::format("{:.1f} ms", milliseconds), milliseconds <= target);
  }
}

void check_barriers() {
  double slowest = 0;
  for (const std::string& file : dartagnan_files()) {
    if (file.find("xf-barrier") != std::string::npos)
      slowest = std::max(slowest, cost_of({"check", file}).seconds);
  }
  row("`check`, the slowest `xf-barrier` file", "2 s", fmt::format("{:.2f} s", slowest),
      slowest <= 2);
}

constexpr double shader_megabytes = 500;

Cost cost_of_shader(const char* file, std::vector<std::string> launch = {}) {
  launch.insert(launch.begin(), {"check", "--jobs", "1", testing::source_root() / file});
  return cost_of(launch, 5);
}

void shader_row(std::string_view work, const Cost& cost, double seconds) {
  row(work, fmt::format("{} s, {} MB", seconds, shader_megabytes),
      fmt::format("{:.2f} s, {:.0f} MB", cost.seconds, cost.megabytes),
      cost.seconds <= seconds && cost.megabytes < shader_megabytes);
}

void check_shaders() {
  constexpr const char* reduction = "tests/bench/shaders/reduction.comp";
  const Cost two = cost_of_shader(reduction, {"--groups", "2"});
  shader_row("`check`, a reduction in 2 workgroups of 1,024", two, 1);
  const Cost twenty = cost_of_shader(reduction, {"--groups", "20"});
  const double ratio = twenty.seconds / two.seconds;
  row("`check`, that reduction in 20 workgroups",
      fmt::format("12 times the time, {} MB", shader_megabytes),
      fmt::format("{:.1f} times: {:.2f} s, {:.0f} MB", ratio, twenty.seconds, twenty.megabytes),
      ratio <= 12 && twenty.megabytes < shader_megabytes);
  shader_row("`check`, a histogram in 4 workgroups of 256",
             cost_of_shader("tests/bench/shaders/histogram.amber"), 2);
  shader_row("`check`, a decoupled look-back in 4 workgroups of 64",
             cost_of_shader("examples/look-back.amber"), 10);
}

void small_runs() {
  const double smoke = cost_of({"run"}, 5).seconds;
  row("`run --suite smoke`", "1 s", fmt::format("{:.2f} s", smoke), smoke < 1);
  const double one = 1e3 * cost_of({"run", store_buffering}, 5).seconds;
  row("`run` of one test by name", "100 ms", fmt::format("{:.0f} ms", one), one < 100);
}

void gate_on_bundled() {
  const testing::ScratchFolder folder;
  const auto gate = [&](const char* jobs) {
    return cost_of({"run", "--suite", "gate", "--jobs", jobs, "--json", folder.path() / jobs});
  };
  const Cost two = gate("2");
  const double rate = size_of(Suite::gate) / two.seconds;
  row("`run --suite gate --json`", "1,000 tests a second",
      fmt::format("{:.0f} a second: {:.1f} s, {:.0f} MB", rate, two.seconds, two.megabytes),
      rate >= 1000);
  const double speed_up = gate("1").seconds / two.seconds;
  const bool same =
      testing::read_file(folder.path() / "1") == testing::read_file(folder.path() / "2");
  row("`--jobs 2` against `--jobs 1`", "1.8 times, the same report",
      fmt::format("{:.2f} times, {} report", speed_up, same ? "the same" : "another"),
      speed_up >= 1.8 && same);
}

constexpr unsigned gate_jobs = 2;

// In this process, where the workers' time in the driver can be read. Returns a note of the
// tests that gave no answer, whose time would flatter the result.
std::string run_gate(const harness::Target& target, std::uint32_t shards = 1) {
  harness::OrderedPool pool(gate_jobs);
  std::uint64_t position = 0;
  std::atomic<unsigned> errors = 0;
  harness::Selection({.suite = Suite::gate}).for_each([&](const harness::Case& each) {
    if (position++ % shards != 0) return;
    pool.submit([&, each] {
      const results::TestResult result = run_case(target, each);
      if (result.status == results::Status::error) ++errors;
      results::json_of(result);  // as the journal does
      return [] {};
    });
  });
  pool.finish_all();
  return errors == 0 ? "" : fmt::format("; {} gave no answer", errors.load());
}

void gate_on_mesa() {
  const harness::Target target = harness::open_target({.compiler = "mesa"});
  const auto& driver = dynamic_cast<const mesa::MesaCompiler&>(*target.compiler);
  std::string errors;
  const double seconds = seconds_of([&] { errors = run_gate(target); });
  const double ratio =
      gate_jobs * seconds / std::chrono::duration<double>(driver.time_in_driver()).count();
  row("`run --suite gate --compiler mesa`", "60 s, 3 times the time inside Mesa",
      fmt::format("{:.0f} s, {:.1f} times{}", seconds, ratio, errors),
      seconds < 60 && ratio <= 3 && errors.empty());
}

// A shard, since NVK alone takes minutes. A prime count meets every value of the names' axes.
void gates_on_nir() {
  constexpr std::uint32_t shards = 7;
  for (const nir::Driver* driver : nir::drivers()) {
    std::chrono::duration<double> inside{};
    std::string errors;
    const double whole = cpu_seconds_of([&] {
      const harness::Target target = harness::open_target({.compiler = std::string(driver->name)});
      errors = run_gate(target, shards);
      inside = dynamic_cast<const mesa::NirCompiler&>(*target.compiler).time_in_driver();
    });
    const double ratio = whole / inside.count();
    row(fmt::format("`run --suite gate --shard 1/{} --compiler {}`", shards, driver->name),
        "2.5 times the CPU time inside the driver",
        fmt::format("{:.2f} times: {:.1f} s of CPU, {:.1f} s in {}{}", ratio, whole, inside.count(),
                    driver->title, errors),
        ratio <= 2.5 && errors.empty());
  }
}

void full_suite() {
  const Cost full = cost_of({"run", "--suite", "full", "--jobs", "2"});
  row("`run --suite full`", "10 minutes, 500 MB",
      fmt::format("{:.1f} minutes, {:.0f} MB", full.seconds / 60, full.megabytes),
      full.seconds < 600 && full.megabytes < 500);
}

void weak_outcomes_on_lavapipe() {
  const auto target = harness::open_device({.device = "lavapipe"});
  const Test test = generators::generate(store_buffering)->test;
  const std::vector<Variable> observed = observed_variables(test);
  const auto sightings = [&](const generators::Stress& stress) {
    harness::Frame frame = target->frame().value();
    frame.stress = stress;
    const auto modules = harness::emit_all(test, observed, generators::Route::spirv, frame).value();
    return count_witnesses(test, observed,
                           target->sample(modules, std::chrono::seconds(2)).value().histogram);
  };
  // Each invocation of a large grid runs one instance and meets nobody: the arrangement to beat.
  const generators::Stress one_pass{
      .teams = 1024, .rounds = 1, .stride = 16, .spread_workgroups = 1};
  const std::uint64_t ours = sightings(target->frame()->stress);
  row("Relaxed store buffering on lavapipe, weak outcomes in 2 s", "12",
      fmt::format("{}; {} with one pass over a large grid", ours, sightings(one_pass)), ours >= 12);
}

// A cache of shaders would leave out what takes most of the time.
void gate_on_lavapipe() {
  constexpr unsigned shards = 25;
  const testing::ScratchFolder cache;
  setenv("MESA_SHADER_CACHE_DIR", cache.path().c_str(), 1);
  const std::string baseline = testing::source_root() / "docs/known-failures/lavapipe-26.1.6.txt";
  const Cost cost = cost_of({"run", "--device", "Mesa 26.1", "--suite", "gate", "--shard",
                             fmt::format("1/{}", shards), "--baseline", baseline});
  unsetenv("MESA_SHADER_CACHE_DIR");
  const double seconds = cost.seconds / (size_of(Suite::gate) / shards);
  row(fmt::format("`run --suite gate --shard 1/{}` on lavapipe 26.1", shards), "0.086 s a test",
      fmt::format("{:.3f} s", seconds), seconds <= 0.086);
}

}  // namespace
}  // namespace litmus::bench

int main(int argc, char** argv) {
  using namespace litmus::bench;
  litmus::harness::serve_if_worker(argc, argv);
  const std::vector<std::string_view> chosen(argv + 1, argv + argc);
  const std::vector<std::pair<std::string_view, void (*)()>> rows{
      {"check", check_straight_line}, {"check", check_large},
      {"check", check_barriers},      {"shaders", check_shaders},
      {"smoke", small_runs},          {"gate", gate_on_bundled},
      {"full", full_suite},           {"mesa", gate_on_mesa},
      {"nir", gates_on_nir},          {"device", weak_outcomes_on_lavapipe},
      {"device", gate_on_lavapipe}};
  int status = 0;
  std::puts("| Work | Target | Measured | Met |\n|---|---|---|---|");
  for (const auto& [name, measure] : rows) {
    if (!chosen.empty() && std::ranges::count(chosen, name) == 0) continue;
    try {
      measure();
    } catch (const std::exception& error) {
      std::puts(fmt::format("| {} | | not measured: {} | **no** |", name, error.what()).c_str());
      status = 1;
    }
  }
  return status;
}
