// What a run found, as data. docs/report.schema.json describes its stored form.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "litmus/finding.h"
#include "litmus/test.h"

namespace litmus::results {

// A report, baseline or journal that cannot be used. what() names the file and the cause.
struct BadInput : std::runtime_error {
  using std::runtime_error::runtime_error;
};

enum class Status : std::uint8_t { pass, fail, racy, skip, inconclusive, error };
inline constexpr std::array all_statuses{Status::pass, Status::fail,         Status::racy,
                                         Status::skip, Status::inconclusive, Status::error};

std::string_view name_of(Status status);

// How a result stands against --baseline and --flakes.
enum class Standing : std::uint8_t {
  unlisted,
  known_failure,
  unexpected_pass,
  failure_not_judged,  // listed as a failure, and now skip, racy or inconclusive
  pass_not_judged,     // likewise, listed as a pass
  known_flake,
};

struct Sighting {
  State state;
  std::uint64_t count = 0;
  bool forbidden = false;

  bool operator==(const Sighting&) const = default;
};

struct MachineCode {
  std::string hash;
  std::uint32_t barriers = 0;
  std::uint32_t waits = 0;

  bool operator==(const MachineCode&) const = default;
};

// How often a device showed the weak outcome once the ordering was taken away.
struct Twin {
  std::string name;
  std::uint64_t sightings = 0;

  // That a fault which showed as often as the twin's weak outcome would have been seen.
  double confidence() const;
  bool operator==(const Twin&) const = default;
};

// What a pass on a device rests on.
enum class Worth : std::uint8_t {
  confident,    // its twin showed the weak outcome
  twin_silent,  // its twin showed nothing, so neither would a fault of ordering have
  no_twin,
};
inline constexpr std::array worth_names{"confident", "twin_silent", "no_twin"};

// The first stage whose output the model forbids.
struct Blame {
  std::string pass;
  std::vector<std::string> diff;  // of the IR; each line begins with '+', '-' or ' '

  bool operator==(const Blame&) const = default;
};

// A listing that goes with the blame, or stands in for it. One with no lines is a remark.
struct Exhibit {
  std::string title;
  std::vector<std::string> lines;

  bool operator==(const Exhibit&) const = default;
};

// The execution that a forbidden outcome would need, or one that races.
struct Graph {
  struct Node {
    std::string thread;
    std::string text;
    std::string effect;  // "reads x = 1"

    bool operator==(const Node&) const = default;
  };
  struct Edge {
    std::uint32_t from = 0;
    std::uint32_t to = 0;
    std::string relation;
    bool in_cycle = false;

    bool operator==(const Edge&) const = default;
  };

  std::vector<Node> events;
  std::vector<Edge> edges;
  std::vector<std::string> reasons;  // the argument, in the specification's words

  bool operator==(const Graph&) const = default;
};

// What a log for herd's tools says of a litmus test, beside its states.
struct HerdFacts {
  std::string hash;       // of the test without its name and comments
  std::string condition;  // "exists (x == 1)"; empty if it has none
  // The executions seen, or under `check` the allowed states, of which its predicate is true.
  std::uint64_t witnesses = 0;
  std::vector<std::string> unnamed;  // variables that a run observes and `check` does not
  bool misses_filter = false;        // no state that was seen passes the filter

  bool operator==(const HerdFacts&) const = default;
};

// An axis and its value, such as {"scope", "subgroup"}.
using Trait = std::pair<std::string, std::string>;

struct TestResult {
  std::string name;
  std::string file;  // as given; empty for a generated test
  Status status = Status::error;
  std::string reason;
  std::optional<Finding> finding;  // its kind and stage; the rest is in `reason` and `trace`
  bool unreadable = false;
  bool is_shader = false;  // a user's own, which is what is being tested
  std::string launch;      // of a shader, in words
  Standing standing = Standing::unlisted;

  bool racy = false;
  bool condition_holds = false;
  bool is_claim = false;  // the condition is a `forall` or a `~exists`
  bool may_hang = false;  // some execution never ends, however fairly it is scheduled
  bool thin_air = false;  // a value may justify itself, so `allowed` is only a sample of the states
  std::vector<std::string> variables;
  std::vector<State> allowed;
  bool allowed_is_cut = false;
  std::optional<std::vector<Sighting>> observed;  // none under `check`

  std::uint64_t discarded = 0;  // executions on a device that did not end, and so were not judged

  std::uint32_t role_order = 1;  // of the shader that fails, as `litmus compile --order` takes it
  std::vector<std::string> trace;
  std::optional<Blame> blame;
  std::vector<Exhibit> exhibits;
  std::optional<Graph> graph;
  std::optional<MachineCode> code;
  std::optional<Twin> twin;
  std::optional<Worth> worth;          // only of a pass on a device
  std::vector<std::string> unchecked;  // what this target could not check, as sentences

  // What was seen to happen to the code, such as "P1's loop is gone".
  std::vector<std::string> symptoms;
  std::optional<std::uint32_t> group;  // an index into Heading::groups

