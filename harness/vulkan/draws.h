// The stages that need a graphics pipeline.
#pragma once

#include "harness/vulkan/context.h"

namespace litmus::vulkan {

// The frame is two pixels high. The viewport is taller, so that no triangle is clipped: clipping
// would split it, and its quad with it.
inline constexpr float viewport_height = 32;

struct Point {
  float x = 0;
  float y = 0;
};

VkRect2D frame_of(const generators::Dispatch& dispatch);

// Of a fragment shader's triangles, one for each quad.
std::vector<Point> clip_space_corners(const generators::Dispatch& dispatch);

// For a fragment shader, a row of quads, each with just the pixels that the dispatch covers. For a
// vertex shader, triangles that are discarded before they are rasterised.
void record_draw(const Context& context, Objects& owner, VkCommandBuffer commands,
                 VkRenderPass pass, const generators::Dispatch& dispatch);

}  // namespace litmus::vulkan
