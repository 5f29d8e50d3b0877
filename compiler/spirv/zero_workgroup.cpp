// A workgroup variable's initialiser takes effect before any invocation starts. So the invocations
// share out its words, clear them, and meet at a barrier before the entry point's own code.
#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {
namespace {

void clear_in_turns(Builder& builder, VariableId variable) {
  const Shader& shader = builder.shader();
  const auto [x, y, z] = shader.workgroup_size;
  const Operand start = builder.emit(Op::mul, builder.input(Input::local_index), 4);
  const BlockId header = builder.new_block(1);
  const BlockId body = builder.new_block();
  const BlockId after = builder.new_block();
  builder.block().exit = Exit::jump({header, {start}});

  builder.move_to(header);
  const Operand offset = builder.parameters(header)[0];
  const Operand is_inside = builder.emit(Op::uless, offset, shader[variable].bytes);
  builder.block().exit = Exit::branch(is_inside, {body}, {after});

  builder.move_to(body);
  builder.keep({.op = Op::store,
                .operands = {variable, offset, 0},
                .sharing = Sharing::coherent,
                .scope = Scope::workgroup});
  const Operand next = builder.emit(Op::add, offset, 4 * x * y * z);
  builder.block().exit = Exit::jump({header, {next}});
  builder.move_to(after);
}

}  // namespace

void zero_workgroup_variables(Shader& shader, std::span<const VariableId> variables) {
  if (variables.empty()) return;
  Function function{.name = "zero_workgroup", .blocks = {Block{}}};
  Builder builder(shader, function);
  for (const VariableId variable : variables) clear_in_turns(builder, variable);
  builder.keep({.op = Op::barrier,
                .scope = Scope::workgroup,
                .execution = Scope::workgroup,
                .semantics = {.acquire = true, .release = true, .modes = Modes::shared}});

  std::vector<Instruction>& first = shader.entry().blocks.front().instructions;
  first.insert(first.begin(),
               {.op = Op::call, .callee = static_cast<FunctionId>(shader.functions.size())});
  shader.functions.push_back(std::move(function));
}

}  // namespace litmus::compiler::spirv
