// NIR as code for the model. It sees the shader and its memory, and never the test.
#pragma once

#include <string>
#include <vector>

#include "generators/shader/dispatch.h"
#include "harness/nir/drivers/driver.h"
#include "harness/nir/text/shader.h"
#include "litmus/operational/workload.h"

namespace litmus::nir {

enum class Form : std::uint8_t {
  in_passes,  // between two of the driver's passes, where NIR means what NIR's documents say
  final,      // as the back end gets it, where it means what that back end makes of it
};

// How many invocations do more than wait at barriers. With few, the search can afford rules that
// it could not for many.
enum class Busy : std::uint8_t { few, many };

struct Lowered {
  // One dispatch. Object i is the dispatch's memory i, and what the driver itself keeps in memory
  // comes after those.
  operational::Workload workload;
  std::vector<std::string_view> origins;  // an operation's origin indexes these lines
};

// Throws Unknown or LimitExceeded.
Lowered lower_shader(const Shader& shader, Form form, const Machine& machine,
                     const generators::Dispatch& dispatch, Busy busy = Busy::many);

}  // namespace litmus::nir
