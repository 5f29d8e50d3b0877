// SPIR-V 1.5 with the Vulkan or the GLSL450 memory model, declared as glslang declares it.
#include <map>

#include "generators/shader/ast/spirv_environment.h"
#include "generators/shader/ast/spirv_values.h"

namespace litmus::generators::ast {
namespace {

constexpr std::uint32_t spirv_1_5 = 0x10500;

class VulkanEnvironment final : public SpirvEnvironment {
 public:
  VulkanEnvironment(const Shader& shader, SpirvModule& module) : shader_(shader), module_(module) {
    module.require(spv::CapabilityShader);
    if (!shader.glsl450) module.require(spv::CapabilityVulkanMemoryModel);
    for (const View& view : shader.views) views_.push_back(declare(view));
  }

  SpirvWords argument_types() override { return {}; }
  bool wants_merge_instructions() const override { return true; }

  SpirvId read_builtin(SpirvCode& code, Builtin builtin) override {
    const SpirvId word = module_.word_type();
    switch (builtin) {
      case Builtin::workgroup:
        return code.value(spv::OpCompositeExtract, word,
                          {input(code, spv::BuiltInWorkgroupId, module_.vector_type(3)), 0});
      case Builtin::invocation: return input(code, spv::BuiltInLocalInvocationIndex, word);
      case Builtin::vertex: return input(code, spv::BuiltInVertexIndex, word);
      case Builtin::subgroup:
      case Builtin::lane:
        module_.require(spv::CapabilityGroupNonUniform);
        return input(code,
                     builtin == Builtin::lane ? spv::BuiltInSubgroupLocalInvocationId
                                              : spv::BuiltInSubgroupId,
                     word);
      case Builtin::pixel_x:
      case Builtin::pixel_y: break;
    }
    const SpirvId real = module_.type(spv::OpTypeFloat, {32});
    const SpirvId position =
        input(code, spv::BuiltInFragCoord, module_.type(spv::OpTypeVector, {real, 4}));
    const std::uint32_t axis = builtin == Builtin::pixel_x ? 0 : 1;
    return code.value(spv::OpConvertFToU, word,
                      {code.value(spv::OpCompositeExtract, real, {position, axis})});
  }

  SpirvId scope(Scope scope) override {
    if (scope == Scope::device && !shader_.glsl450)
      module_.require(spv::CapabilityVulkanMemoryModelDeviceScope);
    if (scope == Scope::subgroup) module_.require(spv::CapabilityGroupNonUniform);
    return module_.constant(spirv_scope(scope));
  }

  SpirvId semantics(const Semantics& semantics) override {
    std::uint32_t mask = spirv_semantics(semantics, spv::MemorySemanticsUniformMemoryMask);
    if (semantics.classes.contains(StorageClass::output))
      mask |= spv::MemorySemanticsOutputMemoryMask;
    if (semantics.make_available) mask |= spv::MemorySemanticsMakeAvailableMask;
    if (semantics.make_visible) mask |= spv::MemorySemanticsMakeVisibleMask;
    return module_.constant(mask);
  }

  SpirvId value_type(ViewId view) override { return value_type(shader_.views[index(view)]); }

  SpirvId load(SpirvCode& code, const SpirvPlace& place, const Access& access) override {
    const SpirvId type = value_type(place.view);
    if (space_of(place) != Space::image) {
      return code.value(spv::OpLoad, type, {pointer(code, place)}, memory_operands(place, access));
    }
    const SpirvId texel =
        code.value(spv::OpImageRead, texel_type(place),
                   {image(code, place), coordinate(code, place)}, image_operands(access));
    return code.value(spv::OpCompositeExtract, type, {texel, 0});
  }

  void store(SpirvCode& code, const SpirvPlace& place, const Access& access,
             SpirvId value) override {
    if (space_of(place) != Space::image) {
      code.emit(spv::OpStore, {pointer(code, place), value}, memory_operands(place, access));
      return;
    }
    const SpirvId texel =
        code.value(spv::OpCompositeConstruct, texel_type(place), {value, value, value, value});
    code.emit(spv::OpImageWrite, {image(code, place), coordinate(code, place), texel},
              image_operands(access));
  }

  SpirvId atomic_pointer(SpirvCode& code, const SpirvPlace& place) override {
    if (space_of(place) != Space::image) return pointer(code, place);
    return code.value(spv::OpImageTexelPointer, value_pointer(place, spv::StorageClassImage),
                      {views_[index(place.view)], coordinate(code, place), module_.constant(0)});
  }

