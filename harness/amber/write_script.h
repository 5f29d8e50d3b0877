#pragma once

#include <span>

#include "harness/amber/experiment.h"

namespace litmus::amber {

struct Written {
  std::string text;
  std::string command;  // that runs it, up to the file's name
};

// `about` is the opening comment. Throws Inexpressible.
Written write_script(std::span<const Experiment> experiments, std::string_view file,
                     std::string_view about);

}  // namespace litmus::amber
