// A litmus test as data: what the file formats and the generators produce.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "litmus/semantics.h"

namespace litmus {

// Every value is one 32-bit word. Arithmetic wraps; comparisons are signed.
using Value = std::int32_t;

enum class ThreadId : std::uint16_t {};     // indexes Test::threads
enum class LocationId : std::uint32_t {};   // indexes Test::locations
enum class ReferenceId : std::uint16_t {};  // indexes Test::references
enum class RegisterId : std::uint32_t {};   // the N of rN, within one thread
enum class LabelId : std::uint32_t {};      // the N of LCN, within one thread
enum class BarrierId : std::uint32_t {};    // control barriers with one id are one instance

template <typename Id>
constexpr std::size_t index(Id id) {
  return static_cast<std::size_t>(id);
}

using Operand = std::variant<Value, RegisterId>;

enum class Operator : std::uint8_t {
  add,
  sub,
  mul,
  div,
  bit_and,
  bit_or,
  bit_xor,
  min,
  max,
  unsigned_min,
  unsigned_max,
  exchange,          // read-modify-writes only
  compare_exchange,  // read-modify-writes only; a failed one is a load
};

enum class Comparison : std::uint8_t { equal, not_equal, less, less_equal, greater, greater_equal };

enum class Opcode : std::uint8_t {
  load,               // result = *reference
  store,              // *reference = value
  read_modify_write,  // result = *reference; *reference = result `op` value
  memory_barrier,
  control_barrier,
  available_to_device,
  visible_from_device,
  compute,  // result = value `op` second
  label,
  jump,
  branch,      // to `label` if value `comparison` second
  demote,      // the invocation is a helper from here on
  call_begin,  // the instructions up to call_end form a function, called here
  call_end,
};

struct Instruction {
  Opcode opcode = Opcode::load;

  ReferenceId reference{};
  StorageClass storage = StorageClass::buffer;
  Sharing sharing = Sharing::private_access;
  Scope scope = Scope::device;  // the memory scope of an atomic, a coherent access or a barrier
  Semantics semantics;

  Scope execution_scope = Scope::workgroup;  // whom a control barrier gathers
  BarrierId barrier{};

  RegisterId result{};
  Operator op = Operator::exchange;
  Comparison comparison = Comparison::equal;
  Operand value = Value{0};
  Operand second = Value{0};  // also what a compare-exchange expects
  LabelId label{};

  // These two are OpenCL's alone.
  std::optional<Order> failure_order;  // of a compare-exchange, if weaker than its acquire half
  bool is_free_choice = false;         // a branch that may be taken though its comparison is false

  Semantics failure_semantics() const {
    Semantics failing = semantics;
    failing.order = failure_order.value_or(semantics.order);
    return failing.acquire_half();
  }
  bool reads() const { return opcode == Opcode::load || opcode == Opcode::read_modify_write; }
  bool writes() const { return opcode == Opcode::store || opcode == Opcode::read_modify_write; }
  bool accesses_memory() const { return reads() || writes(); }
  bool jumps() const { return opcode == Opcode::jump || opcode == Opcode::branch; }
  bool assigns(RegisterId id) const {
    return (reads() || opcode == Opcode::compute) && result == id;
  }
  bool operator==(const Instruction&) const = default;
};

// Each number counts within the next wider group: sg 0 of wg 0 is not sg 0 of wg 1.
struct Placement {
  std::uint32_t subgroup = 0;
  std::uint32_t workgroup = 0;
  std::uint32_t queue_family = 0;

  bool operator==(const Placement&) const = default;
};

constexpr bool share_instance(const Placement& a, const Placement& b, Scope scope) {
  return (scope >= Scope::device || a.queue_family == b.queue_family) &&
         (scope >= Scope::queue_family || a.workgroup == b.workgroup) &&
         (scope >= Scope::workgroup || a.subgroup == b.subgroup);
}

struct Thread {
  std::uint32_t number = 0;  // the N of PN
  Placement placement;
  bool starts_as_helper = false;
  std::vector<std::pair<RegisterId, Value>> initial_registers;  // the rest start at 0
  std::vector<Instruction> instructions;

