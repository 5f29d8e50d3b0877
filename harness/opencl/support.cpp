// What a kernel needs, against what a device reports. The rules are those of the OpenCL SPIR-V
// Environment specification, under "Required Capabilities" and "Validation Rules".
#include <CL/cl.h>
#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "harness/opencl/device_info.h"
#include "harness/opencl/instructions.h"
#include "harness/vulkan/module.h"

namespace litmus::opencl {
namespace {

struct AtomicCapability {
  std::uint64_t bit;
  const char* word;
  const char* name;
};

constexpr AtomicCapability relaxed{CL_DEVICE_ATOMIC_ORDER_RELAXED, "relaxed", "ORDER_RELAXED"};
constexpr AtomicCapability acq_rel{CL_DEVICE_ATOMIC_ORDER_ACQ_REL, "acq_rel", "ORDER_ACQ_REL"};
constexpr AtomicCapability seq_cst{CL_DEVICE_ATOMIC_ORDER_SEQ_CST, "seq_cst", "ORDER_SEQ_CST"};
constexpr AtomicCapability at_work_item{CL_DEVICE_ATOMIC_SCOPE_WORK_ITEM, "work-item",
                                        "SCOPE_WORK_ITEM"};
constexpr AtomicCapability at_work_group{CL_DEVICE_ATOMIC_SCOPE_WORK_GROUP, "work-group",
                                         "SCOPE_WORK_GROUP"};
constexpr AtomicCapability at_device{CL_DEVICE_ATOMIC_SCOPE_DEVICE, "device", "SCOPE_DEVICE"};
constexpr AtomicCapability at_all_devices{CL_DEVICE_ATOMIC_SCOPE_ALL_DEVICES, "all-devices",
                                          "SCOPE_ALL_DEVICES"};

const AtomicCapability& order_in(std::uint32_t semantics) {
  const Order order = semantics_from(semantics).order;
  if (order == Order::relaxed) return relaxed;
  return order == Order::sequential ? seq_cst : acq_rel;
}

// Empty if every device has the capability. Null if litmus knows of no feature that gives it.
const char* feature_for(spv::Capability capability) {
  using enum spv::Capability;
  switch (capability) {
    case Addresses:
    case Float16Buffer:
    case Int8:
    case Int16:
    case Int64:
    case Kernel:
    case Linkage:
    case Vector16: return "";
    case GenericPointer: return "__opencl_c_generic_address_space";
    case Float16: return "cl_khr_fp16";
    case Float64: return "cl_khr_fp64";
    case Int64Atomics: return "cl_khr_int64_base_atomics";
    case GroupNonUniform:
    case GroupNonUniformVote: return "cl_khr_subgroup_non_uniform_vote";
    default: return nullptr;
  }
}

// Keeps the first thing that is missing.
struct Needs {
  void lack(std::string what) {
    if (!missing) missing = std::move(what);
  }
  void require(bool present, std::string_view feature) {
    if (!present) lack(fmt::format("the device lacks {}", feature));
  }
  void require_within(std::uint64_t needed, std::uint32_t limit, std::string_view what) {
    if (needed > limit)
      lack(fmt::format("needs {} {}, and the device allows {}", needed, what, limit));
  }
  void require_subgroups() {
    require(device.limits.subgroups != 0, "subgroups (CL_DEVICE_MAX_NUM_SUB_GROUPS is 0)");
  }
  void require_capability(spv::Capability capability);
  void require_ordering(bool is_fence, spv::Scope scope, std::uint32_t semantics);
  void read(const SpirvInstruction& instruction);
  void require_launch(const generators::Dispatch& dispatch);

