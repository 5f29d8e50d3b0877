// From a shader's (base, offset) pairs to the model's locations and references.
#pragma once

#include <compare>
#include <cstdint>
#include <exception>
#include <map>
#include <optional>
#include <vector>

#include "compiler/ir/ir.h"
#include "generators/shader/dispatch.h"

namespace litmus::ir_model {

using compiler::Word;

struct StrayAccess : std::exception {
  explicit StrayAccess(const compiler::Instruction& access) : instruction(&access) {}

  const compiler::Instruction* instruction;
};

// One word of memory that invocations share.
struct Cell {
  Word region = 0;  // a dispatch's memory, or past those a workgroup's copy of a variable
  Word word = 0;

  auto operator<=>(const Cell&) const = default;
};

struct Place {
  Cell cell;
  StorageClass storage = StorageClass::buffer;
  ReferenceId reference{};
};

class AddressSpace {
 public:
  AddressSpace(const compiler::Shader& shader, const generators::Dispatch& dispatch);

  // A base is a variable's index or what this returns.
  static Word pointer(Word low, Word high);
  std::optional<compiler::Storage> storage_of(Word base) const;

  // Each gives nothing outside the memory.
  std::optional<Word> push_constant(Word offset) const;
  std::optional<Place> find(Word base, Word offset, Word workgroup) const;

  Word bytes_of(Word base) const;

  // Memory that nothing writes is read while translating, since addresses may be computed from it.
  // If a write to it turns up later, all must be translated again.
  std::optional<Word> read_if_constant(const Cell& cell);
  void note_write(const Cell& cell);
  bool take_misjudgement();

  LocationId location_of(const Cell& cell);
  const std::vector<Value>& initial_values() const { return initial_values_; }

 private:
  enum class Use : std::uint8_t { unseen, taken_as_constant, written };

  const generators::Memory* memory_of(const compiler::Variable& variable) const;
  std::optional<Place> find_physical(Word base, Word offset) const;

  const compiler::Shader& shader_;
  const generators::Dispatch& dispatch_;
  std::vector<Use> uses_;  // of the dispatch's memories
  bool was_misjudged_ = false;
  std::map<Cell, LocationId> locations_;
  std::vector<Value> initial_values_;
};

}  // namespace litmus::ir_model
