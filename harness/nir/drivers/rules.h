// What a driver's file gives. docs/nir.md has the steps to write one.
#pragma once

#include "harness/nir/lower/builder.h"

namespace litmus::nir {

// A part of NIR's vocabulary beyond the common one. Each function is about builder.instruction().
class Vocabulary {
 public:
  virtual ~Vocabulary() = default;

  // Is asked before the common lowering, of everything but ALU operations, constants and phis, and
  // of an ALU operation that is not known. False leaves it to the others.
  virtual bool lower(const Instruction& /*instruction*/) { return false; }
  // The address of the first byte, given the handle of a `load_ssbo`, `load_ubo` or the like.
  virtual std::optional<Register> buffer(const Value& /*handle*/) { return std::nullopt; }
  // Its size in bytes, for `get_ssbo_size`.
  virtual std::optional<Register> buffer_size(const Value& /*handle*/) { return std::nullopt; }
  // An index into Dispatch::bindings, given the handle of an image intrinsic or a texel fetch.
  virtual std::optional<Register> image(const Value& /*handle*/) { return std::nullopt; }
};

// The defaults are what NIR's documents say. They are what counts in Form::in_passes, whatever a
// driver overrides; an override says what that driver's back end does.
class Rules : public Vocabulary {
 public:
  explicit Rules(Builder& builder) : builder_(builder) {}

  // Is not asked about Space::constant or Space::scratch.
  virtual Promise promise(const Access& access) const;
  // Calls Builder::synchronise, once or several times.
  virtual void barrier(const Barrier& barrier);
  // Whether this write or update does nothing in a helper invocation, demoted ones included.
  virtual bool masks_helpers(const Access& access) const;

 protected:
  Builder& builder_;
};

}  // namespace litmus::nir
