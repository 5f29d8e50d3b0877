// NVK, for NVIDIA's chips. Its back end is NAK.
#include "harness/nir/drivers/driver.h"

namespace litmus::nir {

extern const Driver nvk{
    .name = "nvk",
    .title = "NVK",
    .library = {"libvulkan_nouveau.so", "src/nouveau/vulkan"},
    .shim = {"libnouveau_noop_drm_shim.so", "src/nouveau/drm-shim"},
    .meson_name = "nouveau",
    .gpu_variable = "NOUVEAU_CHIPSET",
    .default_gpu = "172",
    .gpus = "117 124 134 140 162 172",
    .final_nir = "NIR shader",
    .assembly = "NAK assembly",
    .print_setting = "NAK_DEBUG=print",
    .print_heading = "NIR for ",
};

}  // namespace litmus::nir
