// Variables and the derefs that lead into them. A deref's value is as in its address format, with
// the offset last, so it may go through a phi or a variable. Its note leads to the rest.
#pragma once

#include <deque>

#include "harness/nir/lower/cell_layouts.h"
#include "harness/nir/lower/declared_layouts.h"
#include "harness/nir/lower/register_arrays.h"
#include "harness/nir/lower/resources.h"

namespace litmus::nir {

struct Pointee {
  enum class Kind : std::uint8_t { own, shared, push_constants, ubo, ssbo, global, image, input };

  Kind kind = Kind::own;
  std::string_view type;
  const Variable* variable = nullptr;  // unless a cast has hidden it
  RegisterArray registers;             // of an invocation's own variable
  DeclaredLayouts::Types declared;
  std::uint64_t stride = 0;  // from one such thing to the next
  Registers value;           // of the deref
};

class Derefs {
 public:
  explicit Derefs(Builder& builder) : builder_(builder), resources_(builder) {}

  void lower(const Instruction& instruction);
  // The note for a buffer's descriptor, by which a cast of it finds its layout.
  std::uint32_t note_binding(std::uint32_t set, std::uint32_t binding);

  const Pointee* find(const Value& value) const;
  const Pointee& pointee(const Value& deref) const;
  Register address(const Value& deref);
  std::uint64_t component_stride(const Pointee& vector, unsigned bits);

  const Resources& resources() const { return resources_; }
  CellLayouts& cells();

 private:
  void lower_variable(Pointee& made, const Deref& deref);
  void lower_cast(Pointee& made);
  void lower_link(Pointee& made, const Instruction& instruction);
  DeclaredLayouts::Part element(const Pointee& parent, const Deref& deref);
  const Variable& variable_named(std::string_view name) const;
  RegisterArray registers_of(const Variable& variable);
  void place_shared_variables();
  std::uint64_t cell_size(Pointee::Kind kind);
  DeclaredLayouts& declared();
  std::uint32_t keep(Pointee pointee);

  Builder& builder_;
  Resources resources_;
  std::optional<CellLayouts> cells_;
  std::optional<DeclaredLayouts> declared_;
  std::deque<Pointee> pointees_;
  // No function is recursive, so its calls can share its variables.
  std::map<const Variable*, RegisterArray> own_;
  std::map<const Variable*, std::uint64_t> shared_offsets_;
  std::uint64_t shared_ = 0;  // the address of them all
};

}  // namespace litmus::nir
