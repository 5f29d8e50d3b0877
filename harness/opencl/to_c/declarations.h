// A module's types, constants and variables, as OpenCL C spells them.
#pragma once

#include <map>
#include <stdexcept>
#include <string>
#include <vector>

#include "harness/opencl/instructions.h"

namespace litmus::opencl {

using SpirvId = std::uint64_t;

// what() is a noun: "OpFAdd", "a generic pointer".
struct Untranslatable : std::runtime_error {
  using std::runtime_error::runtime_error;
};

class Declarations {
 public:
  // The module must outlive this.
  explicit Declarations(const std::vector<SpirvInstruction>& module);

  const SpirvInstruction& definition(SpirvId id) const { return *definitions_.at(id); }
  const SpirvInstruction& type_of(SpirvId value) const {
    return definition(definition(value).type);
  }

  std::string type(SpirvId id) const;
  // Qualifiers follow the type that they qualify, so that pointers to pointers need no care.
  std::string pointer_to(const std::string& pointee, SpirvId pointer_type) const;
  std::string value(SpirvId id) const;
  std::string signed_value(SpirvId id) const;
  std::uint32_t constant(SpirvId id) const;

  // "uint m7 = 1;". The variable's own id is the address of that.
  std::string variable(const SpirvInstruction& declared) const;

  std::string typedefs;
  std::vector<const SpirvInstruction*> local_variables;
  std::vector<const SpirvInstruction*> builtins;

 private:
  std::string builtin_value(const SpirvInstruction& variable) const;

  std::map<SpirvId, const SpirvInstruction*> definitions_;
  std::map<SpirvId, spv::BuiltIn> builtin_of_;
};

}  // namespace litmus::opencl
