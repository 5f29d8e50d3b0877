#pragma once

#include <cstdint>
#include <initializer_list>
#include <span>
#include <spirv/unified1/spirv.hpp>
#include <string_view>
#include <vector>

namespace litmus::generators::ast {

using Words = std::vector<std::uint32_t>;
using SpirvId = std::uint32_t;
using SpirvOperands = std::initializer_list<std::uint32_t>;

void encode(Words& section, spv::Op op, SpirvOperands operands,
            std::span<const std::uint32_t> more = {});
Words encode_string(std::string_view text);

// The sections of a module, which may be filled in any order.
class SpirvModule {
 public:
  SpirvId new_id() { return bound_++; }
  void require(spv::Capability capability);
  void decorate(SpirvId target, spv::Decoration decoration, SpirvOperands operands = {});

  // Declared on first use.
  SpirvId type(spv::Op op, const Words& operands = {});
  SpirvId word_type() { return type(spv::OpTypeInt, {32, 0}); }
  SpirvId vector_type(std::uint32_t size) { return type(spv::OpTypeVector, {word_type(), size}); }
  SpirvId pointer_type(spv::StorageClass storage, SpirvId pointee);
  SpirvId constant(std::uint32_t value);

  // Declared anew, since it will be decorated.
  SpirvId distinct_type(spv::Op op, const Words& operands);
  SpirvId variable(spv::StorageClass storage, SpirvId pointee);
  const Words& variables() const { return variables_; }

  Words finish(std::uint32_t version) const;

  Words preamble;  // extensions, the memory model, the entry point and its modes
  Words annotations;
  Words functions;

 private:
  struct KnownType {
    spv::Op op;
    Words operands;
    SpirvId id;
  };

  SpirvId bound_ = 1;
  std::vector<spv::Capability> capabilities_;
  std::vector<KnownType> types_;
  std::vector<std::pair<std::uint32_t, SpirvId>> constants_;
  Words variables_;
  Words declarations_;
};

// The instructions of one function.
class SpirvCode {
 public:
  explicit SpirvCode(SpirvModule& module) : module_(module) {}

  void emit(spv::Op op, SpirvOperands operands, std::span<const std::uint32_t> more = {}) {
    encode(words, op, operands, more);
  }
  // An instruction with a result.
  SpirvId value(spv::Op op, SpirvId type, SpirvOperands operands,
                std::span<const std::uint32_t> more = {});

  Words words;

 private:
  SpirvModule& module_;
};

}  // namespace litmus::generators::ast
