// What spirv_to_nir writes and a driver's passes lower away: accesses through derefs, Vulkan's
// resources, calls, and the registers that stand in for phis.
#include <algorithm>
#include <cctype>

#include "harness/nir/drivers/rules.h"
#include "harness/nir/lower/derefs.h"
#include "harness/nir/lower/kernel_arguments.h"
#include "harness/nir/lower/type_names.h"

namespace litmus::nir {
namespace {

Space space_of(Pointee::Kind kind) {
  switch (kind) {
    case Pointee::Kind::shared: return Space::shared;
    case Pointee::Kind::ssbo: return Space::ssbo;
    case Pointee::Kind::global: return Space::global;
    default: return Space::constant;
  }
}

// SYSTEM_VALUE_WORKGROUP_ID is what `load_workgroup_id` gives, and so on.
std::string intrinsic_for_input(std::string_view place) {
  constexpr std::string_view prefix = "SYSTEM_VALUE_";
  if (place.starts_with("VARYING_SLOT_POS.")) return "load_frag_coord";
  if (!place.starts_with(prefix)) return "";
  std::string name = "load_";
  for (const unsigned char letter : place.substr(prefix.size()))
    name += static_cast<char>(std::tolower(letter));
  return name;
}

class EarlyForms final : public Vocabulary {
 public:
  explicit EarlyForms(Builder& builder) : builder_(builder), derefs_(builder) {}

  bool lower(const Instruction& instruction) override {
    switch (instruction.kind) {
      case Instruction::Kind::deref: derefs_.lower(instruction); return true;
      case Instruction::Kind::call: call(instruction); return true;
      case Instruction::Kind::intrinsic:
        return lower_access(instruction.name) || lower_resource(instruction.name) ||
               lower_register(instruction.name) || lower_parameter(instruction.name);
      default: return false;
    }
  }

  std::optional<Register> buffer(const Value& handle) override {
    if (!has_resources_) return std::nullopt;
    return derefs_.resources().address(handle.components[0]);
  }

  std::optional<Register> buffer_size(const Value& handle) override {
    if (!has_resources_) return std::nullopt;
    return derefs_.resources().bytes(handle.components[0]);
  }

  std::optional<Register> image(const Value& handle) override {
    const Pointee* const found = derefs_.find(handle);
    if (found == nullptr || found->kind != Pointee::Kind::image) return std::nullopt;
    return derefs_.resources().binding(handle.components[0]);
  }

 private:
  void call(const Instruction& instruction) {
    const auto callee =
        std::ranges::find(builder_.shader.functions, instruction.name, &Function::name);
    if (std::ranges::count(builder_.shader.functions, instruction.name, &Function::name) != 1)
      builder_.refuse("the name is not that of one function");
    std::vector<Value> arguments(instruction.sources.size());
    for (std::size_t at = 0; at < arguments.size(); ++at) arguments[at] = builder_.source(at);
    builder_.call(*callee, std::move(arguments));
  }

  bool lower_parameter(std::string_view name) {
    if (name != "load_param") return false;
    const auto at = static_cast<std::size_t>(builder_.number("param_idx"));
    const std::vector<Value>& arguments = builder_.frame().arguments;
    if (at >= arguments.size()) builder_.refuse("the call has no such argument");
    builder_.define(arguments[at].components, arguments[at].note);
    return true;
  }

  bool lower_resource(std::string_view name) {
    const Resources& resources = derefs_.resources();
    if (name == "vulkan_resource_index") {
      const auto set = static_cast<std::uint32_t>(builder_.number("desc_set"));
      const auto binding = static_cast<std::uint32_t>(builder_.number("binding"));
      define_index(resources.first_of(set, binding), 0, derefs_.note_binding(set, binding));
      has_resources_ = true;
    } else if (name == "vulkan_resource_reindex") {
      define_index(builder_.source(0).components[0], 1, builder_.source(0).note);
    } else if (name == "load_vulkan_descriptor") {
      const Value ordinal = builder_.source(0);
      if (!has_resources_) builder_.refuse("unknown form of resource index");
      builder_.define(resources.descriptor(ordinal.components[0], builder_.result()), ordinal.note);
    } else {
      return false;
    }
    builder_.ignore({"desc_type", "resource_type"});
    return true;
  }

