// All that the GPU reads to start a compute launch: the control stream, the words that set up the
// shader cores (USC words), and the uniforms, sampler and programs that those point to.
#pragma once

#include "harness/asahi/address_space.h"

namespace litmus::asahi {

struct Commands {
  std::vector<std::uint8_t> bytes;
  Range stream;
};

// For bytes that will lie at `base`, a page within 4 GiB from code_base. Their number does not
// depend on it.
Commands write_commands(const agx::Launch& launch, const uapi::Params& chip, agx::Address base);

}  // namespace litmus::asahi
