#pragma once

#include "harness/vulkan/memories.h"

namespace litmus::vulkan {

// One for each set up to the highest that is bound. The rules in harness/nir/drivers/ work out from
// the same dispatch where each driver then puts a descriptor.
std::vector<VkDescriptorSetLayout> make_set_layouts(Objects& owner,
                                                    const generators::Dispatch& dispatch);

std::vector<VkDescriptorSet> make_descriptor_sets(
    const Context& context, Objects& owner, const generators::Dispatch& dispatch,
    const Memories& memories, const std::vector<VkDescriptorSetLayout>& layouts);

}  // namespace litmus::vulkan
