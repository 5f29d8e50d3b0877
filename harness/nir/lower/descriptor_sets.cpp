#include "harness/nir/lower/descriptor_sets.h"

#include <algorithm>
#include <numeric>
#include <tuple>

namespace litmus::nir {

std::vector<SetLayout> lay_out_sets(
    const generators::Dispatch& dispatch,
    const std::function<DescriptorSize(const generators::Binding&)>& size_of) {
  std::vector<std::uint32_t> order(dispatch.bindings.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t at) {
    const generators::Binding& binding = dispatch.bindings[at];
    return std::tuple(binding.set, size_of(binding).comes_last, binding.number, binding.element);
  });
  std::vector<SetLayout> sets(order.empty() ? 1 : dispatch.bindings[order.back()].set + 1);
  const generators::Binding* previous = nullptr;
  std::uint32_t first_element = 0;
  for (const std::uint32_t at : order) {
    const generators::Binding& binding = dispatch.bindings[at];
    const auto [bytes, alignment, comes_last] = size_of(binding);
    SetLayout& set = sets[binding.set];
    if (previous == nullptr || previous->set != binding.set || previous->number != binding.number) {
      first_element = (set.bytes + alignment - 1) / alignment * alignment;
    }
    set.descriptors.push_back({at, first_element + binding.element * bytes});
    set.bytes = set.descriptors.back().offset + bytes;
    previous = &binding;
  }
  return sets;
}

}  // namespace litmus::nir