  void define_index(Register first, std::size_t element_source, std::uint32_t note) {
    Registers words(builder_.result().components, operational::zero);
    words[0] = builder_.add(first, builder_.scalar(element_source));
    builder_.define(std::move(words), note);
  }

  bool lower_access(std::string_view name) {
    if (name == "load_deref") {
      const Value from = builder_.source(0);
      const Flags flags = builder_.flags();
      if (derefs_.pointee(from).kind == Pointee::Kind::input)
        load_input(from);
      else
        builder_.define(load(from, flags, builder_.result().bits, builder_.result().components));
    } else if (name == "store_deref") {
      store(builder_.source(0), builder_.flags(), builder_.source(1), builder_.write_mask());
    } else if (name == "deref_atomic" || name == "deref_atomic_swap") {
      const Value at = builder_.source(0);
      builder_.lower_update(derefs_.address(at), space_of(derefs_.pointee(at).kind), 1);
    } else if (name == "copy_deref") {
      copy(builder_.source(0), builder_.source(1));
    } else if (name == "deref_buffer_array_length") {
      builder_.ignore({"access"});
      builder_.define({array_length(builder_.source(0))});
    } else {
      constexpr std::string_view prefix = "image_deref_";
      return name.starts_with(prefix) && lower_image(name.substr(prefix.size()));
    }
    return true;
  }

  // The variable's flags are added to the intrinsic's when the deref goes.
  bool lower_image(std::string_view operation) {
    const Value handle = builder_.source(0);
    const std::optional<Register> binding = image(handle);
    if (!binding) return false;
    const Variable* const variable = derefs_.pointee(handle).variable;
    const auto is = [&](std::string_view word) {
      return variable != nullptr && std::ranges::count(variable->qualifiers, word) != 0;
    };
    return builder_.lower_image(operation, *binding,
                                {.coherent = is("coherent"), .is_volatile = is("volatile")});
  }

  void load_input(const Value& from) {
    const Variable* const variable = derefs_.pointee(from).variable;
    if (variable == nullptr || variable->places.empty() || builder_.known(from.components[0]) != 0)
      builder_.refuse("unknown input");
    if (variable->mode == "uniform") {
      Registers components;
      for (const std::uint64_t bits : argument_value(builder_, *variable))
        components.push_back(builder_.constant(bits));
      return builder_.define(std::move(components));
    }
    const std::string name = intrinsic_for_input(variable->places[0]);
    if (name.empty() || name == "load_deref") builder_.refuse("unknown input");
    builder_.lower({.kind = Instruction::Kind::intrinsic,
                    .name = name,
                    .result = builder_.result(),
                    .line = builder_.instruction().line});
  }

  // A Boolean takes a word of memory.
  static unsigned bits_in_memory(unsigned bits) { return bits == 1 ? 32 : bits; }

  Registers load(const Value& from, Flags flags, unsigned bits, unsigned components) {
    const Pointee& pointee = derefs_.pointee(from);
    if (pointee.kind == Pointee::Kind::own)
      return pointee.registers.load(builder_, from.components[0], components);
    bits = bits_in_memory(bits);
    const Register address = derefs_.address(from);
    const Space space = space_of(pointee.kind);
    const std::uint64_t stride = derefs_.component_stride(pointee, bits);
    if (stride == bits / 8) return builder_.load(address, space, flags, bits, components);
    Registers values(components);
    for (std::size_t i = 0; i < components; ++i) {
      values[i] = builder_.load(builder_.offset(address, builder_.constant(i * stride)), space,
                                flags, bits, 1)[0];
    }
    return values;
  }

  void store(const Value& to, Flags flags, const Vector& value, std::uint32_t mask) {
    const Pointee& pointee = derefs_.pointee(to);
    if (pointee.kind == Pointee::Kind::own)
      return pointee.registers.store(builder_, to.components[0], value.components, mask);
    const auto bits = static_cast<std::uint8_t>(bits_in_memory(value.bits));
    const Register address = derefs_.address(to);
    const std::uint64_t stride = derefs_.component_stride(pointee, bits);
    for (std::size_t i = 0; i < value.components.size(); ++i) {
      if ((mask >> i & 1U) == 0) continue;
      builder_.store(builder_.offset(address, builder_.constant(i * stride)),
                     space_of(pointee.kind), flags, {bits, {value.components[i]}});
    }
  }

