#include <utility>

#include "generators/shader/ast/operators.h"
#include "generators/shader/ast/print.h"
#include "generators/shader/ast/spirv_environment.h"
#include "generators/shader/ast/spirv_values.h"

namespace litmus::generators::ast {
namespace {

class SpirvFunction {
 public:
  SpirvFunction(const Shader& shader, SpirvModule& module, SpirvEnvironment& environment)
      : shader_(shader),
        module_(module),
        environment_(environment),
        code_(module),
        word_(module.word_type()),
        locals_(shader.locals.size()) {}

  SpirvId define(const Block& body, std::span<const LocalId> parameters) {
    module_.type(spv::OpTypeVoid);  // declared before the parameters' types
    SpirvWords types = environment_.argument_types();
    const auto passed = environment_.passed_variable();
    const bool is_callee = &body != &shader_.main;
    if (passed && is_callee) types.push_back(passed->type);
    const std::size_t arguments = types.size();
    if (!parameters.empty()) types.insert(types.end(), parameters.size(), local_pointer());
    const auto [function, ids] = code_.begin_function(types);
    arguments_.assign(ids.begin(), ids.begin() + arguments);
    if (passed && !is_callee) arguments_.push_back(passed->variable);
    for (std::size_t i = arguments; const LocalId local : parameters)
      locals_[index(local)] = ids[i++];
    for (const LocalId local : locals_in(body)) {
      if (locals_[index(local)]) continue;
      locals_[index(local)] =
          code_.value(spv::OpVariable, local_pointer(), {spv::StorageClassFunction});
    }
    print(body);
    code_.end_function();
    return function;
  }

 private:
  struct LoopLabels {
    SpirvId again = 0;
    SpirvId exit = 0;
  };

  SpirvId local_pointer() { return module_.pointer_type(spv::StorageClassFunction, word_); }

  void label(SpirvId id) {
    code_.emit(spv::OpLabel, {id});
    in_block_ = true;
  }

  void branch(SpirvId target) {
    if (in_block_) code_.emit(spv::OpBranch, {target});
    in_block_ = false;
  }

  SpirvId evaluate(const Expression& expression) {
    const auto operand = [&](std::size_t i) { return evaluate(expression.operands[i]); };
    switch (expression.operation) {
      case Operation::constant: return module_.constant(expression.value);
      case Operation::local: return code_.value(spv::OpLoad, word_, {locals_[expression.value]});
      case Operation::builtin:
        return environment_.read_builtin(code_, static_cast<Builtin>(expression.value));
      case Operation::select:
        return code_.value(spv::OpSelect, word_, {operand(0), operand(1), operand(2)});
      default:
        return code_.value(
            binary_operator(expression.operation).spirv,
            expression.operation >= Operation::equal ? module_.type(spv::OpTypeBool) : word_,
            {operand(0), operand(1)});
    }
  }

  SpirvPlace evaluate(const Place& place) {
    const View& view = shader_.views[index(place.view)];
    const bool has_part = view.vectors || view.space == Space::image;
    return {place.view, evaluate(place.element), has_part ? evaluate(place.part) : 0, arguments_};
  }

  void set(LocalId local, SpirvId value) {
    code_.emit(spv::OpStore, {locals_[index(local)], value});
  }

  SpirvId operand(const Access& access, const Expression& first, const Expression& later) {
    const SpirvId word = evaluate(first);
    if (access.type == ValueType::u32) return word;
    return pack_words(module_, code_, access.type, environment_.value_type(access.place.view), word,
                      properties_of(access.type).words > 1 ? evaluate(later) : 0);
  }

  void set_result(const Access& access, SpirvId value) {
    last_read_ = value;
    const SpirvWords words = unpack_words(module_, code_, access.type, value);
    set(access.result, words.front());
    for (std::size_t i = 1; const LocalId later : access.later_results) set(later, words[i++]);
  }

  void print(const Block& block) {
    for (const Statement& statement : block) {
      if (in_block_) statement.visit([this](const auto& each) { print(each); });
    }
  }

  void print(const Assign& assign) { set(assign.local, evaluate(assign.value)); }

  void print(const Access& access) {
    const SpirvPlace place = evaluate(access.place);
    if (access.sharing == Sharing::atomic) {
      print_atomic(access, environment_.atomic_pointer(code_, place));
    } else if (access.opcode == Opcode::load) {
      set_result(access, environment_.load(code_, place, access));
    } else {
      environment_.store(
          code_, place, access,
          access.copies ? last_read_ : operand(access, access.value, access.later_value));
    }
  }

