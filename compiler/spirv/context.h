// What the parts of the front end share, and what each part offers.
#pragma once

#include <optional>
#include <span>
#include <unordered_map>
#include <unordered_set>

#include "compiler/ir/builder.h"
#include "compiler/spirv/reader.h"
#include "compiler/spirv/types.h"

namespace litmus::compiler::spirv {

struct Value {
  const Type* type = nullptr;
  Operands words;
  Qualifiers qualifiers;
};

enum class InstructionSet : std::uint8_t { glsl, opencl, non_semantic };

class Context {
 public:
  explicit Context(Shader& target) : shader(target), builder(target, preamble) {
    builder.new_block();
  }

  Shader& shader;
  Function preamble;  // what runs before the entry point: the initialisers of global variables
  Builder builder;
  std::vector<VariableId> zeroed;  // the workgroup variables that have an initialiser
  std::unordered_set<Id> nulls;

  Decorations decorations;
  Types types{decorations};
  std::unordered_map<Id, InstructionSet> instruction_sets;
  std::unordered_map<Id, Inst> imports;

  bool is_defined(Id id) const { return values_.contains(id); }
  const Value& value(Id id) const;
  // A value that must have exactly this many words.
  const Operands& words(Id id, std::size_t count) const;
  Operand word(Id id) const { return words(id, 1)[0]; }
  // The low word of an integer of either width.
  Operand index(Id id) const;
  Word constant(Id id) const;
  const Type& result_type(const Inst& in) const { return types[in.result_type()]; }
  const Type& pointee(const Value& pointer) const;

  void define(const Inst& in, Operands words, Qualifiers qualifiers);
  // For a value that has no declaration of its own. If it is a pointer or an image, what is known
  // of it is what all of `sources` agree on.
  void define(const Inst& in, Operands words, std::initializer_list<Id> sources = {});
  // Refuses a choice between pointers or images whose accesses would mean different things.
  void require_alike(const Qualifiers& a, const Qualifiers& b) const;
  // For a declaration that is refused only if it is used.
  void define_unsupported(Id id, std::string feature);
  VariableId add_variable(Variable variable, std::string_view stem);

  Operand emit(Op op, Operand a = {}, Operand b = {}, Operand c = {}) {
    return builder.emit(op, a, b, c);
  }

 private:
  std::unordered_map<Id, Value> values_;
  std::unordered_map<Id, std::string> unsupported_;
  std::size_t defined_words_ = 0;
};

// Each of these translates the instruction and returns true, or leaves it and returns false.
bool translate_declaration(Context& context, const Inst& in);
bool translate_arithmetic(Context& context, const Inst& in);
bool translate_wide_arithmetic(Context& context, const Inst& in);
bool translate_extended(Context& context, const Inst& in);
bool translate_composite(Context& context, const Inst& in);
bool translate_pointer(Context& context, const Inst& in);
bool translate_access(Context& context, const Inst& in);
bool translate_synchronisation(Context& context, const Inst& in);
bool translate_subgroup(Context& context, const Inst& in);

// Makes the entry point begin by clearing these workgroup variables.
void zero_workgroup_variables(Shader& shader, std::span<const VariableId> variables);

// Any of the above that has no effect but its result.
bool translate_expression(Context& context, const Inst& in);

// Every word of a built-in variable, with components as wide as the type's.
Operands built_in_words(Context& context, spv::BuiltIn built_in, const Type& type);

// A physical pointer's low and high words with its offset added in.
Operands device_address(Context& context, std::span<const Operand> pointer);

// The base and offset of an access `byte` bytes past the pointer.
Operands address_of(Context& context, const Value& pointer, Word byte = 0);

Operand texel_offset(Context& context, Id coordinate);

Scope translate_scope(const Context& context, Id scope);

// What the memory model makes of a load, store or atomic through a declaration, given the
// attributes that the instruction itself states.
Instruction qualified(const Context& context, Instruction access, spv::StorageClass storage,
                      const Qualifiers& qualifiers);

// The `access` of these gives only the attributes that the instruction states.
Operands load_value(Context& context, const Value& pointer, const Instruction& access);
void store_value(Context& context, const Value& pointer, const Operands& words,
                 const Instruction& access);

// One of `count` equal parts of `words`, by an index that need not be constant.
Operands select_part(Context& context, const Operands& words, std::size_t count, Operand index);

}  // namespace litmus::compiler::spirv
