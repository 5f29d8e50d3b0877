// Runs a fragment shader on a row of quads, each with just the pixels that the dispatch covers.
#pragma once

#include "generators/shader/dispatch.h"
#include "harness/vulkan/recorder.h"

namespace litmus::vulkan {

// Makes the graphics pipeline and records the draw.
void record_quads(const Recorder& recorder, const VkPipelineShaderStageCreateInfo& fragment,
                  const generators::Dispatch& dispatch);

}  // namespace litmus::vulkan
