// The blocks, branches, phis and calls of one function.
#pragma once

#include <functional>
#include <unordered_map>
#include <vector>

#include "compiler/spirv/context.h"

namespace litmus::compiler::spirv {

class FunctionBody {
 public:
  using FindFunction = std::function<FunctionId(Id)>;

  // Goes on from the builder's position, which becomes the function's first block.
  FunctionBody(Context& context, FindFunction find_function)
      : context_(context), builder_(context.builder), find_function_(std::move(find_function)) {}

  // Each instruction from the first label to OpFunctionEnd.
  void translate(const Inst& in);

 private:
  struct Label {
    BlockId block{};
    bool defined = false;
    std::vector<Inst> phis;
  };
  // The SPIR-V block that an IR block is part of, and the ones that its edges lead to.
  struct Branch {
    BlockId block{};
    Id from{};
    std::vector<Id> to;
  };

  Label& label(Id id);
  bool translate_control(const Inst& in);
  void begin_block(Id id);
  void end_block(Exit exit, std::vector<Id> to = {});
  void translate_phi(const Inst& phi);
  void translate_switch(const Inst& in);
  void translate_call(const Inst& in);
  Operands arguments(Id from, const Label& to) const;
  void connect_edges();

  Context& context_;
  Builder& builder_;
  FindFunction find_function_;
  std::unordered_map<Id, Label> labels_;
  std::vector<Branch> branches_;
  std::optional<Id> current_;
};

}  // namespace litmus::compiler::spirv
