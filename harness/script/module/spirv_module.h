// A valid SPIR-V module as data, for reflection and for lowering.
#pragma once

#include "harness/script/module/types.h"
#include "litmus/operational/workload.h"

namespace litmus::script {

// A specialisation constant has its default. What OpUndef gives has the error `any_value`.
struct Constant {
  const Type* type = nullptr;
  std::vector<operational::Scalar> scalars;
};

struct GlobalVariable {
  Id id{};
  const Type* type = nullptr;  // of what it holds
  spv::StorageClass storage = spv::StorageClass::Private;
  std::string name;  // empty for an anonymous block
  std::uint32_t set = 0;
  std::optional<std::uint32_t> binding;
  std::optional<Binding::Kind> descriptor;  // none for samplers and sampled images either
  std::optional<spv::BuiltIn> built_in;
  std::optional<Id> initialiser;

  bool is_descriptor_array() const { return binding && type->is_array(); }
  // The block or the image, also of an array of descriptors.
  const Type& resource() const { return is_descriptor_array() ? *type->element : *type; }
};

struct EntryPoint {
  std::string name;
  spv::ExecutionModel model = spv::ExecutionModel::GLCompute;
  Id function{};
  // By the WorkgroupSize built-in, or else LocalSizeId or LocalSize.
  std::optional<std::array<std::uint32_t, 3>> workgroup_size;
  std::vector<Inst> modes;  // its OpExecutionMode and OpExecutionModeId
  std::vector<Id> interface;
};

class SpirvModule {
 public:
  // Throws LimitExceeded, or compiler::SpirvError for a module that is not valid after all.
  explicit SpirvModule(std::vector<std::uint32_t> words);
  SpirvModule(const SpirvModule&) = delete;
  SpirvModule& operator=(const SpirvModule&) = delete;

  const std::vector<Inst>& instructions() const { return instructions_; }
  std::size_t index_of(const Inst& in) const { return &in - instructions_.data(); }
  const Inst& definition(Id id) const;
  const Type& type(Id id) const { return types_[id]; }
  const Type& type_of(Id value) const { return types_[definition(value).result_type()]; }
  const Annotations& annotations() const { return annotations_; }
  // Null unless the id is a constant or an OpUndef whose value is known.
  const Constant* constant(Id id) const;

  spv::MemoryModel memory_model() const { return memory_model_; }
  const std::vector<spv::Capability>& capabilities() const { return capabilities_; }
  const std::vector<EntryPoint>& entry_points() const { return entry_points_; }
  // The compute entry point of that name, or the first if the name is empty. Null if there is none.
  const EntryPoint* compute_entry_point(std::string_view name) const;

  const std::vector<GlobalVariable>& variables() const { return variables_; }
  // Those that the entry point or a function that it calls mentions, in the module's order. A
  // Workgroup variable with an initialiser counts if the interface lists it, since it may alias
  // one.
  std::vector<const GlobalVariable*> variables_used_by(const EntryPoint& entry) const;
  // From OpFunction to OpFunctionEnd.
  std::span<const Inst> function(Id id) const;
  // Whether it has a result, and that has a type.
  bool has_value(const Inst& in) const { return has_value_[index_of(in)]; }
  // The ids among an instruction's operands, but for its result and its type.
  const std::vector<Id>& ids_used_by(const Inst& in) const { return uses_[index_of(in)]; }

 private:
  void index_ids();
  void declare(const Inst& in);
  void declare_variable(const Inst& in);
  void size_workgroup(EntryPoint& entry) const;

  std::vector<std::uint32_t> words_;
  std::vector<Inst> instructions_;
  std::vector<std::vector<Id>> uses_;
  std::vector<bool> has_value_;
  std::unordered_map<Id, std::size_t> definitions_;
  Annotations annotations_;
  Types types_;
  std::unordered_map<Id, Constant> constants_;
  std::uint64_t constant_scalars_ = 0;
  std::optional<Id> workgroup_size_;
  spv::MemoryModel memory_model_ = spv::MemoryModel::GLSL450;
  std::vector<spv::Capability> capabilities_;
  std::vector<EntryPoint> entry_points_;
  std::vector<GlobalVariable> variables_;
};

}  // namespace litmus::script
