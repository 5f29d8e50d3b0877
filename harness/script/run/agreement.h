#pragma once

#include "harness/script/script.h"
#include "litmus/operational/workload.h"

namespace litmus::script {

// Whether `value` may be what the model calls `allowed`: the two lie within their errors of each
// other, as a NaN does of any other, and either zero of the other. A scalar of no known type may be
// an integer or a float.
bool agrees(const operational::Scalar& value, const operational::Scalar& allowed,
            std::uint8_t bytes, const std::optional<ScalarType>& type);

}  // namespace litmus::script
