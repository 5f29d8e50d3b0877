#pragma once

#include "generators/shader/dispatch.h"
#include "harness/compile/mesa/kernel_tap.h"

namespace litmus::mesa {

// The one launch or draw that the driver has submitted for the dispatch, with no memory yet. Throws
// std::runtime_error if there are more, since they could do part of the dispatch's work.
agx::Launch submitted_launch(KernelTap& tap, const generators::Dispatch& dispatch);

}  // namespace litmus::mesa