  SpirvWords finish(SpirvId main) override {
    bool demotes = false;
    for_each_statement(shader_.main, [&](const Statement& statement) {
      demotes |= std::holds_alternative<Demote>(statement);
    });
    if (demotes) {
      module_.require(spv::CapabilityDemoteToHelperInvocation);
      module_.require_extension("SPV_EXT_demote_to_helper_invocation");
    }
    encode(module_.preamble, spv::OpMemoryModel,
           {addresses_ ? spv::AddressingModelPhysicalStorageBuffer64 : spv::AddressingModelLogical,
            shader_.glsl450 ? spv::MemoryModelGLSL450 : spv::MemoryModelVulkan});

    SpirvWords interface = encode_string("main");
    interface.insert(interface.end(), module_.variables().begin(), module_.variables().end());
    const auto declare_entry = [&](spv::ExecutionModel model, SpirvOperands mode) {
      encode(module_.preamble, spv::OpEntryPoint, {model, main}, interface);
      encode(module_.preamble, spv::OpExecutionMode, {main}, mode);
    };
    switch (shader_.stage) {
      case ShaderStage::compute:
        declare_entry(spv::ExecutionModelGLCompute,
                      {spv::ExecutionModeLocalSize, shader_.workgroup_size, 1, 1});
        break;
      case ShaderStage::fragment:
        declare_entry(spv::ExecutionModelFragment, {spv::ExecutionModeOriginUpperLeft});
        break;
      case ShaderStage::vertex:
        encode(module_.preamble, spv::OpEntryPoint, {spv::ExecutionModelVertex, main}, interface);
        break;
    }
    return module_.finish(spirv_1_5);
  }

 private:
  // The view's variable, or the type of the pointer to a physical buffer.
  SpirvId declare(const View& view) {
    if (view.space == Space::workgroup) {
      const SpirvId array =
          module_.type(spv::OpTypeArray, {element_type(view), module_.constant(view.length)});
      return module_.variable(spv::StorageClassWorkgroup, array);
    }
    if (view.space == Space::physical) {
      if (!addresses_) declare_addresses();
      return module_.pointer_type(spv::StorageClassPhysicalStorageBuffer, block_type(view));
    }
    const bool is_image = view.space == Space::image;
    const SpirvId variable =
        is_image ? module_.variable(spv::StorageClassUniformConstant,
                                    spirv_image_type(module_, view.type))
                 : module_.variable(spv::StorageClassStorageBuffer, block_type(view));
    module_.decorate(variable, spv::DecorationDescriptorSet, {0});
    module_.decorate(variable, spv::DecorationBinding, {view.binding});
    if (view.aliased) module_.decorate(variable, spv::DecorationAliased);
    if (has_decorated_variable(view)) {
      for (const spv::Decoration each : sharing_of(view)) module_.decorate(variable, each);
    }
    if (is_image && view.use != Use::read_write) module_.decorate(variable, restriction(view.use));
    return variable;
  }

  void declare_addresses() {
    module_.require(spv::CapabilityPhysicalStorageBufferAddresses);
    addresses_ = module_.variable(spv::StorageClassPushConstant,
                                  block_of(SpirvWords(shader_.addresses, module_.vector_type(2))));
  }

  static spv::Decoration restriction(Use use) {
    return use == Use::read_only ? spv::DecorationNonWritable : spv::DecorationNonReadable;
  }

  // A buffer that is reached by its address has no variable, and an image has no member.
  bool has_decorated_variable(const View& view) const {
    return view.space == Space::image ||
           (view.space == Space::buffer && shader_.decorated_variables);
  }

  // glslang too adds Coherent to Volatile, and not every consumer infers it.
  std::vector<spv::Decoration> sharing_of(const View& view) const {
    if (!view.coherent) return {};
    if (!shader_.volatile_memory) return {spv::DecorationCoherent};
    return {spv::DecorationVolatile, spv::DecorationCoherent};
  }

  // Of one array, or of addresses.
  SpirvId block_of(const SpirvWords& members) {
    const SpirvId block = module_.distinct_type(spv::OpTypeStruct, members);
    module_.decorate(block, spv::DecorationBlock);
    for (std::uint32_t i = 0; i < members.size(); ++i) {
      encode(module_.annotations, spv::OpMemberDecorate, {block, i, spv::DecorationOffset, 8 * i});
    }
    return block;
  }

  SpirvId block_type(const View& view) {
    const bool decorates_member = view.coherent && !has_decorated_variable(view);
    SpirvId& block = blocks_[{view.type, view.vectors, view.use, decorates_member}];
    if (block) return block;
    const SpirvId array = module_.distinct_type(spv::OpTypeRuntimeArray, {element_type(view)});
    module_.decorate(array, spv::DecorationArrayStride,
                     {view.vectors ? 16U : 4 * properties_of(view.type).stride});
    block = block_of({array});
    if (view.use != Use::read_write) {
      encode(module_.annotations, spv::OpMemberDecorate, {block, 0, restriction(view.use)});
    }
    if (!decorates_member) return block;
    for (const spv::Decoration each : sharing_of(view)) {
      encode(module_.annotations, spv::OpMemberDecorate, {block, 0, each});
    }
    return block;
  }

