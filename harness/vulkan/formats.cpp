#include "harness/vulkan/formats.h"

#include <fmt/core.h>

#include <array>
#include <bit>

namespace litmus::vulkan {

using Kind = generators::TexelFormat::Kind;

VkFormat vulkan_format(const generators::TexelFormat& format) {
  constexpr std::array<std::array<VkFormat, 4>, 4> unsigned_formats{{
      {VK_FORMAT_R8_UINT, VK_FORMAT_R8G8_UINT, VK_FORMAT_R8G8B8_UINT, VK_FORMAT_R8G8B8A8_UINT},
      {VK_FORMAT_R16_UINT, VK_FORMAT_R16G16_UINT, VK_FORMAT_R16G16B16_UINT,
       VK_FORMAT_R16G16B16A16_UINT},
      {VK_FORMAT_R32_UINT, VK_FORMAT_R32G32_UINT, VK_FORMAT_R32G32B32_UINT,
       VK_FORMAT_R32G32B32A32_UINT},
      {VK_FORMAT_R64_UINT, VK_FORMAT_R64G64_UINT, VK_FORMAT_R64G64B64_UINT,
       VK_FORMAT_R64G64B64A64_UINT},
  }};
  // The kinds of one shape are numbered alike for every shape that has them.
  constexpr std::array from_unsigned{
      0, VK_FORMAT_R16_SINT - VK_FORMAT_R16_UINT, VK_FORMAT_R16_SFLOAT - VK_FORMAT_R16_UINT,
      VK_FORMAT_R16_UNORM - VK_FORMAT_R16_UINT, VK_FORMAT_R16_SNORM - VK_FORMAT_R16_UINT};
  const bool is_normalised = format.kind == Kind::unorm || format.kind == Kind::snorm;
  if ((is_normalised && format.bits > 16) || (format.kind == Kind::sfloat && format.bits == 8)) {
    return VK_FORMAT_UNDEFINED;
  }
  const VkFormat shape =
      unsigned_formats.at(std::countr_zero(format.bits) - 3).at(format.components - 1);
  return static_cast<VkFormat>(shape + from_unsigned.at(index(format.kind)));
}

std::string name_of(const generators::TexelFormat& format) {
  constexpr std::array kinds{"UINT", "SINT", "SFLOAT", "UNORM", "SNORM"};
  std::string name;
  for (const char component : std::string_view("RGBA").substr(0, format.components)) {
    name += fmt::format("{}{}", component, format.bits);
  }
  return name + "_" + kinds.at(index(format.kind));
}

}  // namespace litmus::vulkan
