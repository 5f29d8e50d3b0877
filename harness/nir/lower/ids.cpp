// Where an invocation is. In a fragment shader each quad is a workgroup and a subgroup of 4.
#include <algorithm>
#include <bit>

#include "harness/nir/lower/builder.h"

namespace litmus::nir {
namespace {

using operational::zero;

constexpr std::uint8_t whole_quad = 0xf;

Registers coordinates(Builder& builder, Register linear, generators::Extent extent) {
  Registers found;
  std::uint64_t stride = 1;
  for (const std::uint32_t length : {extent.x, extent.y, extent.z}) {
    Register at = length <= 1 ? zero : linear;
    if (stride > 1) at = builder.compute(spv::Op::OpUDiv, 32, at, builder.constant(stride));
    stride *= length;
    if (length > 1 && stride < extent.count()) {
      at = builder.compute(spv::Op::OpUMod, 32, at, builder.constant(length));
    }
    found.push_back(at);
  }
  return found;
}

Registers sizes(Builder& builder, generators::Extent extent) {
  return {builder.constant(extent.x), builder.constant(extent.y), builder.constant(extent.z)};
}

Registers global_id(Builder& builder) {
  const generators::Extent size = builder.dispatch.workgroup_size;
  const std::array lengths{size.x, size.y, size.z};
  Registers id = builder.workgroup_id();
  const Registers local = builder.local_id();
  for (std::size_t axis = 0; axis < id.size(); ++axis) {
    id[axis] = builder.add(builder.multiply(id[axis], lengths[axis]), local[axis]);
  }
  return id;
}

Register global_index(Builder& builder) {
  const generators::Extent size = builder.dispatch.workgroup_size;
  const generators::Extent count = builder.dispatch.workgroups;
  const Registers id = global_id(builder);
  const Register row = builder.add(builder.multiply(id[2], size.y * count.y), id[1]);
  return builder.add(builder.multiply(row, size.x * count.x), id[0]);
}

Register float_constant(Builder& builder, float value) {
  return builder.constant(std::bit_cast<std::uint32_t>(value));
}

}  // namespace

Registers Builder::local_id() { return coordinates(*this, local_index(), dispatch.workgroup_size); }

Registers Builder::workgroup_id() {
  return coordinates(*this, operational::workgroup_index, dispatch.workgroups);
}

Register Builder::subgroup_id() {
  if (dispatch.workgroup_size.count() <= machine.subgroup_size) return zero;
  return compute(spv::Op::OpUDiv, 32, local_index(), constant(machine.subgroup_size));
}

Register Builder::lane() {
  if (dispatch.workgroup_size.count() <= machine.subgroup_size) return local_index();
  return compute(spv::Op::OpUMod, 32, local_index(), constant(machine.subgroup_size));
}

Registers Builder::pixel() {
  return {add(multiply(operational::workgroup_index, 2),
              compute(spv::Op::OpBitwiseAnd, 32, local_index(), constant(1))),
          compute(spv::Op::OpShiftRightLogical, 32, local_index(), constant(1))};
}

// With one sample to a pixel, it lies at the centre.
Registers Builder::fragment_position() {
  using Kind = script::ScalarType::Kind;
  Registers position = pixel();
  for (Register& each : position) {
    each = code.compute(script::conversion({}, {Kind::floating}), each);
    each = code.compute(script::scalar_function(spv::Op::OpFAdd, {Kind::floating}), each,
                        float_constant(*this, 0.5));
  }
  position.resize(4, code.constant(script::lowering::undefined));
  return position;
}

Register Builder::began_as_helper() {
  Register helpers = zero;
  for (std::size_t quad = 0; quad < dispatch.quad_coverage.size(); ++quad) {
    const unsigned uncovered = ~dispatch.quad_coverage[quad] & whole_quad;
    if (uncovered == 0) continue;
    helpers =
        code.select(compute(spv::Op::OpIEqual, 32, operational::workgroup_index, constant(quad)),
                    constant(uncovered), helpers);
  }
  if (helpers == zero) return zero;
  return compute(spv::Op::OpBitwiseAnd, 32,
                 compute(spv::Op::OpShiftRightLogical, 32, helpers, local_index()), constant(1));
}

void Builder::start_helpers() {
  is_helper_ = began_as_helper();
  constexpr std::string_view demotes[] = {"demote", "demote_if", "demote_samples",
                                          "sample_mask_agx"};
  if (std::ranges::none_of(demotes, [&](std::string_view name) { return uses(name); })) return;
  const Register first = std::exchange(is_helper_, code.variable());
  code.copy(is_helper_, first);
}

// A copy, since a demote may come between this and its use.
Register Builder::is_helper() {
  return is_helper_ == zero ? zero : code.append_with_result({.operands = {is_helper_}});
}

void Builder::demote_if(Register condition) {
  if (dispatch.stage != ShaderStage::fragment) refuse("only a fragment can be demoted");
  code.copy(is_helper_, code.select(condition, constant(1), is_helper_));
}

bool Builder::lower_id(std::string_view name) {
  const std::uint64_t invocations = dispatch.workgroup_size.count();
  if (name == "load_local_invocation_id") {
    define(local_id());
  } else if (name == "load_local_invocation_index") {
    define({local_index()});
  } else if (name == "load_workgroup_id") {
    define(workgroup_id());
  } else if (name == "load_workgroup_index" || name == "load_vertex_id" ||
             name == "load_vertex_id_zero_base") {
    define({operational::workgroup_index});
  } else if (name == "load_base_workgroup_id" || name == "load_base_global_invocation_id") {
    define({zero, zero, zero});
  } else if (name == "load_global_invocation_id") {
    define(global_id(*this));
  } else if (name == "load_global_invocation_index") {
    define({global_index(*this)});
  } else if (name == "load_num_workgroups") {
    define(sizes(*this, dispatch.workgroups));
  } else if (name == "load_workgroup_size") {
    define(sizes(*this, dispatch.workgroup_size));
  } else if (name == "load_subgroup_id") {
    define({subgroup_id()});
  } else if (name == "load_subgroup_invocation") {
    define({lane()});
  } else if (name == "load_subgroup_size") {
    define({constant(machine.subgroup_size)});
  } else if (name == "load_num_subgroups") {
    define({constant((invocations + machine.subgroup_size - 1) / machine.subgroup_size)});
  } else {
    return false;
  }
  return true;
}

bool Builder::lower_fragment_intrinsic(std::string_view name) {
  if (dispatch.stage != ShaderStage::fragment) return false;
  if (name == "load_frag_coord") {
    define(fragment_position());
  } else if (name == "load_pixel_coord") {
    define(pixel());
  } else if (name == "load_sample_id") {
    define({zero});
  } else if (name == "load_sample_pos" || name == "load_sample_pos_or_center") {
    define(Registers(2, float_constant(*this, 0.5)));
  } else if (name == "load_sample_mask_in") {
    define({compute(spv::Op::OpBitwiseXor, 32, began_as_helper(), constant(1))});
  } else if (name == "load_helper_invocation") {
    define({began_as_helper()});
  } else if (name == "is_helper_invocation") {
    define({is_helper()});
  } else if (name == "demote") {
    code.copy(is_helper_, constant(1));
  } else if (name == "demote_if") {
    demote_if(scalar(0));
  } else if (name == "terminate" || name == "terminate_if") {
    const script::lowering::Label goes_on = code.label();
    if (name == "terminate_if") code.branch(compute(spv::Op::OpIEqual, 32, scalar(0)), goes_on);
    code.append({.kind = operational::Step::Kind::end});
    code.bind(goes_on);
  } else {
    return false;
  }
  return true;
}

}  // namespace litmus::nir
