#include "compiler/spirv/translate.h"

#include <fmt/core.h>

#include "compiler/errors.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/validate.h"
#include "compiler/limits.h"
#include "compiler/spirv/function_body.h"

namespace litmus::compiler {
namespace spirv {
namespace {

bool has_no_meaning(spv::Op opcode) {
  switch (opcode) {
    case spv::Op::OpNop:
    case spv::Op::OpSource:
    case spv::Op::OpSourceContinued:
    case spv::Op::OpSourceExtension:
    case spv::Op::OpName:
    case spv::Op::OpMemberName:
    case spv::Op::OpString:
    case spv::Op::OpLine:
    case spv::Op::OpNoLine:
    case spv::Op::OpModuleProcessed:
    case spv::Op::OpCapability:
    case spv::Op::OpExtension:
    case spv::Op::OpDecorationGroup:
    case spv::Op::OpDecorateId:
    case spv::Op::OpDecorateString:
    case spv::Op::OpMemberDecorateString: return true;
    default: return false;
  }
}

Stage translate_stage(Word model) {
  switch (static_cast<spv::ExecutionModel>(model)) {
    case spv::ExecutionModel::GLCompute: return Stage::compute;
    case spv::ExecutionModel::Fragment: return Stage::fragment;
    case spv::ExecutionModel::Kernel: return Stage::kernel;
    default: unsupported("stages other than compute, fragment and kernel");
  }
}

class ModuleTranslator {
 public:
  ModuleTranslator(std::span<const Word> module, const Options& options, Shader& shader)
      : instructions_(read_instructions(module)), options_(options), shader_(shader) {}

  void run() {
    try {
      translate_globals();
      for (std::size_t next = 0; next < called_.size(); ++next) translate_function(next);
    } catch (const InvalidSpirv& error) {
      throw InvalidSpirv(position_, error.problem());
    } catch (const UnsupportedSpirv& error) {
      throw UnsupportedSpirv(position_, error.problem());
    }
  }

 private:
  void translate_globals() {
    for (std::size_t at = 0; at < instructions_.size(); ++at) {
      const Inst& in = instructions_[at];
      position_ = in.position();
      if (in.opcode() == spv::Op::OpFunction) function_starts_[in.result()] = at;
      if (function_starts_.empty() && !has_no_meaning(in.opcode())) translate_global(in);
    }
    if (!entry_point_) invalid("expected an OpEntryPoint");
    position_ = entry_point_->position();
    find_workgroup_size();
    find_function(entry_point_->id(1));
  }

  void translate_global(const Inst& in) {
    switch (in.opcode()) {
      case spv::Op::OpExtInstImport: return import_instructions(in);
      case spv::Op::OpMemoryModel:
        if (static_cast<spv::AddressingModel>(in.word(0)) == spv::AddressingModel::Physical32) {
          unsupported("32-bit addressing");
        }
        context_.explicit_availability =
            static_cast<spv::MemoryModel>(in.word(1)) == spv::MemoryModel::Vulkan;
        return;
      case spv::Op::OpEntryPoint:
        if (entry_point_) return;
        entry_point_ = in;
        shader_.stage = translate_stage(in.word(0));
        return;
      case spv::Op::OpExecutionMode:
      case spv::Op::OpExecutionModeId: return modes_.push_back(in);
      default:
        if (!context_.decorations.record(in) && !translate_declaration(context_, in) &&
            !translate_extended(context_, in)) {
          unsupported(in.name());
        }
        note_workgroup_size_constant(in);
    }
  }

  void import_instructions(const Inst& in) {
    const std::string name = in.text(1);
    auto& sets = context_.instruction_sets;
    if (name == "GLSL.std.450") sets[in.id(0)] = InstructionSet::glsl;
    if (name == "OpenCL.std") sets[in.id(0)] = InstructionSet::opencl;
    if (name.starts_with("NonSemantic.") || name.find("DebugInfo") != std::string::npos) {
      sets[in.id(0)] = InstructionSet::non_semantic;
    }
  }

  void note_workgroup_size_constant(const Inst& in) {
    const bool is_composite = in.opcode() == spv::Op::OpConstantComposite ||
                              in.opcode() == spv::Op::OpSpecConstantComposite;
    if (is_composite && context_.decorations.find(in.result(), spv::Decoration::BuiltIn) ==
                            static_cast<Word>(spv::BuiltIn::WorkgroupSize)) {
      size_constant_ = in;
    }
  }

