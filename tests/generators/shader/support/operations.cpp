#include "tests/generators/shader/support/operations.h"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <bit>
#include <map>
#include <spirv/unified1/spirv.hpp>

namespace litmus::testing {
namespace {

using Operands = std::span<const std::uint32_t>;

void for_each_instruction(Operands module, const auto& visit) {
  for (Operands rest = module.subspan(5); !rest.empty();) {
    const std::uint32_t length = rest[0] >> spv::WordCountShift;
    visit(static_cast<spv::Op>(rest[0] & spv::OpCodeMask), rest.subspan(1, length - 1));
    rest = rest.subspan(length);
  }
}

class OperationReader {
 public:
  void operator()(spv::Op op, Operands in) {
    if (op == spv::OpConstant) constants_[in[1]] = in[2];
    if (op == spv::OpTypePointer) storage_[in[0]] = in[1];
    if (op == spv::OpVariable || op == spv::OpAccessChain || op == spv::OpImageTexelPointer ||
        op == spv::OpFunctionParameter) {
      storage_[in[1]] = storage_[in[0]];
    }
    if (op == spv::OpLoad) add_plain(op, storage_.at(in[2]), in.subspan(3));
    if (op == spv::OpStore) add_plain(op, storage_.at(in[0]), in.subspan(2));
    if (op == spv::OpImageRead) add_plain(op, spv::StorageClassImage, in.subspan(4));
    if (op == spv::OpImageWrite) add_plain(op, spv::StorageClassImage, in.subspan(3));
    if (op >= spv::OpAtomicLoad && op <= spv::OpAtomicXor) {
      add_atomic(op, in.subspan(op == spv::OpAtomicStore ? 0 : 2));
    }
    if (op == spv::OpMemoryBarrier || op == spv::OpControlBarrier) {
      operations.push_back({.opcode = op,
                            .scope = constants_.at(in[in.size() - 2]),
                            .semantics = {constants_.at(in.back())}});
      if (op == spv::OpControlBarrier) operations.back().execution_scope = constants_.at(in[0]);
    }
  }

  std::vector<MemoryOperation> operations;

 private:
  void add_plain(spv::Op op, std::uint32_t storage, Operands optional) {
    if (storage == spv::StorageClassFunction || storage == spv::StorageClassInput ||
        storage == spv::StorageClassUniformConstant || storage == spv::StorageClassPushConstant) {
      return;
    }
    const bool is_image = storage == spv::StorageClassImage;
    const std::uint32_t ignored = is_image ? std::uint32_t{spv::ImageOperandsZeroExtendMask}
                                           : std::uint32_t{spv::MemoryAccessAlignedMask};
    const std::uint32_t scoped = is_image
                                     ? std::uint32_t{spv::ImageOperandsMakeTexelAvailableMask |
                                                     spv::ImageOperandsMakeTexelVisibleMask}
                                     : std::uint32_t{spv::MemoryAccessMakePointerAvailableMask |
                                                     spv::MemoryAccessMakePointerVisibleMask};
    MemoryOperation operation{op, storage, optional.empty() ? 0 : optional[0] & ~ignored};
    if (operation.flags & scoped) operation.scope = constants_.at(optional.back());
    operations.push_back(operation);
  }

  void add_atomic(spv::Op op, Operands in) {
    operations.push_back({.opcode = op,
                          .storage = storage_.at(in[0]),
                          .scope = constants_.at(in[1]),
                          .semantics = {constants_.at(in[2])}});
    if (op == spv::OpAtomicCompareExchange) {
      operations.back().semantics.push_back(constants_.at(in[3]));
    }
  }

  std::map<std::uint32_t, std::uint32_t> constants_;
  std::map<std::uint32_t, std::uint32_t> storage_;  // of pointers and their types
};

const char* broken_by_semantics(std::uint32_t semantics, bool may_acquire, bool may_release) {
  constexpr std::uint32_t acquire = spv::MemorySemanticsAcquireMask;
  constexpr std::uint32_t release = spv::MemorySemanticsReleaseMask;
  constexpr std::uint32_t both = spv::MemorySemanticsAcquireReleaseMask;
  const std::uint32_t classes =
      spv::MemorySemanticsUniformMemoryMask | spv::MemorySemanticsWorkgroupMemoryMask |
      spv::MemorySemanticsImageMemoryMask | spv::MemorySemanticsOutputMemoryMask;
  const std::uint32_t order = semantics & (acquire | release | both);
  const bool acquires = order & (acquire | both);
  const bool releases = order & (release | both);
  if (std::popcount(order) > 1) return "several orders";
  if (semantics & spv::MemorySemanticsSequentiallyConsistentMask) return "sequential consistency";
  if ((acquires && !may_acquire) || (releases && !may_release)) return "an order it cannot have";
  if ((order != 0) != ((semantics & classes) != 0)) return "only one of order and storage classes";
  if ((semantics & spv::MemorySemanticsMakeAvailableMask) && !releases)
    return "stray MakeAvailable";
  if ((semantics & spv::MemorySemanticsMakeVisibleMask) && !acquires) return "stray MakeVisible";
  return nullptr;
}

const char* broken_by(const MemoryOperation& operation, bool has_subgroups) {
  if (operation.scope == spv::ScopeSubgroup && !has_subgroups) return "no subgroup capability";
  if (operation.execution_scope.value_or(spv::ScopeWorkgroup) != spv::ScopeWorkgroup &&
      operation.execution_scope != spv::ScopeSubgroup) {
    return "too wide an execution scope";
  }
  if (operation.semantics.empty()) return nullptr;
  const std::uint32_t semantics = operation.semantics.front();
  if (operation.opcode == spv::OpMemoryBarrier && semantics == 0) return "a relaxed barrier";
  if (operation.semantics.size() == 2) {
    if (const char* rule = broken_by_semantics(operation.semantics.back(), true, false))
      return rule;
    const std::uint32_t implied = semantics & spv::MemorySemanticsAcquireReleaseMask
                                      ? semantics | spv::MemorySemanticsAcquireMask
                                      : semantics;
    if (operation.semantics.back() & ~implied) return "stronger on failure than on success";
  }
  return broken_by_semantics(semantics, operation.opcode != spv::OpAtomicStore,
                             operation.opcode != spv::OpAtomicLoad);
}

}  // namespace

std::ostream& operator<<(std::ostream& stream, const MemoryOperation& operation) {
  return stream << fmt::format("opcode {} storage {} flags {:#x} scope {} semantics {:#x}",
                               operation.opcode, operation.storage, operation.flags,
                               operation.scope.value_or(0), fmt::join(operation.semantics, " "));
}

std::vector<MemoryOperation> memory_operations(std::span<const std::uint32_t> module) {
  OperationReader reader;
  for_each_instruction(module, std::ref(reader));
  std::ranges::sort(reader.operations);
  return reader.operations;
}

std::string broken_environment_rule(std::span<const std::uint32_t> module) {
  bool has_subgroups = false;
  for_each_instruction(module, [&](spv::Op op, Operands in) {
    has_subgroups |= op == spv::OpCapability && in[0] == spv::CapabilityGroupNonUniform;
  });
  for (const MemoryOperation& operation : memory_operations(module)) {
    if (const char* rule = broken_by(operation, has_subgroups)) {
      return fmt::format("opcode {}: {}", operation.opcode, rule);
    }
  }
  return "";
}

}  // namespace litmus::testing
