// Why a test is not a pass. It names nothing of any one part, so every part can return it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <tl/expected.hpp>
#include <vector>

namespace litmus {

// An interleaving, one line a step.
using Trace = std::vector<std::string>;

struct Finding {
  enum class Kind : std::uint8_t {
    forbidden_outcome,
    race,
    hang,  // an execution that never ends, which may be the test's own doing
    deadlock,
    divergent_barrier,
    stray_access,
    missing_wait,
    false_claim,
    false_expectation,  // of a Khronos test
    unsupported,        // `what` names the missing feature
    listed,             // in --skips
    never_ran,
    undecided_claim,
    limit,
    unreadable,
    no_answer,
    unreachable,       // OpUnreachable is reached
    unwritten_memory,  // a result depends on workgroup memory never written
    invalid_module,    // a tool wrote SPIR-V that does not validate
    out_of_budget,     // --budget ended before the test's turn came
  };
  // The step of the pipeline that made what is at fault, or that could not go on.
  enum class Stage : std::uint8_t { read, plan, emit, transform, compile, execute };

  Kind kind = Kind::no_answer;
  Stage stage = Stage::execute;
  std::string what;
  std::optional<std::vector<std::int32_t>> state;  // of a forbidden outcome
  Trace trace;
  std::uint32_t role_order = 1;  // of the shader, as `litmus compile --order` takes it

  bool operator==(const Finding&) const = default;
};

// What a step returns: its result, or its reason for having none.
template <typename T>
using Result = tl::expected<T, Finding>;

inline tl::unexpected<Finding> unsupported(Finding::Stage stage, std::string feature) {
  return tl::unexpected<Finding>({Finding::Kind::unsupported, stage, std::move(feature)});
}

}  // namespace litmus
