#include "harness/script/module/spirv_module.h"

#include <fmt/core.h>
#include <spirv-tools/libspirv.h>

#include <algorithm>
#include <memory>
#include <ranges>
#include <unordered_set>

#include "harness/script/module/constants.h"
#include "litmus/limits.h"

namespace litmus::script {
namespace {

using compiler::spirv::invalid;

constexpr std::uint64_t most_constant_scalars = 1 << 22;

bool declares_type(const Inst& in) { return in.name().starts_with("OpType"); }

std::optional<Binding::Kind> descriptor_of(const GlobalVariable& variable,
                                           const Annotations& annotations) {
  const Type& type = variable.resource();
  if (variable.storage == spv::StorageClass::StorageBuffer) return Binding::Kind::storage;
  if (variable.storage == spv::StorageClass::Uniform) {
    return annotations.has(type.id, spv::Decoration::BufferBlock) ? Binding::Kind::storage
                                                                  : Binding::Kind::uniform;
  }
  if (type.kind != Type::Kind::image) return std::nullopt;
  if (type.image.dimensions == spv::Dim::Buffer) {
    return type.image.is_storage ? Binding::Kind::storage_texel : Binding::Kind::uniform_texel;
  }
  return type.image.is_storage ? std::optional(Binding::Kind::image) : std::nullopt;
}

}  // namespace

SpirvModule::SpirvModule(std::vector<std::uint32_t> words)
    : words_(std::move(words)), instructions_(compiler::spirv::read_instructions(words_)) {
  index_ids();
  for (const Inst& in : instructions_) {
    if (in.opcode() == spv::Op::OpFunction) break;
    if (!annotations_.record(in)) declare(in);
  }
  for (EntryPoint& entry : entry_points_) size_workgroup(entry);
}

// Only the grammar tells an id from a literal.
void SpirvModule::index_ids() {
  const auto record = [](void* self, const spv_parsed_instruction_t* parsed) {
    SpirvModule& module = *static_cast<SpirvModule*>(self);
    if (parsed->result_id != 0) module.definitions_[Id{parsed->result_id}] = module.uses_.size();
    module.has_value_.push_back(parsed->type_id != 0);
    std::vector<Id>& uses = module.uses_.emplace_back();
    for (const spv_parsed_operand_t& operand : std::span(parsed->operands, parsed->num_operands)) {
      if (operand.type == SPV_OPERAND_TYPE_ID) uses.push_back(Id{parsed->words[operand.offset]});
    }
    return SPV_SUCCESS;
  };
  const std::unique_ptr<spv_context_t, decltype(&spvContextDestroy)> context(
      spvContextCreate(SPV_ENV_UNIVERSAL_1_6), spvContextDestroy);
  if (spvBinaryParse(context.get(), this, words_.data(), words_.size(), nullptr, record, nullptr) !=
      SPV_SUCCESS) {
    invalid("expected a module that SPIRV-Tools can parse");
  }
}

void SpirvModule::declare(const Inst& in) {
  switch (in.opcode()) {
    case spv::Op::OpCapability:
      return capabilities_.push_back(static_cast<spv::Capability>(in.word(0)));
    case spv::Op::OpMemoryModel: memory_model_ = static_cast<spv::MemoryModel>(in.word(1)); return;
    case spv::Op::OpEntryPoint:
      return entry_points_.push_back({in.text(2),
                                      static_cast<spv::ExecutionModel>(in.word(0)),
                                      in.id(1),
                                      {},
                                      {},
                                      {ids_used_by(in).begin() + 1, ids_used_by(in).end()}});
    case spv::Op::OpExecutionMode:
    case spv::Op::OpExecutionModeId:
      for (EntryPoint& entry : entry_points_) {
        if (entry.function == in.id(0)) entry.modes.push_back(in);
      }
      return;
    case spv::Op::OpVariable: return declare_variable(in);
    case spv::Op::OpTypeArray: {
      const Constant* length = constant(in.id(2));
      if (length == nullptr || length->scalars.size() != 1 || !length->scalars[0].is_exact() ||
          length->scalars[0].bits == 0) {
        invalid("expected an array's length to be at least 1");
      }
      return types_.declare(in, length->scalars[0].bits, annotations_);
    }
    default: break;
  }
  if (declares_type(in)) return types_.declare(in, 0, annotations_);
  if (!declares_constant(in.opcode())) return;
  constant_scalars_ += type(in.result_type()).scalars;
  if (constant_scalars_ > most_constant_scalars) {
    throw LimitExceeded(
        fmt::format("the constants hold more than {} scalars", most_constant_scalars));
  }
  if (auto value = evaluate_constant(*this, in)) constants_[in.result()] = std::move(*value);
  if (annotations_.find(in.result(), spv::Decoration::BuiltIn) ==
      static_cast<std::uint32_t>(spv::BuiltIn::WorkgroupSize)) {
    workgroup_size_ = in.result();
  }
}

void SpirvModule::declare_variable(const Inst& in) {
  const Id id = in.result();
  GlobalVariable variable{.id = id,
                          .type = type(in.result_type()).element,
                          .storage = static_cast<spv::StorageClass>(in.word(2)),
                          .name = annotations_.name(id),
                          .set = annotations_.find(id, spv::Decoration::DescriptorSet).value_or(0),
                          .binding = annotations_.find(id, spv::Decoration::Binding)};
  if (variable.type == nullptr) invalid("expected a variable to be a pointer");
  if (variable.binding) variable.descriptor = descriptor_of(variable, annotations_);
  if (const auto built_in = annotations_.find(id, spv::Decoration::BuiltIn)) {
    variable.built_in = static_cast<spv::BuiltIn>(*built_in);
  }
  if (in.size() > 3) variable.initialiser = in.id(3);
  variables_.push_back(std::move(variable));
}

void SpirvModule::size_workgroup(EntryPoint& entry) const {
  std::vector<std::uint32_t> size;
  const auto add = [&](Id id) {
    if (const Constant* known = constant(id)) {
      for (const operational::Scalar& each : known->scalars) size.push_back(each.bits);
    }
  };
  if (workgroup_size_) add(*workgroup_size_);
  for (const Inst& mode : entry.modes) {
    if (!size.empty()) break;
    const auto which = static_cast<spv::ExecutionMode>(mode.word(1));
    for (const std::uint32_t operand : mode.from(2)) {
      if (which == spv::ExecutionMode::LocalSize) size.push_back(operand);
      if (which == spv::ExecutionMode::LocalSizeId) add(Id{operand});
    }
  }
  if (size.size() == 3) entry.workgroup_size = {size[0], size[1], size[2]};
}

const Inst& SpirvModule::definition(Id id) const {
  const auto found = definitions_.find(id);
  if (found == definitions_.end()) invalid("expected an id that is defined");
  return instructions_[found->second];
}

const Constant* SpirvModule::constant(Id id) const {
  const auto found = constants_.find(id);
  return found == constants_.end() ? nullptr : &found->second;
}

const EntryPoint* SpirvModule::compute_entry_point(std::string_view name) const {
  const auto found = std::ranges::find_if(entry_points_, [&](const EntryPoint& entry) {
    return entry.model == spv::ExecutionModel::GLCompute && (name.empty() || entry.name == name);
  });
  return found == entry_points_.end() ? nullptr : &*found;
}

std::span<const Inst> SpirvModule::function(Id id) const {
  const auto first = instructions_.begin() + index_of(definition(id));
  const auto last =
      std::ranges::find(first, instructions_.end(), spv::Op::OpFunctionEnd, &Inst::opcode);
  if (first->opcode() != spv::Op::OpFunction || last == instructions_.end()) {
    invalid("expected a function");
  }
  return {first, last + 1};
}

std::vector<const GlobalVariable*> SpirvModule::variables_used_by(const EntryPoint& entry) const {
  std::unordered_set<Id> mentioned{entry.function};
  for (std::vector<Id> functions{entry.function}; !functions.empty();) {
    const std::span<const Inst> body = function(functions.back());
    functions.pop_back();
    for (const Inst& in : body) {
      const bool is_call = in.opcode() == spv::Op::OpFunctionCall;
      if (is_call && !mentioned.contains(in.id(2))) functions.push_back(in.id(2));
      mentioned.insert(ids_used_by(in).begin(), ids_used_by(in).end());
    }
  }
  // An initialiser may be an earlier variable.
  std::vector<const GlobalVariable*> used;
  for (const GlobalVariable& variable : std::views::reverse(variables_)) {
    const bool is_listed = variable.storage == spv::StorageClass::Workgroup &&
                           variable.initialiser &&
                           std::ranges::count(entry.interface, variable.id) != 0;
    if (!mentioned.contains(variable.id) && !is_listed) continue;
    if (variable.initialiser) mentioned.insert(*variable.initialiser);
    used.push_back(&variable);
  }
  std::ranges::reverse(used);
  return used;
}

}  // namespace litmus::script
