#include "harness/vulkan/draws.h"

#include <array>
#include <cstring>

namespace litmus::vulkan {
namespace {

using Triangle = std::array<Point, 3>;

// In pixels from the quad's corner. It holds the centres of the covered pixels and no other, and
// is one primitive, since pixels of two would be shaded as two quads.
Triangle triangle_over(std::uint8_t coverage) {
  std::vector<Point> centres;
  for (int lane = 0; lane < 4; ++lane) {
    if ((coverage >> lane & 1) == 0) continue;
    centres.push_back({lane % 2 == 0 ? 0.5F : 1.5F, lane < 2 ? 0.5F : 1.5F});
  }
  if (centres.empty()) return {};
  if (centres.size() == 4) return {{{0, 0}, {2, 0}, {1, viewport_height / 2}}};

  const Point a = centres.front();
  const Point b = centres.back();
  if (centres.size() == 1) {
    return {{{a.x - 0.4F, a.y - 0.4F}, {a.x + 0.4F, a.y - 0.4F}, {a.x, a.y + 0.4F}}};
  }
  const Point across{(a.y - b.y) / 4, (b.x - a.x) / 4};
  Triangle tight{a, Point{b.x + across.x, b.y + across.y}, Point{b.x - across.x, b.y - across.y}};
  if (centres.size() == 3) tight = {a, centres[1], b};

  // Grown by half about its centroid, it has the centres well inside.
  const Point centroid{(tight[0].x + tight[1].x + tight[2].x) / 3,
                       (tight[0].y + tight[1].y + tight[2].y) / 3};
  for (Point& corner : tight) {
    corner = {corner.x + (corner.x - centroid.x) / 2, corner.y + (corner.y - centroid.y) / 2};
  }
  return tight;
}

VkBuffer make_vertex_buffer(const Context& context, Objects& owner,
                            const std::vector<Point>& corners) {
  const std::size_t bytes = corners.size() * sizeof(Point);
  const auto arena = std::make_shared<Arena>(
      context, Residence::host, VkMemoryRequirements{.size = bytes, .memoryTypeBits = ~0U});
  std::memcpy(arena->words, corners.data(), bytes);
  owner.defer([kept = arena] {});
  return arena->buffer;
}

}  // namespace

std::vector<Point> clip_space_corners(const generators::Dispatch& dispatch) {
  const auto quads = static_cast<float>(dispatch.workgroups.x);
  std::vector<Point> corners;
  for (std::uint32_t quad = 0; quad < dispatch.workgroups.x; ++quad) {
    for (const Point corner : triangle_over(dispatch.quad_coverage.at(quad))) {
      corners.push_back({(static_cast<float>(2 * quad) + corner.x) / quads - 1,
                         2 * corner.y / viewport_height - 1});
    }
  }
  return corners;
}

VkRect2D frame_of(const generators::Dispatch& dispatch) {
  if (dispatch.stage == ShaderStage::vertex) return {.extent = {1, 1}};
  return {.extent = {2 * dispatch.workgroups.x, 2}};
}

void record_draw(const Context& context, Objects& owner, VkCommandBuffer commands,
                 VkRenderPass pass, const generators::Dispatch& dispatch) {
  const VkRect2D frame = frame_of(dispatch);
  VkFramebuffer framebuffer =
      owner.make(vkCreateFramebuffer, vkDestroyFramebuffer, "make a framebuffer",
                 {.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                  .renderPass = pass,
                  .width = frame.extent.width,
                  .height = frame.extent.height,
                  .layers = 1});
  const VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                                    .renderPass = pass,
                                    .framebuffer = framebuffer,
                                    .renderArea = frame};
  vkCmdBeginRenderPass(commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  std::uint32_t vertices = dispatch.workgroups.x;
  if (dispatch.stage == ShaderStage::fragment) {
    const std::vector<Point> corners = clip_space_corners(dispatch);
    VkBuffer buffer = make_vertex_buffer(context, owner, corners);
    const VkDeviceSize offset = 0;
    vkCmdBindVertexBuffers(commands, 0, 1, &buffer, &offset);
    vertices = corners.size();
  }
  vkCmdDraw(commands, vertices, 1, 0, 0);
  vkCmdEndRenderPass(commands);
}

}  // namespace litmus::vulkan
