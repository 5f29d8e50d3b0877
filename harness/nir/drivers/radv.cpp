// RADV, for AMD's chips. Its back end is ACO.
#include "harness/nir/drivers/driver.h"

namespace litmus::nir {

extern const Driver radv{
    .name = "radv",
    .title = "RADV",
    .library = {"libvulkan_radeon.so", "src/amd/vulkan"},
    .shim = {"libamdgpu_noop_drm_shim.so", "src/amd/drm-shim"},
    .meson_name = "amd",
    .gpu_variable = "AMDGPU_GPU_ID",
    .default_gpu = "navi21",
    .gpus =
        "pitcairn bonaire stoney polaris10 polaris12 vega10 vega20 raven raven2 renoir navi10 "
        "navi21 vangogh rembrandt raphael_mendocino navi31 navi33 phoenix strix1 gfx1150 gfx1201",
    .final_nir = "NIR Shader(s)",
    .assembly = "Assembly",
};

}  // namespace litmus::nir
