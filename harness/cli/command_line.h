#pragma once

#include "results/result.h"

namespace litmus::cli {

// Parses the arguments and runs the command that they name. Throws what the command throws.
results::ExitStatus run_command_line(int argc, const char* const* argv);

}  // namespace litmus::cli