  const DeviceInfo& device;
  std::map<std::uint32_t, std::uint32_t> constants;
  std::optional<std::string> missing;
};

void Needs::require_capability(spv::Capability capability) {
  if (capability == spv::Capability::Groups || capability == spv::Capability::SubgroupDispatch) {
    require_subgroups();
  } else if (const char* feature = feature_for(capability)) {
    require(*feature == '\0' || device.has(feature), feature);
  } else {
    lack(fmt::format("needs the SPIR-V capability {}, which litmus does not know in a kernel",
                     vulkan::name_of(capability)));
  }
}

void Needs::require_ordering(bool is_fence, spv::Scope scope, std::uint32_t semantics) {
  const auto need = [&](const AtomicCapability& capability) {
    const std::uint64_t has = is_fence ? device.fence_capabilities : device.atomic_capabilities;
    if ((has & capability.bit) != 0) return;
    require(false, fmt::format("CL_DEVICE_ATOMIC_{} in CL_DEVICE_ATOMIC_{}_CAPABILITIES",
                               capability.name, is_fence ? "FENCE" : "MEMORY"));
  };
  const AtomicCapability& order = order_in(semantics);
  // Whatever it reports, every device has OpenCL 1.2's atomics, which are these.
  if (!is_fence && order.bit == relaxed.bit && scope == spv::Scope::Device) return;
  need(order);
  switch (scope) {
    case spv::Scope::Invocation: return need(at_work_item);
    case spv::Scope::Subgroup: return require_subgroups();
    case spv::Scope::Workgroup: return need(at_work_group);
    case spv::Scope::Device: return need(at_device);
    default: return need(at_all_devices);
  }
}

// An instruction's execution scope comes before its memory scope, and that before its semantics.
void Needs::read(const SpirvInstruction& instruction) {
  const spv::Op op = instruction.op;
  if (op == spv::Op::OpConstant) constants[instruction.id] = instruction[0];
  spv::Scope scope{};
  for (const auto& [kind, word] : instruction.operands) {
    if (kind == SPV_OPERAND_TYPE_SCOPE_ID) {
      scope = static_cast<spv::Scope>(constants[word]);
      if (scope == spv::Scope::Subgroup) require_subgroups();
    } else if (kind == SPV_OPERAND_TYPE_MEMORY_SEMANTICS_ID) {
      require_ordering(op == spv::Op::OpControlBarrier || op == spv::Op::OpMemoryBarrier, scope,
                       constants[word]);
    }
  }
}

void Needs::require_launch(const generators::Dispatch& dispatch) {
  const Limits& limits = device.limits;
  require_within(dispatch.workgroup_size.count(), limits.work_items, "work-items in a work-group");
  require_within(dispatch.workgroup_size.x, limits.workgroup_size.x, "work-items along x");
  require_within(dispatch.workgroup_size.y, limits.workgroup_size.y, "work-items along y");
  require_within(dispatch.workgroup_size.z, limits.workgroup_size.z, "work-items along z");
  require_within(dispatch.workgroup_memory_bytes, limits.local_memory_bytes,
                 "bytes of local memory");
  require_within(dispatch.bindings.size(), limits.buffer_arguments, "arguments");
  for (const generators::Binding& binding : dispatch.bindings) {
    require_within(dispatch.bytes_of(binding), limits.buffer_bytes, "bytes in a buffer");
    const generators::Memory& memory = dispatch.memories.at(index(binding.memory));
    if (memory.is_image() || !memory.pointers.empty() || binding.offset != 0) {
      lack("litmus gives a kernel only whole buffers of numbers");
    }
  }
}

std::string words_for(std::uint64_t bits, std::initializer_list<AtomicCapability> capabilities) {
  std::vector<const char*> words;
  for (const AtomicCapability& each : capabilities) {
    if ((bits & each.bit) != 0) words.push_back(each.word);
  }
  return fmt::to_string(fmt::join(words, ", "));
}

}  // namespace

std::string describe_capabilities(std::uint64_t atomic_capabilities) {
  return fmt::format("{} at {} scope", words_for(atomic_capabilities, {relaxed, acq_rel, seq_cst}),
                     words_for(atomic_capabilities, {at_work_group, at_device}));
}

std::optional<std::string> missing_support(const DeviceInfo& device,
                                           const generators::Dispatch& dispatch) {
  if (dispatch.memory_model != MemoryModel::opencl) {
    return "an OpenCL device runs only kernels; run it on a Vulkan device or on the interpreter";
  }
  const vulkan::ModuleHead head = vulkan::read_head(dispatch.spirv);
  Needs needs{device};
  needs.require(device.api_major >= 2, "OpenCL 2.0, which brought the memory model");
  needs.require(
      !device.takes_spirv() || std::ranges::count(device.spirv_minors, head.minor_version) != 0,
      fmt::format("SPIR-V 1.{}", head.minor_version));
  for (const spv::Capability capability : head.capabilities) needs.require_capability(capability);
  for (const SpirvInstruction& each : instructions_of(dispatch.spirv)) needs.read(each);
  needs.require_launch(dispatch);
  return needs.missing;
}

}  // namespace litmus::opencl
