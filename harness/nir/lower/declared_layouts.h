// NIR's text gives no offset, stride or descriptor set for a variable, so they come from the
// module. A name there may stand for several of the module's types. All are followed, and where
// they disagree the instruction is refused.
#pragma once

#include "harness/nir/lower/builder.h"
#include "harness/script/module/spirv_module.h"

namespace litmus::nir {

class DeclaredLayouts {
 public:
  using Types = std::vector<const script::Type*>;

  // An offset or a stride in bytes, and what lies there.
  struct Part {
    std::uint64_t bytes = 0;
    Types types;
  };

  explicit DeclaredLayouts(Builder& builder);

  // Whether workgroup variables have offsets of the module's, and so all alias one another.
  bool has_workgroup_blocks() const;
  const script::GlobalVariable& variable(const Variable& variable) const;
  Types blocks_at(std::uint32_t set, std::uint32_t binding) const;
  Types named(std::string_view type) const;

  Part member(const Types& structures, const Deref& deref) const;
  Part element(const Types& composites, const Deref& deref) const;
  std::uint64_t component_stride(const Types& vectors, unsigned bits) const;

 private:
  std::vector<const script::GlobalVariable*> variables(const Variable& variable) const;
  bool is_named(const script::Type& type, std::string_view name) const;
  void add(Part& part, std::uint64_t bytes, const script::Type* type) const;

  Builder& builder_;
  script::SpirvModule module_;
};

}  // namespace litmus::nir