  SpirvId element_type(const View& view) {
    return view.vectors ? module_.vector_type(4) : value_type(view);
  }

  SpirvId value_type(const View& view) {
    if (view.type < ValueType::struct1 || view.space == Space::workgroup)
      return spirv_type(module_, view.type);
    SpirvId& structure = structures_[view.type];
    if (structure) return structure;
    const std::uint32_t members = properties_of(view.type).words;
    structure = module_.distinct_type(spv::OpTypeStruct, SpirvWords(members, module_.word_type()));
    for (std::uint32_t i = 0; i < members; ++i) {
      encode(module_.annotations, spv::OpMemberDecorate,
             {structure, i, spv::DecorationOffset, 4 * i});
    }
    return structure;
  }

  SpirvId texel_type(const SpirvPlace& place) {
    return module_.type(spv::OpTypeVector, {value_type(place.view), 4});
  }

  SpirvId value_pointer(const SpirvPlace& place, spv::StorageClass storage) {
    return module_.pointer_type(storage, value_type(place.view));
  }

  Space space_of(const SpirvPlace& place) const { return shader_.views[index(place.view)].space; }

  SpirvId input(SpirvCode& code, spv::BuiltIn builtin, SpirvId type) {
    SpirvId& variable = inputs_[builtin];
    if (!variable) {
      variable = module_.variable(spv::StorageClassInput, type);
      module_.decorate(variable, spv::DecorationBuiltIn, {builtin});
    }
    return code.value(spv::OpLoad, type, {variable});
  }

  SpirvId pointer(SpirvCode& code, const SpirvPlace& place) {
    SpirvId base = views_[index(place.view)];
    const Space space = space_of(place);
    SpirvWords indices{place.element};
    if (place.part) indices.push_back(place.part);
    if (space == Space::workgroup) {
      return code.value(spv::OpAccessChain, value_pointer(place, spv::StorageClassWorkgroup),
                        {base}, indices);
    }
    spv::StorageClass storage = spv::StorageClassStorageBuffer;
    if (space == Space::physical) {
      storage = spv::StorageClassPhysicalStorageBuffer;
      const SpirvId halves = module_.vector_type(2);
      const SpirvId member = code.value(
          spv::OpAccessChain, module_.pointer_type(spv::StorageClassPushConstant, halves),
          {addresses_, module_.constant(shader_.views[index(place.view)].binding)});
      base = code.value(spv::OpBitcast, base, {code.value(spv::OpLoad, halves, {member})});
    }
    return code.value(spv::OpAccessChain, value_pointer(place, storage),
                      {base, module_.constant(0)}, indices);
  }

  SpirvId image(SpirvCode& code, const SpirvPlace& place) {
    return code.value(spv::OpLoad, spirv_image_type(module_, shader_.views[index(place.view)].type),
                      {views_[index(place.view)]});
  }

  SpirvId coordinate(SpirvCode& code, const SpirvPlace& place) {
    return code.value(spv::OpCompositeConstruct, module_.vector_type(2),
                      {place.element, place.part});
  }

  SpirvWords memory_operands(const SpirvPlace& place, const Access& access) {
    SpirvWords operands{0};
    if (space_of(place) == Space::physical)
      operands = {spv::MemoryAccessAlignedMask, 4 * properties_of(access.type).stride};
    if (access.sharing >= Sharing::non_private) {
      operands[0] |= spv::MemoryAccessNonPrivatePointerMask;
    }
    if (access.sharing == Sharing::coherent) {
      operands[0] |= access.opcode == Opcode::load ? spv::MemoryAccessMakePointerVisibleMask
                                                   : spv::MemoryAccessMakePointerAvailableMask;
      operands.push_back(scope(access.scope));
    }
    return operands[0] ? operands : SpirvWords{};
  }

  SpirvWords image_operands(const Access& access) {
    constexpr std::uint32_t non_private = spv::ImageOperandsNonPrivateTexelMask;
    if (access.sharing == Sharing::private_access) return {};
    if (access.sharing == Sharing::non_private) return {non_private};
    const std::uint32_t coherent = access.opcode == Opcode::load
                                       ? spv::ImageOperandsMakeTexelVisibleMask
                                       : spv::ImageOperandsMakeTexelAvailableMask;
    return {non_private | coherent, scope(access.scope)};
  }

  const Shader& shader_;
  SpirvModule& module_;
  SpirvWords views_;
  SpirvId addresses_ = 0;
  std::map<std::tuple<ValueType, bool, Use, bool>, SpirvId> blocks_;
  std::map<ValueType, SpirvId> structures_;  // with offsets
  std::map<spv::BuiltIn, SpirvId> inputs_;
};

}  // namespace

std::unique_ptr<SpirvEnvironment> vulkan_environment(const Shader& shader, SpirvModule& module) {
  return std::make_unique<VulkanEnvironment>(shader, module);
}

}  // namespace litmus::generators::ast
