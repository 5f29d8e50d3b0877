// A script as the model's workload, with the user's own names for its parts.
#pragma once

#include <memory>

#include "harness/script/script.h"
#include "litmus/finding.h"
#include "litmus/operational/workload.h"

namespace litmus::script {

// For one dispatch.
class Names {
 public:
  virtual ~Names() = default;

  // "scan.comp:14", or "scan.spv: word 212" where there are no lines.
  virtual std::string line_of(operational::StepId step) const = 0;
  // "sums[3]", "state.tiles[2].flag", or "image(3, 1)". It may lie outside its variable.
  virtual std::string variable_at(std::uint64_t address) const = 0;
  virtual std::optional<ScalarType> type_at(std::uint64_t address) const = 0;
  // The array, vector, matrix or image whose index a `check` step tests.
  virtual std::string indexed_at(operational::StepId step) const = 0;

  std::array<std::uint32_t, 3> workgroup_size{1, 1, 1};
  bool is_glsl450 = false;  // its memory model
  bool has_barrier_in_loop = false;
  bool uses_subgroups = false;  // so the answer may hang on their size
};

// Object i is buffer i, and the workgroup variables follow. Dispatch i is run i.
struct Lowered {
  operational::Workload workload;
  std::vector<std::shared_ptr<const Names>> names;
};

// A barrier in a loop must know how many laps have skipped it, and a spin that counts them never
// repeats its state. A capped count does, and the search is undecided if it then meets a barrier.
enum class Laps : std::uint8_t { counted, capped };

// What the model cannot follow is `unsupported`, with its line and the instruction's name. Throws
// LimitExceeded.
Result<Lowered> lower_script(const Script& script, Laps laps = Laps::counted);

}  // namespace litmus::script
