// NIR's ALU operations, subgroup intrinsics and atomic updates as steps on scalars.
#pragma once

#include <optional>
#include <span>

#include "harness/nir/text/shader.h"
#include "harness/script/arithmetic/arithmetic.h"

namespace litmus::nir {

// One register for each component, after any swizzle.
struct Vector {
  std::uint8_t bits = 32;
  std::vector<operational::Register> components;
};

// Each gives the result's components, or nothing if it does not know the operation.
script::Computed lower_alu(script::Emitter& emitter, const Instruction& instruction,
                           std::span<const Vector> sources);
// Votes, ballots, reductions, scans, shuffles, quad operations and derivatives. `lane` holds the
// invocation's index in its subgroup.
script::Computed lower_across_lanes(script::Emitter& emitter, const Instruction& instruction,
                                    std::span<const Vector> sources, operational::Register lane,
                                    std::uint32_t subgroup_size);

// For an `atomic_op=` other than the compare-exchanges.
std::optional<script::Update> atomic_update(std::string_view name, std::uint8_t bits);

}  // namespace litmus::nir
