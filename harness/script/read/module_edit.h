// Changes to a shader's module that keep its lines and names in step.
#pragma once

#include <map>

#include "harness/script/module/spirv_module.h"

namespace litmus::script {

// The changes are gathered against the module as it was, and made together by `apply`.
class ModuleEdit {
 public:
  using Words = std::vector<std::uint32_t>;

  explicit ModuleEdit(Shader& shader) : shader_(shader), module_(shader.spirv) {}

  const SpirvModule& module() const { return module_; }

  void replace(const Inst& in, spv::Op opcode, const Words& operands);
  void remove(const Inst& in) { replaced_[module_.index_of(in)].clear(); }
  void insert_before(const Inst& in, spv::Op opcode, const Words& operands);
  // A new instruction with a result, whose id is returned.
  std::uint32_t define_before(const Inst& in, spv::Op opcode, Id type, const Words& operands);
  std::uint32_t constant_before(const Inst& in, const Type& scalar, std::uint64_t bits);

  // Of an OpSpecConstant, OpSpecConstantTrue or OpSpecConstantFalse, and all with its SpecId.
  void set_default(const Inst& constant, std::uint64_t bits);
  // The first with that SpecId, or null.
  const Inst* spec_constant(std::uint32_t spec_id) const;

  void apply();

 private:
  Shader& shader_;
  SpirvModule module_;
  std::uint32_t new_ids_ = 0;
  std::map<std::size_t, Words> replaced_;  // by the index of the instruction
  std::map<std::size_t, std::vector<Words>> inserted_;
};

// Why the values of the specialisation constants make the module invalid, if they do.
std::optional<std::string> find_bad_specialisation(const SpirvModule& module,
                                                   const EntryPoint& entry);

bool is_scalar_spec_constant(const Inst& in);

inline std::uint32_t word_of(Id id) { return static_cast<std::uint32_t>(id); }

}  // namespace litmus::script