  // A constant decorated WorkgroupSize overrides the execution mode.
  void find_workgroup_size() {
    std::array<Word, 3>& size = shader_.workgroup_size;
    const auto from_ids = [&](const Inst& in) {
      size = {context_.constant(in.id(2)), context_.constant(in.id(3)),
              context_.constant(in.id(4))};
    };
    if (shader_.stage == Stage::kernel) size = options_.kernel_workgroup_size;
    for (const Inst& mode : modes_) {
      if (mode.id(0) != entry_point_->id(1)) continue;
      const auto kind = static_cast<spv::ExecutionMode>(mode.word(1));
      if (kind == spv::ExecutionMode::LocalSize) size = {mode.word(2), mode.word(3), mode.word(4)};
      if (kind == spv::ExecutionMode::LocalSizeId) from_ids(mode);
    }
    if (size_constant_) from_ids(*size_constant_);

    std::size_t invocations = 1;
    for (const Word along_axis : size) max_workgroup_size.check(invocations *= along_axis);
    if (invocations == 0) invalid("expected a workgroup of at least one invocation");
  }

  FunctionId find_function(Id id) {
    if (!function_starts_.contains(id))
      invalid(fmt::format("expected %{} to be a function", slot(id)));
    const auto [place, is_new] =
        function_ids_.try_emplace(id, static_cast<FunctionId>(called_.size()));
    if (is_new) called_.push_back(id);
    return place->second;
  }

  void translate_function(std::size_t number) {
    const bool is_entry = number == 0;
    Function function = is_entry ? std::move(context_.preamble) : Function{.blocks = {Block{}}};
    function.name = is_entry ? "main" : fmt::format("f{}", number);
    context_.builder = Builder(shader_, function);

    FunctionBody body(context_, [this](Id id) { return find_function(id); });
    Word parameters = 0;
    for (std::size_t at = function_starts_[called_[number]] + 1;; ++at) {
      if (at == instructions_.size()) invalid("expected OpFunctionEnd");
      const Inst& in = instructions_[at];
      position_ = in.position();
      if (in.opcode() == spv::Op::OpFunctionParameter) {
        context_.define(in, is_entry ? kernel_argument(in, parameters++) : parameter(in));
      } else if (!has_no_meaning(in.opcode())) {
        body.translate(in);
      }
      if (in.opcode() == spv::Op::OpFunctionEnd) break;
    }
    order_blocks(function);
    shader_.functions.push_back(std::move(function));
  }

  Operands parameter(const Inst& in) {
    Builder& builder = context_.builder;
    if (builder.position() != BlockId{0}) invalid("expected parameters before the first block");
    max_value_words.check(context_.result_type(in).words);
    Operands words(context_.result_type(in).words);
    for (Operand& word : words) word = builder.block().parameters.emplace_back(builder.new_value());
    return words;
  }

  // Arguments that are passed by value are the push constants, one after the other.
  Operands kernel_argument(const Inst& in, Word number) {
    const Type& type = context_.result_type(in);
    if (type.kind == Type::Kind::scalar || type.kind == Type::Kind::vector) {
      if (!by_value_)
        by_value_ = context_.add_variable({.storage = Storage::push_constants}, "arguments");
      Word& bytes = shader_.variables[slot(*by_value_)].bytes;
      Operands words(type.words);
      for (Operand& word : words) {
        word = context_.builder.append({Op::load, {*by_value_, bytes}}, 1)[0];
        bytes += 4;
      }
      return words;
    }
    if (type.kind != Type::Kind::pointer || (type.storage != spv::StorageClass::CrossWorkgroup &&
                                             type.storage != spv::StorageClass::UniformConstant)) {
      unsupported("kernel arguments other than numbers and pointers to global memory");
    }
    return {context_.add_variable({.binding = number}, "argument"), 0};
  }

  std::vector<Inst> instructions_;
  const Options& options_;
  Shader& shader_;
  Context context_{shader_};
  std::size_t position_ = 0;

  std::optional<Inst> entry_point_;
  std::optional<Inst> size_constant_;
  std::optional<VariableId> by_value_;
  std::vector<Inst> modes_;
  std::unordered_map<Id, std::size_t> function_starts_;
  std::unordered_map<Id, FunctionId> function_ids_;
  std::vector<Id> called_;
};

}  // namespace
}  // namespace spirv

Shader translate_spirv(std::span<const Word> module, const Options& options) {
  Shader shader{.sample_shading = options.sample_shading};
  spirv::ModuleTranslator(module, options, shader).run();
  try {
    validate(shader);
  } catch (const InvalidIr& error) {
    throw InvalidSpirv(error.what());
  }
  return shader;
}

}  // namespace litmus::compiler
