// The stages that need a graphics pipeline. Each function makes one and records the draw.
#pragma once

#include "generators/shader/dispatch.h"
#include "harness/vulkan/recorder.h"

namespace litmus::vulkan {

// A row of quads, each with just the pixels that the dispatch covers.
void record_quads(const Recorder& recorder, const VkPipelineShaderStageCreateInfo& fragment,
                  const generators::Dispatch& dispatch);

// Triangles that are discarded before they are rasterised.
void record_vertices(const Recorder& recorder, const VkPipelineShaderStageCreateInfo& vertex,
                     const generators::Dispatch& dispatch);

}  // namespace litmus::vulkan
