#include "harness/script/read/apply_comments.h"

#include <fmt/format.h>

#include <algorithm>

#include "harness/script/read/limits.h"

namespace litmus::script {
namespace {

// The variable, if a buffer holds it.
const GlobalVariable* buffer_variable(const SpirvModule& module, Id id) {
  const auto found = std::ranges::find(module.variables(), id, &GlobalVariable::id);
  if (found == module.variables().end()) return nullptr;
  return found->descriptor || found->storage == spv::StorageClass::PushConstant ? &*found : nullptr;
}

std::optional<BufferId> buffer_of(const Run& run, const GlobalVariable& variable,
                                  std::uint64_t element) {
  if (!variable.descriptor) return run.push_constants;
  for (const Binding& each : run.bindings) {
    if (each.set == variable.set && each.binding == variable.binding && each.element == element) {
      return each.buffer;
    }
  }
  return std::nullopt;
}

std::uint64_t parts_of(const Type& type) {
  return type.has_elements() ? type.length : type.members.size();
}

bool is_all_zeros(const Comments::Value& value) {
  return value.number ? value.number->value == 0 : std::ranges::all_of(value.parts, is_all_zeros);
}

// The size that gives a runtime array as many elements as the value has.
std::uint64_t size_with(const Comments::Value& value, const Type& type) {
  if (type.kind == Type::Kind::runtime_array) return value.parts.size() * type.stride;
  if (type.members.empty()) return type.bytes;
  const Type::Member& last = type.members.back();
  return std::max(type.bytes, last.offset + size_with(value.parts.back(), *last.type));
}

// Of two numbers. All of nothing is true, and any of nothing is false.
Predicate constant_predicate(const Comments::Condition& condition) {
  using enum Comparison;
  const double left = condition.sides[0].number->value;
  const double right = condition.sides[1].number->value;
  const Comparison asked = condition.comparison;
  const bool holds = left == right ? asked == equal || asked == less_equal || asked == greater_equal
                     : left < right
                         ? asked == not_equal || asked == less || asked == less_equal
                         : asked == not_equal || asked == greater || asked == greater_equal;
  return {.kind = holds ? Predicate::Kind::all_of : Predicate::Kind::any_of};
}

}  // namespace

CommentedShader::CommentedShader(const SourceText& source, const Shader& shader)
    : source_(source), comments_(parse_comments(source)) {
  for (std::uint32_t id = 0; id < shader.id_names.size(); ++id) ids_[shader.id_names[id]] = Id{id};
}

Id CommentedShader::id_named(std::string_view name) const {
  const auto found = ids_.find(name);
  if (found == ids_.end()) source_.fail(name, "the module has no id " + in_quotes(name));
  return found->second;
}

std::set<Id> CommentedShader::ids_with_input() const {
  std::set<Id> ids;
  for (const Comments::Input& input : comments_.inputs) ids.insert(id_named(input.name));
  return ids;
}

std::uint64_t CommentedShader::scalar_bits(const Comments::Value& value, const Type& type) const {
  if (type.kind != Type::Kind::scalar) {
    source_.fail(value.at, "only numbers and composites of them can be given a value");
  }
  const auto bits = value.number ? bits_of(*value.number, type.scalar) : std::nullopt;
  if (!bits) {
    source_.fail(value.at, fmt::format("expected {}, found {}", describe_scalar(type.scalar),
                                       in_quotes(value.at)));
  }
  return *bits;
}

void CommentedShader::check_parts(const Comments::Value& value, const Type& type) const {
  if (!type.is_composite()) {
    scalar_bits(value, type);
    return;
  }
  if (value.number) source_.fail(value.at, "expected '{', since a composite lies here");
  if (type.kind != Type::Kind::runtime_array && value.parts.size() != parts_of(type)) {
    source_.fail(value.at, fmt::format("expected {} values in these braces, found {}",
                                       parts_of(type), value.parts.size()));
  }
  for (std::size_t i = 0; i < value.parts.size(); ++i)
    check_parts(value.parts[i], *type.part(i).type);
}

void CommentedShader::set_constants(ModuleEdit& edit) const {
  const SpirvModule& module = edit.module();
  for (const auto& [name, value] : comments_.inputs) {
    const Inst& in = module.definition(id_named(name));
    if (is_scalar_spec_constant(in)) {
      edit.set_default(in, scalar_bits(value, module.type(in.result_type())));
    } else if (in.opcode() != spv::Op::OpVariable) {
      source_.fail(
          name,
          fmt::format("expected a variable or a scalar specialisation constant, but {} is an {}",
                      name, in.name()));
    }
  }
}

std::uint32_t CommentedShader::define_constant(ModuleEdit& edit, const Inst& before,
                                               const Comments::Value& value,
                                               const Type& type) const {
  if (is_all_zeros(value)) return edit.define_before(before, spv::Op::OpConstantNull, type.id, {});
  if (value.number) return edit.constant_before(before, type, scalar_bits(value, type));
  if (value.parts.size() > spv::OpCodeMask - 3)
    source_.fail(value.at, "there are more values here than one instruction can hold");
  ModuleEdit::Words parts;
  for (std::size_t i = 0; i < value.parts.size(); ++i) {
    parts.push_back(define_constant(edit, before, value.parts[i], *type.part(i).type));
  }
  return edit.define_before(before, spv::Op::OpConstantComposite, type.id, parts);
}

void CommentedShader::initialise_variables(ModuleEdit& edit) const {
  const SpirvModule& module = edit.module();
  const Inst& first_function =
      *std::ranges::find(module.instructions(), spv::Op::OpFunction, &Inst::opcode);
  for (const auto& [name, value] : comments_.inputs) {
    const Inst& in = module.definition(id_named(name));
    if (in.opcode() != spv::Op::OpVariable || buffer_variable(module, in.result()) != nullptr)
      continue;
    const auto storage = static_cast<spv::StorageClass>(in.word(2));
    if (storage != spv::StorageClass::Workgroup && storage != spv::StorageClass::Private &&
        storage != spv::StorageClass::Function) {
      source_.fail(name,
                   fmt::format("{} has no binding, and its storage class {} takes no initialiser",
                               name, name_of(storage)));
    }
    if (in.size() > 3) source_.fail(name, fmt::format("{} already has an initialiser", name));
    const Type& type = *module.type(in.result_type()).element;
    check_parts(value, type);
    const Inst& before = storage == spv::StorageClass::Function ? first_function : in;
    edit.replace(in, in.opcode(),
                 {in.word(0), in.word(1), in.word(2), define_constant(edit, before, value, type)});
  }
}

void CommentedShader::store(Buffer& buffer, std::uint64_t offset, const Comments::Value& value,
                            const Type& type) const {
  if (value.number) store_scalar(buffer.bytes, offset, type.scalar, scalar_bits(value, type));
  for (std::size_t i = 0; i < value.parts.size(); ++i) {
    const Type::Member part = type.part(i);
    store(buffer, offset + part.offset, value.parts[i], *part.type);
  }
}

void CommentedShader::fill_buffers(Script& script, const SpirvModule& module) const {
  std::uint64_t bytes = 0;
  for (const auto& [name, value] : comments_.inputs) {
    const GlobalVariable* variable = buffer_variable(module, id_named(name));
    if (variable == nullptr) continue;
    check_parts(value, *variable->type);
    const auto blocks =
        variable->is_descriptor_array() ? std::span(value.parts) : std::span(&value, 1);
    for (std::size_t element = 0; element < blocks.size(); ++element) {
      const auto id = buffer_of(script.runs.front(), *variable, element);
      if (!id) source_.fail(blocks[element].at, "the launch has no buffer for this value");
      const std::uint64_t size = size_with(blocks[element], variable->resource());
      bytes += size;
      if (bytes > input_limits::buffer_bytes) {
        source_.fail(name, fmt::format("expected at most {} MiB in all buffers",
                                       input_limits::buffer_bytes >> 20));
      }
      Buffer& buffer = script.buffers[static_cast<std::size_t>(*id)];
      // It is as long as its values, or as the longest if several variables share it.
      buffer.bytes.resize(buffer.grows ? size : std::max(size, buffer.bytes.size()));
      buffer.grows = false;
      store(buffer, 0, blocks[element], variable->resource());
    }
  }
}

Slot CommentedShader::slot_of(Script& script, const SpirvModule& module,
                              const Comments::Operand& operand) const {
  const GlobalVariable* variable = buffer_variable(module, id_named(operand.at));
  if (variable == nullptr) {
    source_.fail(
        operand.at,
        fmt::format("{} is not in a buffer, and only buffers outlive the dispatch", operand.at));
  }
  Slot slot{.name = std::string(operand.at)};
  const Type* type = variable->type;
  std::uint64_t element = 0;
  for (const std::uint32_t index : operand.indices) {
    slot.name += fmt::format("[{}]", index);
    if (!type->is_composite() ||
        (type->kind != Type::Kind::runtime_array && index >= parts_of(*type))) {
      source_.fail(operand.at, fmt::format("the variable has no part {}", slot.name));
    }
    const Type::Member part = type->part(index);
    if (type == variable->type && variable->is_descriptor_array()) {
      element = index;
    } else {
      slot.offset += part.offset;
    }
    type = part.type;
  }
  if (type->kind != Type::Kind::scalar)
    source_.fail(operand.at,
                 fmt::format("expected a scalar, but {} needs more indices", slot.name));
  slot.type = type->scalar;

  const auto id = buffer_of(script.runs.front(), *variable, element);
  Buffer* buffer = id ? &script.buffers[static_cast<std::size_t>(*id)] : nullptr;
  const std::uint64_t end = slot.offset + size_of(slot.type);
  if (buffer == nullptr || end > (buffer->grows ? input_limits::buffer_bytes / script.buffers.size()
                                                : buffer->bytes.size())) {
    source_.fail(operand.at, fmt::format("{} lies past the end of its buffer", slot.name));
  }
  buffer->bytes.resize(std::max(end, buffer->bytes.size()));
  slot.buffer = *id;
  return slot;
}

Predicate CommentedShader::predicate_of(Script& script, const SpirvModule& module,
                                        const Comments::Condition& condition, Claim& claim) const {
  Predicate predicate{.kind = condition.kind, .comparison = condition.comparison};
  for (const Comments::Condition& each : condition.operands) {
    predicate.operands.push_back(predicate_of(script, module, each, claim));
  }
  if (condition.kind != Predicate::Kind::compare) return predicate;

  // Dartagnan orders all integers as signed.
  const bool is_signed = (condition.comparison != Comparison::equal &&
                          condition.comparison != Comparison::not_equal) ||
                         std::ranges::any_of(condition.sides, [](const auto& side) {
                           return side.number && side.number->value < 0;
                         });
  const std::array<Predicate::Term*, 2> terms{&predicate.left, &predicate.right};
  std::optional<ScalarType> type;
  for (std::size_t i = 0; i < 2; ++i) {
    if (condition.sides[i].number) continue;
    Slot slot = slot_of(script, module, condition.sides[i]);
    if (is_signed && slot.type.kind == ScalarType::Kind::unsigned_integer)
      slot.type.kind = ScalarType::Kind::signed_integer;
    if (type && (type->bits != slot.type.bits || is_float(*type) != is_float(slot.type))) {
      source_.fail(condition.sides[i].at,
                   fmt::format("expected {}, as on the left", describe_scalar(*type)));
    }
    type = slot.type = type.value_or(slot.type);
    terms[i]->slot = claim.slots.size();
    claim.slots.push_back(std::move(slot));
  }
  if (!type) return constant_predicate(condition);
  for (std::size_t i = 0; i < 2; ++i) {
    const Comments::Operand& side = condition.sides[i];
    if (side.number)
      terms[i]->bits =
          scalar_bits({side.at, side.number}, {.kind = Type::Kind::scalar, .scalar = *type});
  }
  return predicate;
}

void CommentedShader::add_claims(Script& script, const SpirvModule& module) const {
  const auto claim_of = [&](const Comments::Assertion& assertion) {
    Claim claim{.where = source_.where(assertion.text),
                .text = std::string(assertion.text),
                .runs_before = 1,
                .quantifier = assertion.quantifier};
    claim.predicate = predicate_of(script, module, assertion.condition, claim);
    return claim;
  };
  for (const Comments::Assertion& each : comments_.outputs) script.claims.push_back(claim_of(each));
  if (comments_.filter) script.filter = claim_of(*comments_.filter);
}

}  // namespace litmus::script
