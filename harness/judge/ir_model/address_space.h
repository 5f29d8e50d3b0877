// From a shader's (base, offset) pairs to the model's locations and references.
#pragma once

#include <optional>
#include <vector>

#include "compiler/ir/ir.h"
#include "generators/shader/dispatch.h"
#include "litmus/program/program.h"

namespace litmus::ir_model {

using compiler::Word;

// The words that one base reaches.
struct Region {
  LocationId first{};
  Word words = 0;
  Word image_width = 0;
  StorageClass storage = StorageClass::buffer;
  ReferenceId reference{};
};

class AddressSpace {
 public:
  AddressSpace(const compiler::Shader& shader, const generators::Dispatch& dispatch);

  // A base is a variable's index, or what `pointer` makes of a device address's two words. Its
  // `buffer` is then 1 for the first physical buffer and so on, and for a variable it is 0.
  static const model::Function pointer, buffer, within_buffer;
  // Of a byte offset, or of a texel's offset and the image's width. Off the grid it is out of
  // range.
  static const model::Function word_index;

  // Workgroup memory is that of workgroup 0. Each later copy lies `workgroup_words` further on.
  const Region& of_variable(Word variable) const { return variables_[variable]; }
  const std::vector<Region>& physical_buffers() const { return physical_buffers_; }
  Word workgroup_words() const { return workgroup_words_; }

  LocationId location_of(const generators::Probe& probe) const;
  const std::vector<Value>& initial_values() const { return initial_values_; }

 private:
  Region allocate(const std::vector<Word>& words);

  std::vector<Region> memories_, variables_, physical_buffers_;
  std::vector<Value> initial_values_;
  Word workgroup_words_ = 0;
};

}  // namespace litmus::ir_model