  // Only between an invocation's own variables may it be of more than a vector.
  void copy(const Value& to, const Value& from) {
    const Pointee& source = derefs_.pointee(from);
    const Pointee& target = derefs_.pointee(to);
    if (builder_.number("dst_access") != 0 || builder_.number("src_access") != 0)
      builder_.refuse("a copy has access flags");
    const std::optional<NumericName> numeric = numeric_name(source.type);
    if (numeric && !numeric->is_matrix) {
      const Vector value{static_cast<std::uint8_t>(numeric->bits),
                         load(from, {}, numeric->bits, numeric->components)};
      return store(to, {}, value, ~0U);
    }
    if (source.kind != Pointee::Kind::own || target.kind != source.kind ||
        target.type != source.type)
      builder_.refuse("a copy depends on a layout that the text does not give");
    const std::uint64_t cells = derefs_.cells().cells(source.type);
    target.registers.store(builder_, to.components[0],
                           source.registers.load(builder_, from.components[0], cells));
  }

  Register array_length(const Value& array) {
    const Pointee& pointee = derefs_.pointee(array);
    const Registers& words = array.components;
    const auto has_other_stride = [&](const script::Type* type) {
      return type->stride != pointee.declared[0]->stride;
    };
    if (pointee.declared.empty() || std::ranges::any_of(pointee.declared, has_other_stride) ||
        (words.size() != 4 && (words.size() == 1 || !has_resources_)))
      builder_.refuse("the text does not give the array's length");
    const Register size = words.size() == 4 ? words[2] : derefs_.resources().bytes(words[0]);
    return builder_.compute(spv::Op::OpUDiv, 32,
                            builder_.compute(spv::Op::OpISub, 32, size, words.back()),
                            builder_.constant(pointee.declared[0]->stride));
  }

  // A register's handle is its index in `registers_`.
  bool lower_register(std::string_view name) {
    if (name == "decl_reg") {
      const auto components = static_cast<std::uint8_t>(builder_.number("num_components"));
      const auto elements = static_cast<std::uint32_t>(builder_.number("num_array_elems"));
      builder_.ignore({"bit_size", "divergent"});
      builder_.define({builder_.constant(registers_.size())});
      registers_.emplace_back(
          RegisterArray(builder_, std::uint64_t{components} * std::max(elements, 1U)), components);
      return true;
    }
    const bool stores = name == "store_reg" || name == "store_reg_indirect";
    if (!stores && name != "load_reg" && name != "load_reg_indirect") return false;
    const std::size_t handle_source = stores ? 1 : 0;
    const std::uint64_t handle = builder_.known(builder_.scalar(handle_source));
    if (handle >= registers_.size()) builder_.refuse("a source is not a register");
    for (const std::string_view modifier : {"legacy_fabs", "legacy_fneg", "legacy_fsat"})
      if (builder_.number(modifier) != 0) builder_.refuse("a register has a modifier");

    const auto& [array, components] = registers_[handle];
    Register at = builder_.constant(static_cast<std::uint32_t>(builder_.number("base")));
    if (name.ends_with("_indirect")) at = builder_.add(at, builder_.scalar(handle_source + 1));
    at = builder_.multiply(at, components);
    if (stores)
      array.store(builder_, at, builder_.source(0).components, builder_.write_mask());
    else
      builder_.define(array.load(builder_, at, components));
    return true;
  }

  Builder& builder_;
  Derefs derefs_;
  bool has_resources_ = false;  // or else the driver has lowered them, and a handle is its own
  std::vector<std::pair<RegisterArray, std::uint8_t>> registers_;  // and the size of an element
};

}  // namespace

std::unique_ptr<Vocabulary> early_forms(Builder& builder) {
  return std::make_unique<EarlyForms>(builder);
}

}  // namespace litmus::nir
