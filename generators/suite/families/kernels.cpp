#include "generators/suite/families/kernels.h"

#include <algorithm>

#include "generators/suite/rules.h"

namespace litmus::generators::suite {

Family in_kernels(Family family, std::string_view name, std::string_view smoke) {
  const std::vector memories{MemoryKind::buffer, MemoryKind::workgroup};
  for (Axis& axis : family.axes) {
    if (axis.name == "shape") {
      for (AxisValue& value : axis.values) value.segment = value.word = "cl_" + value.word;
    } else if (axis.name == place_axis.name) {
      std::erase_if(axis.values, [](const AxisValue& value) {
        return static_cast<Place>(value.code) == Place::same_subgroup;
      });
    } else if (axis.name == scope_axis.name) {
      axis = scope_axis({Scope::workgroup, Scope::device}, axis.fits);
    } else if (axis.name == payload_axis.name) {
      axis = payload_axis(memories, axis.fits);
    } else if (axis.name == flag_axis.name) {
      axis =
          flag_axis(memories, [](const Choice& choice) { return choice.flag == choice.payload; });
    } else if (axis.name == payload_type_axis.name) {
      axis = payload_type_axis({ValueType::u32});
    } else if (axis.name == "form") {
      // OpenCL's atomics race unless they have one scope.
      std::erase_if(axis.values, [](const AxisValue& value) {
        return static_cast<Form>(value.code) == Form::mixed_scopes;
      });
    } else if (axis.name == mask_axis.name) {
      axis = mask_axis({Mask::none, Mask::buffer, Mask::workgroup}, axis.fits);
    } else if (axis.name == availability_axis.name) {
      axis = availability_axis({Availability::atomic, Availability::plain}, axis.fits);
    }
  }
  family.name = name;
  family.memory_model = MemoryModel::opencl;
  family.smoke = smoke;
  family.gate = {};
  return family;
}

}  // namespace litmus::generators::suite
