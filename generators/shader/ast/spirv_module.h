#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace litmus::generators::ast {

using SpirvWords = std::vector<std::uint32_t>;
using SpirvId = std::uint32_t;
using SpirvOperands = std::initializer_list<std::uint32_t>;

void encode(SpirvWords& section, spv::Op op, SpirvOperands operands,
            std::span<const std::uint32_t> more = {});
SpirvWords encode_string(std::string_view text);

// The sections of a module, which may be filled in any order.
class SpirvModule {
 public:
  SpirvId new_id() { return bound_++; }
  void require(spv::Capability capability);
  void require_extension(std::string_view name);  // before the rest of the preamble is written
  void decorate(SpirvId target, spv::Decoration decoration, SpirvOperands operands = {});

  // Declared on first use.
  SpirvId type(spv::Op op, std::span<const std::uint32_t> operands);
  SpirvId type(spv::Op op, SpirvOperands operands = {}) { return type(op, std::span(operands)); }
  SpirvId word_type() { return type(spv::OpTypeInt, {32, 0}); }
  SpirvId vector_type(std::uint32_t size) { return type(spv::OpTypeVector, {word_type(), size}); }
  SpirvId pointer_type(spv::StorageClass storage, SpirvId pointee);
  SpirvId constant(std::uint32_t value);

  // Declared anew, since it will be decorated.
  SpirvId distinct_type(spv::Op op, const SpirvWords& operands);
  SpirvId variable(spv::StorageClass storage, SpirvId pointee);
  const SpirvWords& variables() const { return variables_; }

  SpirvWords finish(std::uint32_t version) const;

  SpirvWords preamble;  // extensions, the memory model, the entry point and its modes
  SpirvWords annotations;
  SpirvWords functions;

 private:
  struct KnownType {
    spv::Op op;
    SpirvWords operands;
    SpirvId id;
  };

  SpirvId bound_ = 1;
  std::vector<spv::Capability> capabilities_;
  std::vector<std::string_view> extensions_;
  std::vector<KnownType> types_;
  std::vector<std::pair<std::uint32_t, SpirvId>> constants_;
  SpirvWords variables_;
  SpirvWords declarations_;
};

// The instructions of one function.
class SpirvCode {
 public:
  explicit SpirvCode(SpirvModule& module) : module_(module) {}

  void emit(spv::Op op, SpirvOperands operands, std::span<const std::uint32_t> more = {}) {
    encode(words_, op, operands, more);
  }
  // An instruction with a result.
  SpirvId value(spv::Op op, SpirvId type, SpirvOperands operands,
                std::span<const std::uint32_t> more = {});

  // Opens a function that returns nothing. Gives its id, and then those of its parameters.
  std::pair<SpirvId, SpirvWords> begin_function(const SpirvWords& parameter_types);
  void end_function();  // adds it to the module

 private:
  SpirvModule& module_;
  SpirvWords words_;
};

}  // namespace litmus::generators::ast
