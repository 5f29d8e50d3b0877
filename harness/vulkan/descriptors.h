#pragma once

#include "harness/vulkan/memories.h"

namespace litmus::vulkan {

// A set for each number up to the highest that is bound.
struct DescriptorSets {
  std::vector<VkDescriptorSetLayout> layouts;
  std::vector<VkDescriptorSet> sets;
};

DescriptorSets make_descriptor_sets(const Context& context, Objects& owner,
                                    const generators::Dispatch& dispatch, const Memories& memories);

}  // namespace litmus::vulkan
