// Kernel SPIR-V 1.0 in the shape that clang and llvm-spirv give OpenCL C 3.0: pointer arguments,
// and an entry point that only calls the kernel's body. No pointer is generic, which is optional.
#include <array>
#include <map>

#include "generators/shader/ast/spirv_environment.h"

namespace litmus::generators::ast {
namespace {

constexpr std::uint32_t spirv_1_0 = 0x10000;

// By Builtin.
constexpr std::array<std::pair<std::string_view, spv::BuiltIn>, 4> kernel_builtins{{
    {"__spirv_BuiltInWorkgroupId", spv::BuiltInWorkgroupId},
    {"__spirv_BuiltInLocalInvocationId", spv::BuiltInLocalInvocationId},
    {"__spirv_BuiltInSubgroupId", spv::BuiltInSubgroupId},
    {"__spirv_BuiltInSubgroupLocalInvocationId", spv::BuiltInSubgroupLocalInvocationId},
}};

class KernelEnvironment final : public SpirvEnvironment {
 public:
  KernelEnvironment(const Shader& shader, SpirvModule& module) : shader_(shader), module_(module) {
    module.require(spv::CapabilityAddresses);
    module.require(spv::CapabilityLinkage);
    module.require(spv::CapabilityKernel);
    module.require(spv::CapabilityInt64);
    for (const View& view : shader.views) {
      if (view.space != Space::workgroup) continue;
      const SpirvId array =
          module.type(spv::OpTypeArray, {module.word_type(), module.constant(view.length)});
      local_memory_ = {module.pointer_type(spv::StorageClassWorkgroup, array),
                       module.variable(spv::StorageClassWorkgroup, array)};
    }
  }

  SpirvWords argument_types() override {
    return SpirvWords(shader_.bindings, pointer_to_word(spv::StorageClassCrossWorkgroup));
  }
  // OpenCL C lets only a kernel declare local memory. Whether SPIR-V may name it in another
  // function is not settled, and PoCL gives such a function a copy of its own.
  std::optional<Passed> passed_variable() const override { return local_memory_; }
  bool wants_merge_instructions() const override { return false; }

  SpirvId read_builtin(SpirvCode& code, Builtin builtin) override {
    const bool is_word = builtin == Builtin::subgroup || builtin == Builtin::lane;
    const SpirvId ids =
        is_word ? module_.word_type() : module_.type(spv::OpTypeVector, {size_type(), 3});
    SpirvId& variable = inputs_[builtin];
    if (!variable) variable = import_builtin(builtin, ids);
    if (is_word) return code.value(spv::OpLoad, ids, {variable, spv::MemoryAccessAlignedMask, 4});
    const SpirvId all = code.value(spv::OpLoad, ids, {variable, spv::MemoryAccessAlignedMask, 32});
    return code.value(spv::OpUConvert, module_.word_type(),
                      {code.value(spv::OpCompositeExtract, size_type(), {all, 0})});
  }

  SpirvId scope(Scope scope) override {
    return module_.constant(spirv_scope(scope == Scope::queue_family ? Scope::device : scope));
  }

  SpirvId semantics(const Semantics& semantics) override {
    return module_.constant(
        spirv_semantics(semantics, spv::MemorySemanticsCrossWorkgroupMemoryMask));
  }

  SpirvId value_type(ViewId /*view*/) override { return module_.word_type(); }

  SpirvId load(SpirvCode& code, const SpirvPlace& place, const Access& /*access*/) override {
    return code.value(spv::OpLoad, module_.word_type(),
                      {pointer(code, place), spv::MemoryAccessAlignedMask, 4});
  }

  void store(SpirvCode& code, const SpirvPlace& place, const Access& /*access*/,
             SpirvId value) override {
    code.emit(spv::OpStore, {pointer(code, place), value, spv::MemoryAccessAlignedMask, 4});
  }

  SpirvId atomic_pointer(SpirvCode& code, const SpirvPlace& place) override {
    return pointer(code, place);
  }

  SpirvWords finish(SpirvId main) override {
    encode(module_.preamble, spv::OpMemoryModel,
           {spv::AddressingModelPhysical64, spv::MemoryModelOpenCL});
    SpirvWords interface = encode_string("test");
    for (const auto& [builtin, variable] : inputs_) interface.push_back(variable);
    encode(module_.preamble, spv::OpEntryPoint, {spv::ExecutionModelKernel, wrap(main)}, interface);
    link(main, "test", spv::LinkageTypeExport);
    return module_.finish(spirv_1_0);
  }

 private:
  SpirvId size_type() { return module_.type(spv::OpTypeInt, {64, 0}); }

  SpirvId pointer_to_word(spv::StorageClass storage) {
    return module_.pointer_type(storage, module_.word_type());
  }

  void link(SpirvId target, std::string_view name, spv::LinkageType linkage) {
    SpirvWords operands = encode_string(name);
    operands.push_back(linkage);
    encode(module_.annotations, spv::OpDecorate, {target, spv::DecorationLinkageAttributes},
           operands);
  }

  SpirvId import_builtin(Builtin builtin, SpirvId type) {
    const auto [name, number] = kernel_builtins.at(index(builtin));
    const SpirvId variable = module_.variable(spv::StorageClassInput, type);
    link(variable, name, spv::LinkageTypeImport);
    module_.decorate(variable, spv::DecorationConstant);
    module_.decorate(variable, spv::DecorationBuiltIn, {number});
    return variable;
  }

  SpirvId pointer(SpirvCode& code, const SpirvPlace& place) {
    const View& view = shader_.views[index(place.view)];
    const SpirvId element = code.value(spv::OpUConvert, size_type(), {place.element});
    if (view.space == Space::workgroup) {
      return code.value(spv::OpInBoundsPtrAccessChain, pointer_to_word(spv::StorageClassWorkgroup),
                        {place.arguments.back(), module_.constant(0), element});
    }
    return code.value(spv::OpInBoundsPtrAccessChain,
                      pointer_to_word(spv::StorageClassCrossWorkgroup),
                      {place.arguments[view.binding], element});
  }

  SpirvId wrap(SpirvId main) {
    SpirvCode code(module_);
    const auto [entry, arguments] = code.begin_function(argument_types());
    code.value(spv::OpFunctionCall, module_.type(spv::OpTypeVoid), {main}, arguments);
    code.end_function();
    return entry;
  }

  const Shader& shader_;
  SpirvModule& module_;
  std::optional<Passed> local_memory_;
  std::map<Builtin, SpirvId> inputs_;
};

}  // namespace

std::unique_ptr<SpirvEnvironment> kernel_environment(const Shader& shader, SpirvModule& module) {
  return std::make_unique<KernelEnvironment>(shader, module);
}

}  // namespace litmus::generators::ast
