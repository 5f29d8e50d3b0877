#include "harness/workers.h"

#include "harness/compile/mesa/mesa_compiler.h"
#include "harness/compile/nir/nir_worker.h"
#include "harness/compile/rusticl/rusticl_compiler.h"
#include "harness/execute/device/sampling.h"
#include "harness/vulkan/device_list.h"

namespace litmus::harness {

void serve_if_worker(int argc, const char* const* argv) {
  process::serve_if_worker(argc, argv,
                           {vulkan::list_role, opencl::list_role, mesa::capture_role,
                            mesa::nir_role, rusticl::capture_role, device::sampling_role});
}

}  // namespace litmus::harness
