#pragma once

namespace litmus::harness {

// Drivers run in copies of the calling program. Call this first in main(); in a copy it never
// returns.
void serve_if_worker(int argc, const char* const* argv);

}  // namespace litmus::harness
