// Rusticl has no device until it has read libclc, OpenCL's built-in functions, from a path that was
// fixed when it was built. We stand between it and open64(), so that no file need be at that path.
#pragma once

#include <cstdint>

namespace litmus::rusticl {

enum class Libclc : std::uint8_t {
  // The file at that path, or else the one that `./dev mesa` unpacks. Reading it takes a second.
  whole,
  // A library of no functions. Rusticl links only what a kernel calls, so the code is the same for
  // one that has no OpExtInst, and any other may fail to build.
  empty,
};

// Call it in a worker before the first OpenCL call. Other platforms do not notice it.
void provide_libclc(Libclc libclc);

}  // namespace litmus::rusticl
