#include "compiler/spirv/translate.h"

#include <fmt/core.h>

#include <algorithm>

#include "compiler/errors.h"
#include "compiler/ir/control_flow.h"
#include "compiler/ir/effects.h"
#include "compiler/ir/validate.h"
#include "compiler/limits.h"
#include "compiler/spirv/function_body.h"

namespace litmus::compiler {
namespace spirv {
namespace {

bool has_no_meaning(spv::Op opcode) {
  switch (opcode) {
    case spv::Op::OpNop:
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
    case spv::Op::OpDecorationGroup: return true;
    default: return false;
  }
}

ShaderStage translate_stage(Word model) {
  switch (static_cast<spv::ExecutionModel>(model)) {
    case spv::ExecutionModel::Kernel:
    case spv::ExecutionModel::GLCompute: return ShaderStage::compute;
    case spv::ExecutionModel::Fragment: return ShaderStage::fragment;
    default: unsupported("stages other than compute, fragment and kernel");
  }
}

// The others order fragments, change who takes part in a barrier, or are not known here.
bool leaves_ordering_alone(const Inst& mode) {
  using enum spv::ExecutionMode;
  constexpr auto maximally_reconverges = static_cast<spv::ExecutionMode>(6023);
  constexpr std::array harmless{LocalSize,
                                LocalSizeId,
                                LocalSizeHint,
                                LocalSizeHintId,
                                VecTypeHint,
                                ContractionOff,
                                OriginUpperLeft,
                                OriginLowerLeft,
                                PixelCenterInteger,
                                EarlyFragmentTests,
                                DepthReplacing,
                                DepthGreater,
                                DepthLess,
                                DepthUnchanged,
                                DenormPreserve,
                                DenormFlushToZero,
                                SignedZeroInfNanPreserve,
                                RoundingModeRTE,
                                RoundingModeRTZ,
                                SubgroupUniformControlFlowKHR,
                                maximally_reconverges};
  const auto kind = static_cast<spv::ExecutionMode>(mode.word(1));
  return std::ranges::count(harmless, kind) != 0 ||
         (kind == SubgroupSize && mode.word(2) == subgroup_size);
}

class ModuleTranslator {
 public:
  ModuleTranslator(std::span<const Word> module, const Options& options, Shader& shader)
      : instructions_(read_instructions(module)), options_(options), shader_(shader) {}

  void run() {
    try {
      translate_globals();
      for (std::size_t next = 0; next < called_.size(); ++next) translate_function(next);
      for (std::size_t each = 0; each < called_.size(); ++each) check_purity(each);
      zero_workgroup_variables(shader_, context_.zeroed);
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
    find_memory_model();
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
        memory_model_ = in;
        return;
      case spv::Op::OpSource: {
        constexpr Word opencl_c_3_1 = 301000;
        is_opencl_3_1_ =
            static_cast<spv::SourceLanguage>(in.word(0)) == spv::SourceLanguage::OpenCL_C &&
            in.word(1) >= opencl_c_3_1;
        return;
      }
      case spv::Op::OpEntryPoint:
        if (entry_point_ || (!options_.entry_point.empty() && in.text(2) != options_.entry_point))
          return;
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
    context_.imports.emplace(in.id(0), in);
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

  void find_memory_model() {
    if (!memory_model_) invalid("expected an OpMemoryModel");
    const auto declared = static_cast<spv::MemoryModel>(memory_model_->word(1));
    const bool is_kernel = entry_point_->word(0) == static_cast<Word>(spv::ExecutionModel::Kernel);
    if (is_kernel && declared == spv::MemoryModel::OpenCL) {
      shader_.memory_model = is_opencl_3_1_ ? MemoryModel::opencl_3_1 : MemoryModel::opencl;
    } else if (!is_kernel && declared == spv::MemoryModel::GLSL450) {
      shader_.memory_model = MemoryModel::glsl450;
    } else if (is_kernel || declared != spv::MemoryModel::Vulkan) {
      position_ = memory_model_->position();
      unsupported(memory_model_->disassembly() + " in this stage");
    }
  }

  // A constant decorated WorkgroupSize overrides the execution mode.
  void find_workgroup_size() {
    std::array<Word, 3>& size = shader_.workgroup_size;
    const auto from_ids = [&](const Inst& in) {
      size = {context_.constant(in.id(2)), context_.constant(in.id(3)),
              context_.constant(in.id(4))};
    };
    if (shader_.is_kernel()) size = options_.kernel_workgroup_size;
    for (const Inst& mode : modes_) {
      if (mode.id(0) != entry_point_->id(1)) continue;
      if (!leaves_ordering_alone(mode)) unsupported(mode.disassembly());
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
        context_.define(in, is_entry ? kernel_argument(in, parameters++) : parameter(in),
                        context_.decorations.qualifiers(in.result()));
      } else if (!has_no_meaning(in.opcode())) {
        body.translate(in);
      }
      if (in.opcode() == spv::Op::OpFunctionEnd) break;
    }
    order_blocks(function);
    shader_.functions.push_back(std::move(function));
  }

  // A compiler may drop, merge and move the calls of a function that is Pure or Const.
  void check_purity(std::size_t number) {
    const Inst& header = instructions_[function_starts_[called_[number]]];
    position_ = header.position();
    const bool is_const = has_bit(header.word(2), spv::FunctionControlMask::Const);
    if (!is_const && !has_bit(header.word(2), spv::FunctionControlMask::Pure)) return;
    std::vector<FunctionId> reached{static_cast<FunctionId>(number)};
    for (std::size_t next = 0; next < reached.size(); ++next) {
      for_each_instruction(shader_.functions[slot(reached[next])], [&](const Instruction& in) {
        const bool is_shared = is_access(in) && modes_of(shader_, in) != Modes::none;
        if (in.op == Op::barrier || in.is_atomic() ||
            (is_shared && (is_const || writes_memory(in)))) {
          unsupported("Pure or Const on a function that synchronises or reaches shared memory");
        }
        if (in.op == Op::call && std::ranges::count(reached, in.callee) == 0)
          reached.push_back(in.callee);
      });
    }
  }

  Operands parameter(const Inst& in) {
    Builder& builder = context_.builder;
    if (builder.position() != BlockId{0}) invalid("expected parameters before the first block");
    if (context_.result_type(in).kind == Type::Kind::physical_pointer &&
        context_.decorations.find(in.result(), spv::Decoration::Restrict)) {
      unsupported("Restrict on a physical buffer pointer");
    }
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
    // In OpenCL arguments may alias unless they say otherwise.
    const bool is_restricted =
        context_.decorations.find(in.result(), spv::Decoration::Restrict) ||
        context_.decorations.has(in.result(), spv::FunctionParameterAttribute::NoAlias);
    return {context_.add_variable({.binding = number, .aliased = !is_restricted}, "argument"), 0};
  }

  std::vector<Inst> instructions_;
  const Options& options_;
  Shader& shader_;
  Context context_{shader_};
  std::size_t position_ = 0;

  std::optional<Inst> entry_point_;
  std::optional<Inst> memory_model_;
  bool is_opencl_3_1_ = false;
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
