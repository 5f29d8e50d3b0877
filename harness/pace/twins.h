// What a device has shown of the weakened twins. Each runs once, and its tests share that run, so
// a report has one count for it.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "results/result.h"

namespace litmus::harness {

struct TwinRun {
  results::TestResult result;
  std::uint64_t sightings = 0;  // of its weak outcome
  // After how many dispatches one of its shaders had given full confidence, if any did.
  std::optional<std::uint32_t> dispatches;
};

// Called from every job's thread at once.
class Twins {
 public:
  // Calls `run` unless it has been called for this name, in which case it waits for that call. An
  // error is not kept, so that one fault of the device costs one test.
  TwinRun run_of(const std::string& name, const std::function<TwinRun()>& run);
  bool has_run(const std::string& name);
  // A twin for which it is true never runs. Call it before any does.
  void leave_out(std::function<bool(const std::string&)> is_left_out);

  // Whether a twin is worth a longer trial before it has shown anything. It is not once the device
  // has hidden each reordering that could give its weak outcome, but for a check now and then.
  bool is_promising(const Test& twin);
  // Of a twin that was promising, or that showed its weak outcome.
  void learn(const Test& twin, bool has_shown);

 private:
  // Two accesses of one thread that change places, and who is to see it.
  struct Reordering {
    bool is_pair = false;  // false for a twin that has no two accesses in one thread
    bool first_writes = false;
    bool second_writes = false;
    Scope distance = Scope::subgroup;
    ShaderStage stage = ShaderStage::compute;
    bool has_image = false;
    bool needs_third_thread = false;

    auto operator<=>(const Reordering&) const = default;
  };
  static std::vector<Reordering> reorderings_in(const Test& twin);
  std::uint32_t& chances_of(const Reordering& reordering);
  bool are_hidden(const std::vector<Reordering>& reorderings);

  struct Entry {
    std::mutex running;
    std::optional<TwinRun> run;
  };

  std::mutex mutex_;
  std::function<bool(const std::string&)> is_left_out_;
  std::map<std::string, Entry> entries_;
  std::map<Reordering, std::uint32_t> chances_;  // silent runs left before it counts as hidden
  std::uint64_t cut_short_ = 0;
};

}  // namespace litmus::harness
