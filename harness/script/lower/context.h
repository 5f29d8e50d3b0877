// What the parts of the lowering share while they walk one run's shader.
#pragma once

#include "harness/script/lower/code_builder.h"
#include "harness/script/lower/shader_names.h"
#include "harness/script/lower/unsupported.h"

namespace litmus::script::lowering {

inline constexpr ScalarType uint32_type{ScalarType::Kind::unsigned_integer, 32};
inline constexpr ScalarType uint64_type{ScalarType::Kind::unsigned_integer, 64};

// An index that must be less than its bound.
struct Bound {
  Register index{};
  Register bound{};
  std::string indexed;
  std::uint8_t index_bits = 32;
};

// What lowering knows of a pointer. Its indices are checked only when it is used, since compilers
// hoist an access chain out of the branch that guards it.
struct Pointer {
  const Type* pointee = nullptr;
  spv::StorageClass storage = spv::StorageClass::Function;
  // Into memory, the address. Otherwise the part of the offset, in scalars, that is not constant.
  Register address = operational::zero;
  // Of a variable that is not in memory: the constant part, and the end of what the rest can reach.
  std::uint64_t first = 0;
  std::uint64_t end = 0;
  spv::BuiltIn built_in{};

  const Placed* variable = nullptr;  // if it is known
  bool is_to_descriptors = false;    // a whole array of them
  bool is_coherent = false;
  std::vector<Bound> bounds;
  std::string path;

  bool is_in_registers() const {
    return storage == spv::StorageClass::Function || storage == spv::StorageClass::Private;
  }
  bool is_in_memory() const { return !is_in_registers() && storage != spv::StorageClass::Input; }
};

// Its scalars in order. An image is the address of its window.
struct Value {
  const Type* type = nullptr;
  Registers registers;
  bool is_coherent = false;        // of a pointer or an image
  const Placed* image = nullptr;   // its variable
  std::optional<Pointer> pointer;  // in place of the registers, if it comes from a variable
};

struct Loop {
  Register laps{};  // since it was entered, or since a workgroup barrier
  std::size_t gatherings_before = 0;
};

class Context {
 public:
  Context(const Run& its_run, const SpirvModule& its_module, const MemoryMap& its_memory,
          std::vector<operational::Object>& its_objects, const EntryPoint& its_entry);

  const Value& value(Id id);
  // With a pointer as its address.
  Value plain(Id id);
  Registers scalars(Id id) { return plain(id).registers; }
  Register scalar(Id id) { return scalars(id).at(0); }
  Pointer pointer(Id id);
  // Of a scope, of semantics or of a member's index.
  std::uint64_t constant(Id id);

  const Type& result_type(const Inst& in) const { return module.type(in.result_type()); }
  void define(Id id, Value value);
  void define(const Inst& in, Registers registers);
  void define(const Inst& in, Pointer pointer);

  // Makes it the origin of the steps from here on.
  void move_to(const Inst& in);
  std::size_t instruction() const { return origins[code.origin()].instruction; }
  void check(const Bound& bound);
  Register compute(spv::Op opcode, ScalarType type, Register a, Register b = operational::zero);
  Register convert(Register number, ScalarType from, ScalarType to);
  // options[index], or the first if there is none such.
  Register pick(std::span<const Register> options, Register index, ScalarType index_type);

  bool is_glsl450() const { return module.memory_model() != spv::MemoryModel::Vulkan; }
  std::uint32_t invocations_in_workgroup() const {
    return workgroup_size[0] * workgroup_size[1] * workgroup_size[2];
  }

  const Run& run;
  const SpirvModule& module;
  const MemoryMap& memory;
  std::vector<operational::Object>& objects;
  const EntryPoint& entry;
  const std::array<std::uint32_t, 3> workgroup_size;

  CodeBuilder code;
  std::vector<Origin> origins;
  std::vector<Loop> loops;  // that enclose this point, through calls too
  // The memory barriers that end the block so far, apart from what concerns no other invocation.
  std::vector<Step> trailing_fences;
  std::uint32_t barriers = 0;
  Laps laps = Laps::counted;
  bool has_barrier_in_loop = false;
  bool uses_subgroups = false;

 private:
  Value global_value(Id id);

  std::unordered_map<Id, Value> values_;
};

// Each of these lowers the instruction and returns true if it is of its kind.
bool lower_pointer(Context& context, const Inst& in);
bool lower_access(Context& context, const Inst& in);
bool lower_image(Context& context, const Inst& in);
bool lower_synchronisation(Context& context, const Inst& in);
bool lower_composite(Context& context, const Inst& in);
bool lower_computation(Context& context, const Inst& in);

void lower_entry_point(Context& context);

// variables.cpp
Pointer declare_global(Context& context, const Inst& variable);
Pointer declare_local(Context& context, const Inst& variable);

// pointers.cpp
Register offset_address(Context& context, Register address, std::uint64_t bytes);
// How many elements follow the offset.
std::uint64_t length_of_window(Context& context, std::size_t at, std::uint64_t offset,
                               std::uint64_t stride);
// What `of_window` gives for the window that the address is the start of.
Register by_window(Context& context, Register address, const Placed* variable,
                   const std::function<std::uint64_t(std::size_t)>& of_window);

// What an access's memory operands or image operands say.
struct AccessFlags {
  bool is_non_private = false;
  bool is_volatile = false;
  std::optional<Id> scope;  // of its availability or visibility
};

// accesses.cpp
StorageClass storage_class_of(const Pointer& pointer);
Registers load(Context& context, const Pointer& pointer, const AccessFlags& flags);
void store(Context& context, const Pointer& pointer, const Registers& scalars,
           const AccessFlags& flags);

// synchronisation.cpp. Nothing for Invocation, which promises nothing to others.
std::optional<Scope> scope_of(Context& context, Id scope);

// built_ins.cpp
Registers built_in_scalars(Context& context, spv::BuiltIn built_in);

// composites.cpp. Where two pointers or images meet, an access must be the same through either.
void require_alike(const Value& one, const Value& other);

}  // namespace litmus::script::lowering