  std::string program;  // its text, where the name alone does not give it
  std::optional<HerdFacts> herd;
  std::vector<Trait> traits;
  std::uint32_t instructions = 0;
  double seconds = 0;  // kept out of the JSON report, so that equal runs give equal files

  // What names this test on a command line.
  const std::string& handle() const { return file.empty() ? name : file; }
  bool is_no_longer_judged() const {
    return standing == Standing::failure_not_judged || standing == Standing::pass_not_judged;
  }
  // A race is a fault of a user's shader, and only a fact about a litmus test.
  bool fails() const { return status == Status::fail || (status == Status::racy && is_shader); }
  // Whether it makes the run exit 1.
  bool alarming() const;
  bool is_new_error() const { return status == Status::error && standing == Standing::unlisted; }
  bool operator==(const TestResult&) const = default;
};

// The result with the status, reason and trace that the finding gives it.
TestResult concluded(TestResult result, Finding finding);

// Whether it was not run only since --budget ran out, which says nothing against a baseline.
inline bool is_out_of_budget(const TestResult& result) {
  return result.finding && result.finding->kind == Finding::Kind::out_of_budget;
}

// Empty strings are left out of a report.
struct Environment {
  std::string device;
  std::string compiler;
  std::uint64_t seed = 0;
  std::string version;  // of litmus
  std::string driver_version;
  std::string driver_path;
  std::string gpu;  // the chip that a Mesa driver compiled for
  std::string via;
  std::string through;
  std::string mutant;
  std::string stress;
  std::vector<std::string> arguments;  // the options that name this target
  std::string caveat;                  // that the first line of a run gives about the target
  bool chains = true;
  std::map<std::string, std::string> variables;  // of the process, that change Mesa's compiler
  std::vector<std::string> skips;                // the patterns
  std::vector<std::string> flakes;
  bool asserts = false;
  std::vector<std::string> launch;  // the options that launch shaders

  bool on_interpreter() const { return device == "interp"; }
  // The model judges a driver's NIR, and nothing is executed.
  bool judges_nir() const { return device == "model" && !compiler.empty(); }
  // Whether every outcome is found, so that no result is a matter of chance.
  bool is_exhaustive() const { return on_interpreter() || judges_nir(); }
  bool operator==(const Environment&) const = default;
};

// The names of the settings in which they differ. Paths are left out, since each CI machine may
// keep the same driver or profile somewhere else.
std::vector<std::string_view> differing_settings(const Environment& a, const Environment& b);

// Part `index` of `count`, from 1: every count-th test of a selection.
struct Shard {
  std::uint32_t index = 1;
  std::uint32_t count = 1;
  std::uint64_t selected = 0;  // tests in all the parts together
  std::string selection;       // a digest of them

  bool holds(std::uint64_t position) const { return position % count == index - 1; }
  std::uint64_t size() const { return selected / count + (index <= selected % count ? 1 : 0); }
  bool operator==(const Shard&) const = default;
};

// Failures that seem to have one cause, or errors with one message.
struct Group {
  std::string title;
  Status status = Status::fail;  // or `error`
  std::uint64_t tests = 0;
  std::uint64_t known = 0;    // of them, those that a baseline lists
  std::string smallest;       // its handle
  std::string pass;           // that is blamed, if one is
  std::vector<Trait> traits;  // the least axis values that still fail

  bool operator==(const Group&) const = default;
};

struct Heading {
  Environment environment;
  std::optional<Shard> shard;
  std::vector<std::string> unmatched_baseline;  // "file:line: name", for lines that name no test
  std::vector<Group> groups;

  bool operator==(const Heading&) const = default;
};

struct Report {
  Heading heading;
  std::vector<TestResult> tests;
};

enum class ExitStatus : std::uint8_t {
  success = 0,
  failed = 1,
  bad_usage = 2,
  no_answer = 3,
  unavailable = 125,  // `git bisect run` skips the commit
};

class Summary {
 public:
  void add(const TestResult& result);

  std::uint64_t count(Status status) const { return counts_.at(index(status)); }
  std::uint64_t total() const;
  std::uint64_t known_failures() const { return known_failures_; }
  std::uint64_t known_flakes() const { return known_flakes_; }
  std::uint64_t unexpected_passes() const { return unexpected_passes_; }
  std::uint64_t alarms() const { return alarms_; }
  std::uint64_t new_errors() const { return new_errors_; }
  std::uint64_t unreadable() const { return unreadable_; }
  std::uint64_t passes(Worth worth) const { return passes_.at(index(worth)); }

  ExitStatus exit_status_of_check() const;
  // A run that judged nothing must not look like one that passed.
  ExitStatus exit_status_of_run() const;

 private:
  std::array<std::uint64_t, all_statuses.size()> counts_{};
  std::array<std::uint64_t, worth_names.size()> passes_{};
  std::uint64_t judged_ = 0;
  std::uint64_t known_failures_ = 0;
  std::uint64_t known_flakes_ = 0;
  std::uint64_t unexpected_passes_ = 0;
  std::uint64_t alarms_ = 0;
  std::uint64_t new_errors_ = 0;
  std::uint64_t unreadable_ = 0;
};

}  // namespace litmus::results
