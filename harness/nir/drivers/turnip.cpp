// Turnip, for Qualcomm's Adreno. Its back end is ir3.
#include "harness/nir/drivers/driver.h"

namespace litmus::nir {

extern const Driver turnip{
    .name = "turnip",
    .title = "Turnip",
    .library = {"libvulkan_freedreno.so", "src/freedreno/vulkan"},
    .shim = {"libfreedreno_noop_drm_shim.so", "src/freedreno/drm-shim"},
    .meson_name = "freedreno",
    .gpu_variable = "FD_GPU_ID",
    .default_gpu = "630",
    .gpus = "618 630 660 730 740 750 810 830",
    .final_nir = "Final NIR",
    .assembly = "IR3 Assembly",
};

}  // namespace litmus::nir
