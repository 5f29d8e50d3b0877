#include "harness/script/lower/shader_names.h"

#include <fmt/format.h>

#include "harness/script/lower/addresses.h"
#include "harness/script/lower/paths.h"

namespace litmus::script::lowering {
namespace {

std::string texel_name(const View& view, std::int64_t offset) {
  const ImageShape& shape = *view.image;
  std::int64_t rest = offset / (shape.components * shape.component.bits / 8);
  std::vector<std::int64_t> coordinates;
  for (unsigned axis = 0; axis + 1 < view.declarations[0].type->image.coordinates(); ++axis) {
    const std::int64_t size = std::max<std::int64_t>(shape.size[axis], 1);
    coordinates.push_back(rest % size);
    rest /= size;
  }
  coordinates.push_back(rest);
  return fmt::format("{}({})", view.declarations[0].name, fmt::join(coordinates, ", "));
}

}  // namespace

ShaderNames::ShaderNames(std::shared_ptr<const SpirvModule> module, SourceLines lines,
                         std::vector<View> views, const std::vector<Origin>& origins,
                         const operational::Code& code)
    : module_(std::move(module)), lines_(std::move(lines)), views_(std::move(views)) {
  for (const operational::Step& step : code.steps) {
    origins_.push_back(origins[step.operation.origin]);
  }
}

std::string ShaderNames::line_of(operational::StepId step) const {
  return lines_.of(origins_.at(step).instruction);
}

std::string ShaderNames::variable_at(std::uint64_t address) const {
  const auto [window, offset] = split_address(address);
  if (window == split_address(0).window) return "a null pointer";
  if (window >= views_.size()) return fmt::format("the address {:#x}", address);
  const View& view = views_[window];
  return view.image && !view.declarations.empty() ? texel_name(view, offset)
                                                  : path_in(view, offset).text;
}

std::optional<ScalarType> ShaderNames::type_at(std::uint64_t address) const {
  const auto [window, offset] = split_address(address);
  if (window >= views_.size()) return std::nullopt;
  const View& view = views_[window];
  if (view.image) return view.image->component;
  const Type* type = path_in(view, offset).type;
  return type == nullptr ? std::nullopt : std::optional(type->scalar);
}

std::string ShaderNames::indexed_at(operational::StepId step) const {
  return origins_.at(step).indexed;
}

}  // namespace litmus::script::lowering