  void print_atomic(const Access& access, SpirvId pointer) {
    SpirvWords operands{pointer, environment_.scope(access.scope),
                        environment_.semantics(access.semantics)};
    const spv::Op op = atomic_operator(access).spirv;
    require_atomic(module_, access.type, op);
    if (op != spv::OpAtomicLoad)
      operands.push_back(operand(access, access.value, access.later_value));
    if (op == spv::OpAtomicStore) return code_.emit(op, {}, operands);
    if (op == spv::OpAtomicCompareExchange) {
      operands.insert(operands.end() - 1, environment_.semantics(access.on_failure));
      operands.push_back(operand(access, access.expected, access.later_expected));
    }
    set_result(access, code_.value(op, environment_.value_type(access.place.view), {}, operands));
  }

  void print(const Barrier& barrier) {
    const SpirvId scope = environment_.scope(barrier.scope);
    const SpirvId semantics = environment_.semantics(barrier.semantics);
    if (barrier.is_control) {
      code_.emit(spv::OpControlBarrier,
                 {environment_.scope(barrier.execution_scope), scope, semantics});
    } else {
      code_.emit(spv::OpMemoryBarrier, {scope, semantics});
    }
  }

  void print(const If& choice) {
    const SpirvId condition = evaluate(choice.condition);
    const SpirvId then = module_.new_id();
    const SpirvId merge = module_.new_id();
    const SpirvId otherwise = choice.otherwise.empty() ? merge : module_.new_id();
    if (environment_.wants_merge_instructions()) {
      code_.emit(spv::OpSelectionMerge, {merge, spv::SelectionControlMaskNone});
    }
    code_.emit(spv::OpBranchConditional, {condition, then, otherwise});
    label(then);
    print(choice.then);
    branch(merge);
    if (otherwise != merge) {
      label(otherwise);
      print(choice.otherwise);
      branch(merge);
    }
    label(merge);
  }

  void print(const Loop& loop) {
    const SpirvId header = module_.new_id();
    const SpirvId body = module_.new_id();
    const LoopLabels outer = std::exchange(loop_, {module_.new_id(), module_.new_id()});
    branch(header);
    label(header);
    if (environment_.wants_merge_instructions()) {
      code_.emit(spv::OpLoopMerge, {loop_.exit, loop_.again, spv::LoopControlMaskNone});
    }
    branch(body);
    label(body);
    print(loop.body);
    branch(loop_.again);
    label(loop_.again);
    branch(header);
    label(loop_.exit);
    loop_ = outer;
  }

  void print(const Call& call) {
    const std::vector<LocalId> parameters = locals_in(call.body);
    const SpirvId callee =
        SpirvFunction(shader_, module_, environment_).define(call.body, parameters);
    SpirvWords arguments = arguments_;
    for (const LocalId local : parameters) arguments.push_back(locals_[index(local)]);
    code_.value(spv::OpFunctionCall, module_.type(spv::OpTypeVoid), {callee}, arguments);
  }

  void print(Jump jump) { branch(jump == Jump::leave_loop ? loop_.exit : loop_.again); }
  void print(Demote /*demote*/) { code_.emit(spv::OpDemoteToHelperInvocation, {}); }
  void print(const Comment& /*comment*/) {}

  const Shader& shader_;
  SpirvModule& module_;
  SpirvEnvironment& environment_;
  SpirvCode code_;
  SpirvId word_;
  SpirvWords locals_;
  SpirvWords arguments_;
  SpirvId last_read_ = 0;
  LoopLabels loop_;
  bool in_block_ = true;
};

}  // namespace

spv::Scope spirv_scope(Scope scope) {
  constexpr spv::Scope scopes[] = {spv::ScopeSubgroup, spv::ScopeWorkgroup, spv::ScopeQueueFamily,
                                   spv::ScopeDevice};
  return scopes[index(scope)];
}

std::uint32_t spirv_semantics(const Semantics& semantics, spv::MemorySemanticsMask for_buffers) {
  constexpr spv::MemorySemanticsMask orders[] = {
      spv::MemorySemanticsMaskNone, spv::MemorySemanticsAcquireMask,
      spv::MemorySemanticsReleaseMask, spv::MemorySemanticsAcquireReleaseMask,
      spv::MemorySemanticsSequentiallyConsistentMask};
  std::uint32_t mask = orders[index(semantics.order)];
  if (semantics.classes.contains(StorageClass::buffer)) mask |= for_buffers;
  if (semantics.classes.contains(StorageClass::workgroup))
    mask |= spv::MemorySemanticsWorkgroupMemoryMask;
  if (semantics.classes.contains(StorageClass::image)) mask |= spv::MemorySemanticsImageMemoryMask;
  return mask;
}

std::vector<std::uint32_t> print_spirv(const Shader& shader) {
  SpirvModule module;
  const auto environment = shader.memory_model == MemoryModel::opencl
                               ? kernel_environment(shader, module)
                               : vulkan_environment(shader, module);
  return environment->finish(SpirvFunction(shader, module, *environment).define(shader.main, {}));
}

}  // namespace litmus::generators::ast
