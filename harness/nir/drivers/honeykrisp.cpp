// Honeykrisp, for Apple's chips. Its back end is AGX.
#include "harness/nir/drivers/driver.h"

namespace litmus::nir {

const Driver honeykrisp{
    .name = "mesa",
    .title = "Honeykrisp",
    .library = {"libvulkan_asahi.so", "src/asahi/vulkan"},
    .shim = {"libasahi_noop_drm_shim.so", "src/asahi/drm-shim"},
    .meson_name = "asahi",
};

}  // namespace litmus::nir
