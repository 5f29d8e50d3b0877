// The state of one lowering, and all that an instruction's lowering may ask of it. Whatever is not
// as expected throws Unknown, which quotes the instruction.
#pragma once

#include <initializer_list>
#include <memory>
#include <optional>

#include "harness/nir/arithmetic/arithmetic.h"
#include "harness/nir/lower/access.h"
#include "harness/nir/lower/lower_shader.h"
#include "harness/script/lower/code_builder.h"

namespace litmus::nir {

using operational::Register;
using Registers = std::vector<Register>;

class Rules;
class Vocabulary;

struct Value : Vector {
  // Whatever its maker wants to find again, such as which deref it is. It is kept by a source that
  // has no swizzle, and so by a call's arguments.
  std::uint32_t note = 0;
};

// One call of one function.
struct Frame {
  const Function* function = nullptr;
  std::vector<Value> arguments;
  std::vector<Value> values;  // by ValueId
  Frame* caller = nullptr;
};

class Builder {
 public:
  Builder(const Shader& text, Form stage, const Machine& target, const generators::Dispatch& launch,
          Busy count);
  Builder(const Builder&) = delete;
  ~Builder();

  const Shader& shader;
  const Form form;
  const Machine& machine;
  const generators::Dispatch& dispatch;
  const Busy busy;
  script::lowering::CodeBuilder code;

  // The instruction that is being lowered.

  const Instruction& instruction() const { return *instruction_; }
  [[noreturn]] void refuse(std::string_view what) const;
  Value source(std::size_t at) const;  // after its swizzle
  Register scalar(std::size_t at) const;
  std::uint64_t known(Register value) const;  // which must be a constant
  const Definition& result() const;
  // Components past the result's are dropped, and there must be no fewer.
  void define(Registers components, std::uint32_t note = 0);

  // Its attributes. One that nobody has asked for when it has been lowered is refused, apart from
  // the hints `align_mul`, `align_offset`, `range_base` and `range`.

  std::optional<std::string_view> attribute(std::string_view name);
  // Decimal, signed or not, or hexadecimal after `0x`. 0 if it is absent.
  std::int64_t number(std::string_view name);
  void ignore(std::initializer_list<std::string_view> names);
  Flags flags();               // `access=`
  std::uint32_t write_mask();  // `wrmask=`; all, if it is absent
  // Of the shader's header; empty if it is absent.
  std::string_view header(std::string_view name) const;
  std::uint32_t header_number(std::string_view name) const;
  bool uses(std::string_view operation) const;  // anywhere in the shader

  // Unsigned arithmetic, folded where it can be.

  Register constant(std::uint64_t bits) { return code.number(bits); }
  Register compute(spv::Op opcode, unsigned bits, Register a, Register b = operational::zero);
  Register add(Register a, Register b, unsigned bits = 32);
  Register multiply(Register a, std::uint64_t factor, unsigned bits = 32);
  // A 64-bit address plus an unsigned offset and a signed constant.
  Register offset(Register address, Register bytes, std::int64_t more = 0);
  Register pack(Register low, Register high);  // two words as 64 bits
  Registers unpack(Register value);            // and back

  // Ids. The standard `load_` intrinsics for these are common; a driver needs them for its own.

  Register local_index() const { return operational::local_index; }
  Registers local_id();      // x, y, z
  Registers workgroup_id();  // x, y, z
  Register subgroup_id();
  Register lane();
  Registers pixel();              // x, y, as integers
  Registers fragment_position();  // gl_FragCoord
  Register is_helper();           // now: 0 or 1
  Register began_as_helper();
  void demote_if(Register condition);

  // Memory. An address is 64 bits, of which fewer than 47 are used. Each object has one window.

  std::uint64_t address_of(generators::MemoryId memory) const;
  std::uint64_t address_of(const generators::Binding& binding) const;
  // Memory of the driver's own that is never written, such as a descriptor set or a root table. A
  // load from a constant address in it is a constant.
  std::uint64_t add_table(std::span<const std::uint32_t> words);
  std::uint64_t push_constants();
  std::uint64_t shared_memory();  // as large as the header's `shared_size`
  std::uint64_t in_chunks(std::string_view size) const;
  Register scratch();  // this invocation's part
  std::uint64_t add_object(operational::Object object);

