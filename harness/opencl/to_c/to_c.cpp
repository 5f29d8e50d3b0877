#include "harness/opencl/to_c/to_c.h"

#include <fmt/format.h>

#include "harness/opencl/to_c/operations.h"
#include "harness/vulkan/module.h"

namespace litmus::opencl {
namespace {

using spv::Op;

class Translation {
 public:
  explicit Translation(const std::vector<SpirvInstruction>& module)
      : module_(module), names_(module) {
    for (const SpirvInstruction& each : module) {
      if (each.op != Op::OpPhi) continue;
      for (std::size_t i = 0; i < each.operands.size(); i += 2) {
        on_leaving_[each[i + 1]].push_back(
            fmt::format("p{} = {};", each.id, names_.value(each[i])));
      }
    }
  }

  std::string source(const std::string& kernel_name) {
    SpirvId entry = 0;
    for (const SpirvInstruction& each : module_) {
      if (each.op == Op::OpEntryPoint && entry == 0) entry = each[1];
      if (each.op == Op::OpFunction) function_ = &each;
      if (function_ != nullptr) translate(each);
    }
    return names_.typedefs + prototypes_ + functions_ + kernel(kernel_name, entry);
  }

 private:
  void add(const std::string& statement) { body_ += "  " + statement + '\n'; }

  void declare(const SpirvInstruction& value, char prefix) {
    variables_ += fmt::format("  {} {}{};\n", names_.type(value.type), prefix, value.id);
  }

  // Every function takes the addresses of the local variables after its own arguments.
  std::string call(SpirvId function, std::vector<std::string> arguments, const char* prefix) const {
    for (const SpirvInstruction* each : names_.local_variables) {
      arguments.push_back(fmt::format("{}{}", prefix, each->id));
    }
    return fmt::format("f{}({});", function, fmt::join(arguments, ", "));
  }

  std::string kernel(const std::string& name, SpirvId entry) const {
    std::vector<std::string> parameters;
    std::vector<std::string> arguments;
    const SpirvInstruction& signature = names_.definition(names_.definition(entry)[1]);
    for (std::size_t i = 1; i < signature.operands.size(); ++i) {
      arguments.push_back(fmt::format("a{}", i));
      parameters.push_back(fmt::format("{} a{}", names_.type(signature[i]), i));
    }
    std::string text = fmt::format("\nkernel void {}({}) {{\n", name, fmt::join(parameters, ", "));
    for (const SpirvInstruction* each : names_.local_variables) {
      text += fmt::format("  local {}\n", names_.variable(*each));
    }
    return fmt::format("{}  {}\n}}\n", text, call(entry, arguments, "&m"));
  }

  void end_function() {
    if (body_.empty()) throw Untranslatable("an imported function");
    for (const SpirvInstruction* each : names_.local_variables) {
      parameters_.push_back(fmt::format("{} v{}", names_.type(each->type), each->id));
    }
    for (const SpirvInstruction* each : names_.builtins) {
      variables_ += fmt::format("  {}\n", names_.variable(*each));
    }
    const std::string head = fmt::format("{} f{}({})", names_.type(function_->type), function_->id,
                                         fmt::join(parameters_, ", "));
    prototypes_ += head + ";\n";
    functions_ += fmt::format("\n{} {{\n{}{}}}\n", head, variables_, body_);
    parameters_.clear();
    variables_.clear();
    body_.clear();
  }

  // A block sets the shadow of each phi that it may lead to, so that phis change all at once.
  void branch(const SpirvInstruction& in) {
    for (const std::string& assignment : on_leaving_[block_]) add(assignment);
    if (in.op == Op::OpBranchConditional) {
      add(fmt::format("if ({}) goto l{};", names_.value(in[0]), in[1]));
      return add(fmt::format("goto l{};", in[2]));
    }
    for (std::size_t i = 2; i < in.operands.size(); i += 2) {
      add(fmt::format("if ({} == {}ul) goto l{};", names_.value(in[0]), in[i], in[i + 1]));
    }
    add(fmt::format("goto l{};", in[in.op == Op::OpSwitch ? 1 : 0]));
  }

  void translate_call(const SpirvInstruction& in) {
    std::vector<std::string> arguments;
    for (std::size_t i = 1; i < in.operands.size(); ++i) arguments.push_back(names_.value(in[i]));
    const bool has_result = names_.definition(in.type).op != Op::OpTypeVoid;
    if (has_result) declare(in, 'v');
    add((has_result ? fmt::format("v{} = ", in.id) : "") + call(in[0], arguments, "v"));
  }

  void translate(const SpirvInstruction& in) {
    switch (in.op) {
      case Op::OpFunction:
      case Op::OpLine:
      case Op::OpNoLine:
      case Op::OpNop:
      case Op::OpUndef:
      case Op::OpLifetimeStart:
      case Op::OpLifetimeStop:
      case Op::OpSelectionMerge:
      case Op::OpLoopMerge:
      case Op::OpUnreachable: return;
      case Op::OpFunctionParameter:
        return parameters_.push_back(fmt::format("{} v{}", names_.type(in.type), in.id));
      case Op::OpFunctionEnd: return end_function();
      case Op::OpVariable: variables_ += fmt::format("  {}\n", names_.variable(in)); return;
      case Op::OpLabel:
        block_ = in.id;
        body_ += fmt::format("l{}:;\n", in.id);
        return;
      case Op::OpPhi:
        declare(in, 'v');
        declare(in, 'p');
        return add(fmt::format("v{0} = p{0};", in.id));
      case Op::OpBranch:
      case Op::OpBranchConditional:
      case Op::OpSwitch: return branch(in);
      case Op::OpReturn: return add("return;");
      case Op::OpReturnValue: return add(fmt::format("return {};", names_.value(in[0])));
      case Op::OpFunctionCall: return translate_call(in);
      default:
        for (const std::string& statement : operation_in_c(in, names_)) add(statement);
        if (in.id != 0) declare(in, 'v');
    }
  }

  const std::vector<SpirvInstruction>& module_;
  Declarations names_;
  std::map<SpirvId, std::vector<std::string>> on_leaving_;  // by block
  std::string prototypes_;
  std::string functions_;

  const SpirvInstruction* function_ = nullptr;
  SpirvId block_ = 0;
  std::vector<std::string> parameters_;
  std::string variables_;
  std::string body_;
};

}  // namespace

Result<std::string> to_opencl_c(std::span<const std::uint32_t> spirv) {
  try {
    return Translation(instructions_of(spirv)).source(vulkan::read_head(spirv).entry_point);
  } catch (const Untranslatable& what) {
    return unsupported(
        Finding::Stage::execute,
        fmt::format("the tool's output has {}, which litmus cannot write as OpenCL C "
                    "for a device that takes no SPIR-V",
                    what.what()));
  }
}

}  // namespace litmus::opencl