  bool operator==(const Thread&) const = default;
};

// How memory holds a value. It does not change what the model allows; value_type.h has the rest.
enum class ValueType : std::uint8_t { u32, u64, f32, f64, uvec3, struct1, struct2, struct3 };

struct Location {
  Value initial = 0;
  // Its word within its storage class. Without one it sits far from every other location.
  std::optional<std::uint32_t> word;
  ValueType type = ValueType::u32;
  bool host_visible = false;  // and if the device has such memory, not device-local

  bool operator==(const Location&) const = default;
};

// A name for a location. An alias is a second reference to it.
struct Reference {
  std::string name;
  LocationId location{};
  bool physical = false;  // a buffer reached by its device address, not by a descriptor

  bool operator==(const Reference&) const = default;
};

// In a fragment test a subgroup is one quad. An OpenCL kernel is compute, under its own model.
enum class ShaderStage : std::uint8_t { compute, fragment, vertex };

enum class MemoryModel : std::uint8_t { vulkan, opencl };

// How the shader is spelt. None of it changes what the model allows.
struct Spelling {
  bool opaque_addresses = false;   // indexed by a value that the compiler cannot know
  bool read_only_loads = false;    // non-atomic loads go through a `readonly` declaration
  bool write_only_stores = false;  // non-atomic stores go through a `writeonly` declaration
  bool vector_components = false;  // words 4n to 4n+3 are the components of one vector
  bool sample_shading = false;
  bool glsl450 = false;  // that memory model: memory is declared Coherent, and nothing else is said
  bool volatile_memory = false;      // what GLSL450 declares Coherent is Volatile too
  bool decorated_variables = false;  // GLSL450 says so on a buffer's variable, not on its member

  bool operator==(const Spelling&) const = default;
};

struct ThreadRegister {
  ThreadId thread{};
  RegisterId id{};

  auto operator<=>(const ThreadRegister&) const = default;
};

// Something with a final value.
using Variable = std::variant<ThreadRegister, ReferenceId>;

// The final values of a list of variables, in the list's order.
using State = std::vector<Value>;

struct Predicate {
  enum class Kind : std::uint8_t { compare, all_of, any_of, negation };
  using Term = std::variant<Value, Variable>;

  Kind kind = Kind::all_of;  // of no operands: true
  Comparison comparison = Comparison::equal;
  Term left = Value{0};
  Term right = Value{0};
  std::vector<Predicate> operands;

  bool operator==(const Predicate&) const = default;
};

enum class Quantifier : std::uint8_t { exists, not_exists, for_all };

struct Condition {
  Quantifier quantifier = Quantifier::exists;
  Predicate predicate;

  bool operator==(const Condition&) const = default;
};

// A SATISFIABLE or NOSOLUTION line of a Khronos test.
struct Expectation {
  struct Count {
    enum class Of : std::uint8_t { races, release_sequence_pairs, initial_reads, reads_from };

    Of of = Of::races;
    Comparison comparison = Comparison::equal;
    Value value = 0;

    bool operator==(const Count&) const = default;
  };

  std::string text;
  bool satisfiable = true;
  bool chains = true;
  bool consistent = false;
  std::vector<Count> counts;

  bool operator==(const Expectation&) const = default;
};

struct Test {
  std::string name;
  std::vector<std::string> comments;
  ShaderStage stage = ShaderStage::compute;
  MemoryModel memory_model = MemoryModel::vulkan;
  Spelling spelling;
  // In a kernel: a queue family stands for an OpenCL device, and device scope for all devices.
  bool has_devices = false;
  std::vector<std::pair<RegisterId, std::string>> register_names;  // in every thread; else rN

  std::vector<Location> locations;
  std::vector<Reference> references;
  std::vector<Thread> threads;
  std::vector<std::pair<ThreadId, ThreadId>> system_synchronizes_with;

  std::vector<Variable> listed;     // the `locations` line
  std::optional<Predicate> filter;  // a Khronos load's `= v` lands here too
  std::optional<Condition> condition;
  std::vector<Expectation> expectations;

  LocationId location_of(const Instruction& access) const {
    return references[index(access.reference)].location;
  }
  bool operator==(const Test&) const = default;
};

}  // namespace litmus
