// What Dartagnan's comments mean for a module. These throw ParseError.
#pragma once

#include <set>

#include "harness/script/read/comments.h"
#include "harness/script/read/module_edit.h"

namespace litmus::script {

class CommentedShader {
 public:
  // The shader's ids must keep their numbers, and its names must stay.
  CommentedShader(const SourceText& source, const Shader& shader);

  const Comments& comments() const { return comments_; }
  const SourceText& source() const { return source_; }
  std::set<Id> ids_with_input() const;

  // In this order, since the lengths of arrays may hang on the constants.
  void set_constants(ModuleEdit& edit) const;
  void initialise_variables(ModuleEdit& edit) const;  // those that no buffer holds
  void fill_buffers(Script& script, const SpirvModule& module) const;
  void add_claims(Script& script, const SpirvModule& module) const;

 private:
  Id id_named(std::string_view name) const;
  std::uint64_t scalar_bits(const Comments::Value& value, const Type& type) const;
  void check_parts(const Comments::Value& value, const Type& type) const;
  std::uint32_t define_constant(ModuleEdit& edit, const Inst& before, const Comments::Value& value,
                                const Type& type) const;
  void store(Buffer& buffer, std::uint64_t offset, const Comments::Value& value,
             const Type& type) const;
  Slot slot_of(Script& script, const SpirvModule& module, const Comments::Operand& operand) const;
  Predicate predicate_of(Script& script, const SpirvModule& module,
                         const Comments::Condition& condition, Claim& claim) const;

  const SourceText& source_;
  Comments comments_;
  std::map<std::string, Id, std::less<>> ids_;
};

}  // namespace litmus::script
