#pragma once

#include <volk.h>

#include <string>

#include "generators/shader/dispatch.h"

namespace litmus::vulkan {

inline constexpr VkFormat last_plain_format = VK_FORMAT_R64G64B64A64_SFLOAT;

// VK_FORMAT_UNDEFINED if Vulkan has no such format.
VkFormat vulkan_format(const generators::TexelFormat& format);

// "R8G8_UNORM"
std::string name_of(const generators::TexelFormat& format);

}  // namespace litmus::vulkan