  // Accesses, by the rules of the driver. Components lie side by side.

  Registers load(Register address, Space space, Flags flags, unsigned bits, unsigned components);
  void store(Register address, Space space, Flags flags, const Vector& value,
             std::uint32_t mask = ~0U);
  // As `operation` says, or else the instruction's `atomic_op=`. `data` is its operand, or for a
  // compare-exchange what it expects and then what it writes. Returns the old value.
  Register update(Register address, Space space, Flags flags, unsigned bits,
                  std::span<const Register> data, std::string_view operation = {});
  // These three read `access=` and `wrmask=`, and define the result.
  void lower_load(Register address, Space space);
  void lower_store(Register address, Space space, std::size_t value_source = 0);
  void lower_update(Register address, Space space, std::size_t first_data_source);

  // Images and texel buffers; `binding` indexes Dispatch::bindings. `operation` is what follows
  // `image_` in NIR's names: load, store, atomic, atomic_swap or size. The sources after the first
  // and the attributes are as in those, and `access=` is or-ed with `more`. False for another.
  bool lower_image(std::string_view operation, Register binding, Flags more = {});
  void fetch_texel(Register binding, const Vector& position);  // and defines the result
  Registers extent_of(Register binding);                       // x, y, z

  // A control barrier if it has an execution scope, or else a fence if the semantics order
  // anything.
  void synchronise(std::optional<Scope> execution, Scope scope, Semantics semantics);

  // The result of one of NIR's subgroup intrinsics that has no attributes, on one scalar or none.
  Register across_lanes(std::string_view name, std::uint8_t bits,
                        std::optional<Vector> source = {});

  // Functions.

  Frame& frame() { return *frame_; }
  // Inlines it, and comes back to the same instruction.
  void call(const Function& function, std::vector<Value> arguments);

  // May be given another instruction than instruction(), which then stands for that one.
  void lower(const Instruction& instruction);

  Lowered finish() &&;

 private:
  friend class Call;

  struct Loop {
    Register laps;
    std::size_t gatherings_before = 0;
  };

  void move_to(const Instruction& instruction);
  bool lower_common(const Instruction& instruction);
  bool lower_memory_intrinsic(std::string_view name);
  bool lower_id(std::string_view name);
  bool lower_fragment_intrinsic(std::string_view name);
  bool lower_texel_fetch();
  void lower_barrier();
  void require_attributes_read() const;
  Value value_of(const Source& source) const;
  std::optional<Register> ask(std::optional<Register> (Vocabulary::*question)(const Value&),
                              std::size_t source);

  void add_memories();
  void start_helpers();
  std::uint64_t add_read_only(std::vector<std::uint8_t> bytes);
  std::optional<std::uint64_t> read_constant(Register address, unsigned bytes) const;
  operational::Step access_step(operational::Step::Kind kind, Access access, unsigned bits);
  bool moves_pairs(const Access& access, unsigned bits, std::size_t components);
  bool lanes_must_agree(Flags flags) const;
  Register load_alike(const operational::Step& load);
  void append_write(const operational::Step& step, const Access& access);

  std::unique_ptr<Rules> rules_;
  std::unique_ptr<Vocabulary> early_forms_;
  const Instruction* instruction_ = nullptr;
  std::uint64_t attributes_read_ = 0;  // a bit for each
  Frame* frame_ = nullptr;
  std::vector<std::string_view> origins_;

  std::vector<operational::Object> objects_;
  std::vector<bool> is_read_only_;
  // Each is 0 until it is asked for.
  std::uint64_t push_constants_ = 0;
  std::uint64_t shared_memory_ = 0;
  std::uint64_t scratch_ = 0;
  Registers needless_if_unused_;  // results of loads

  Register is_helper_ = operational::zero;
  std::vector<Loop> loops_;  // that are open, outermost first
  std::uint32_t barriers_ = 0;
  std::optional<bool> merges_atomics_;
  std::vector<operational::Step> trailing_fences_;  // since the last access or join
};

std::vector<std::string_view> split_flags(std::string_view text);  // at each `|`

// Variables, derefs, calls and Vulkan's resources, which a driver's passes lower away. It is asked
// before the driver's Rules.
std::unique_ptr<Vocabulary> early_forms(Builder& builder);

}  // namespace litmus::nir
