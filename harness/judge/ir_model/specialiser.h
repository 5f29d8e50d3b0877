// Turns a shader into the model's program for one invocation. What follows from the invocation's
// ids is computed here, calls are inlined and locals become registers, so that what is left is the
// accesses, the barriers, and the arithmetic and branches that depend on what is read.
#pragma once

#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <utility>
#include <vector>

#include "compiler/ir/ir.h"
#include "harness/judge/ir_model/address_space.h"
#include "litmus/model/program.h"

namespace litmus::ir_model {

struct Invocation {
  Placement placement;
  std::array<Word, compiler::slot(compiler::Input::began_as_helper) + 1> inputs{};

  Word& operator[](compiler::Input input) { return inputs[compiler::slot(input)]; }
  Word operator[](compiler::Input input) const { return inputs[compiler::slot(input)]; }
};

class Specialiser {
 public:
  Specialiser(const compiler::Shader& shader, AddressSpace& space,
              std::vector<const compiler::Instruction*>& origins);

  // The result lasts until the next call.
  const model::Agent& run(const Invocation& invocation);

 private:
  // An SSA value, a word of a local variable, or whether the invocation is a helper.
  using Slot = std::uint32_t;

  struct Knowledge {
    enum class Kind : std::uint8_t { unset, constant, in_register } kind = Kind::unset;
    Word word = 0;

    bool operator==(const Knowledge&) const = default;
  };

  struct Position {
    const compiler::Function* function = nullptr;
    const compiler::Block* block = nullptr;
    std::size_t instruction = 0;

    auto operator<=>(const Position&) const = default;
  };
  using CallStack = std::vector<Position>;

  struct Path {
    CallStack stack;
    std::vector<Knowledge> slots;
  };

  // The side of a branch that is still to be followed.
  struct Fork {
    Path path;
    const compiler::Edge* edge = nullptr;
    model::StepId branch = 0;
  };

  // A block's code, which every later path into the block must be able to share.
  struct Entry {
    model::StepId label = 0;
    std::size_t forks_seen = 0;
    std::vector<Knowledge> slots;
  };

  enum class Progress : std::uint8_t { goes_on, path_ended, start_again };

  // Control flow.
  bool try_run();
  Progress follow();
  Progress leave_block(const compiler::Exit& exit);
  Progress take(const compiler::Edge& edge);
  Progress enter_shared_block();
  bool is_loop_header(const Position& position) const;
  void call(const compiler::Instruction& instruction);

  // Slots.
  RegisterId register_of(Slot slot);
  RegisterId new_register();
  Operand read(Slot slot);
  Operand read(const compiler::Operand& operand);
  void write(Slot slot, const Operand& value);
  void write_all(const std::vector<compiler::ValueId>& targets, const compiler::Operands& sources);
  RegisterId claim(Slot slot);
  void move_to_register(Slot slot);
  Word constant(const compiler::Operand& operand);

  // Instructions.
  void execute(const compiler::Instruction& instruction);
  void compute(const compiler::Instruction& instruction);
  void access(const compiler::Instruction& instruction, Word extra_bytes, std::size_t which);
  void access_local(const compiler::Instruction& instruction, Word base, Word offset,
                    std::size_t which);
  void access_memory(const compiler::Instruction& instruction, const Place& place,
                     std::size_t which);
  void barrier(const compiler::Instruction& instruction);
  std::uint32_t origin_of(const compiler::Instruction& instruction);

  const compiler::Shader& shader_;
  AddressSpace& space_;
  std::vector<const compiler::Instruction*>& origins_;
  std::map<const compiler::Instruction*, std::uint32_t> origin_numbers_;
  std::vector<Slot> first_local_slot_;  // by variable
  Slot helper_slot_ = 0;
  std::vector<const compiler::Block*> loop_headers_;
  std::map<CallStack, BarrierId> barriers_;
  std::size_t work_ = 0;

  const Invocation* invocation_ = nullptr;
  std::map<CallStack, std::vector<Slot>> varying_;  // where paths bring different constants

  model::Agent agent_;
  std::vector<std::optional<RegisterId>> registers_;  // by slot
  Path path_;
  std::vector<Fork> forks_;
  std::size_t forks_seen_ = 0;
  std::map<CallStack, Entry> entries_;
  std::vector<Operand> moved_;
};

}  // namespace litmus::ir_model
