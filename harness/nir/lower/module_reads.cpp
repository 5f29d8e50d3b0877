#include "harness/nir/lower/module_reads.h"

#include <algorithm>
#include <map>
#include <optional>
#include <unordered_map>

#include "harness/nir/lower/dead_spirv.h"

namespace litmus::nir {
namespace {

using compiler::spirv::Id;
using compiler::spirv::Inst;

enum class Input : std::uint8_t { push_constants, workgroup_id, local_id, global_id };

// A pointer to a part of an input, or that part's value.
struct Part {
  Input input{};
  Id type{};
  std::uint32_t offset = 0;
  std::uint32_t matrix_stride = 0;
};

class ReadFinder {
 public:
  ModuleReads find(std::span<const Inst> module, bool trims) && {
    const auto body = std::ranges::find(module, spv::Op::OpFunction, &Inst::opcode);
    for (const Inst& in : std::span(module.begin(), body)) declare(in);
    if (trims) used_components_ = find_used_components(std::span(body, module.end()));
    for (const Inst& in : std::span(body, module.end())) follow(in);
    return std::move(reads_);
  }

 private:
  void declare(const Inst& in) {
    switch (in.opcode()) {
      case spv::Op::OpDecorate:
        if (in.size() > 2) decorations_[{in.id(0), no_member, in.word(1)}] = in.word(2);
        break;
      case spv::Op::OpMemberDecorate:
        decorations_[{in.id(0), in.word(1), in.word(2)}] = in.size() > 3 ? in.word(3) : 1;
        break;
      case spv::Op::OpConstant: constants_[in.result()] = in.word(2); break;
      case spv::Op::OpVariable: declare_variable(in); break;
      default:
        if (in.opcode() >= spv::Op::OpTypeVoid && in.opcode() <= spv::Op::OpTypePointer) {
          types_[in.id(0)] = &in;
        }
    }
  }

  void declare_variable(const Inst& in) {
    if (const auto set = decoration(in.result(), spv::Decoration::DescriptorSet)) {
      sets_[in.result()] = *set;
    }
    const auto track = [&](Input input) {
      parts_[in.result()] = {input, types_.at(in.result_type())->id(2)};
    };
    if (spv::StorageClass{in.word(2)} == spv::StorageClass::PushConstant) {
      track(Input::push_constants);
    } else if (const auto built_in = decoration(in.result(), spv::Decoration::BuiltIn)) {
      reads_.subgroup_count |= spv::BuiltIn{*built_in} == spv::BuiltIn::NumSubgroups;
      if (spv::BuiltIn{*built_in} == spv::BuiltIn::WorkgroupId) track(Input::workgroup_id);
      if (spv::BuiltIn{*built_in} == spv::BuiltIn::LocalInvocationId) track(Input::local_id);
      if (spv::BuiltIn{*built_in} == spv::BuiltIn::GlobalInvocationId) track(Input::global_id);
    }
  }

  std::optional<std::uint32_t> decoration(Id id, spv::Decoration which,
                                          std::uint32_t member = no_member) const {
    const auto found = decorations_.find({id, member, static_cast<std::uint32_t>(which)});
    return found == decorations_.end() ? std::nullopt : std::optional(found->second);
  }

  std::optional<std::uint32_t> constant(Id id) const {
    const auto found = constants_.find(id);
    return found == constants_.end() ? std::nullopt : std::optional(found->second);
  }

  // 0 for a scalar or a pointer.
  std::uint32_t count_members(const Inst& type) const {
    switch (type.opcode()) {
      case spv::Op::OpTypeStruct: return type.size() - 1;
      case spv::Op::OpTypeVector:
      case spv::Op::OpTypeMatrix: return type.word(2);
      case spv::Op::OpTypeArray: return std::min(constant(type.id(2)).value_or(most), most);
      default: return 0;
    }
  }

  std::uint32_t scalar_bytes(Id id) const {
    const Inst& type = *types_.at(id);
    return type.opcode() == spv::Op::OpTypePointer ? 8 : type.word(1) / 8;
  }

  Part member(Part part, std::uint32_t at) {
    const Inst& type = *types_.at(part.type);
    if (type.opcode() == spv::Op::OpTypeStruct) {
      // Its columns are not side by side, so which words are read is not worked out.
      if (decoration(part.type, spv::Decoration::RowMajor, at))
        reads_.indexes_push_constants = true;
      return {part.input, type.id(1 + at),
              part.offset + decoration(part.type, spv::Decoration::Offset, at).value_or(0),
              decoration(part.type, spv::Decoration::MatrixStride, at).value_or(0)};
    }
    const std::uint32_t stride =
        type.opcode() == spv::Op::OpTypeVector
            ? scalar_bytes(type.id(1))
            : decoration(part.type, spv::Decoration::ArrayStride).value_or(part.matrix_stride);
    return {part.input, type.id(1), part.offset + at * stride, part.matrix_stride};
  }

  void read(const Part& part) {
    const std::uint32_t members = count_members(*types_.at(part.type));
    for (std::uint32_t at = 0; at < members; ++at) read(member(part, at));
    if (members != 0) return;
    const std::uint32_t word = part.offset / 4;
    if (part.input != Input::push_constants) {
      if (part.input != Input::local_id) reads_.workgroup_id.set(word);
      if (part.input != Input::workgroup_id) reads_.local_id.set(word);
    } else if (scalar_bytes(part.type) < 4) {
      reads_.indexes_push_constants = true;
    } else {
      for (std::uint32_t i = 0; i < scalar_bytes(part.type) / 4; ++i) {
        reads_.push_words.insert(word + i);
      }
    }
  }

  // False if the instruction is not one that only passes a part on.
  bool narrow(const Inst& in) {
    const bool has_ids =
        in.opcode() == spv::Op::OpAccessChain || in.opcode() == spv::Op::OpInBoundsAccessChain;
    const bool loads = in.opcode() == spv::Op::OpLoad || in.opcode() == spv::Op::OpCopyLogical;
    if (!has_ids && !loads && in.opcode() != spv::Op::OpCompositeExtract) return false;
    const auto found = parts_.find(in.id(2));
    if (found == parts_.end()) return false;
    Part part = found->second;
    for (const std::uint32_t word : loads ? std::span<const std::uint32_t>() : in.from(3)) {
      const std::optional<std::uint32_t> at = has_ids ? constant(Id{word}) : word;
      if (!at && part.input == Input::push_constants) {
        reads_.indexes_push_constants = true;
        return true;
      }
      if (!at || *at >= count_members(*types_.at(part.type))) return false;
      part = member(part, *at);
    }
    // A pointer that is a part's value leads elsewhere.
    if (!has_ids && types_.at(part.type)->opcode() == spv::Op::OpTypePointer) {
      read(part);
    } else if (has_ids || !read_trimmed(part, in.result())) {
      parts_[in.result()] = part;
    }
    return true;
  }

  // False unless `value` is a vector of push constants whose uses are known.
  bool read_trimmed(const Part& part, Id value) {
    const Inst& type = *types_.at(part.type);
    if (part.input != Input::push_constants || type.opcode() != spv::Op::OpTypeVector ||
        used_components_.empty()) {
      return false;
    }
    const std::uint32_t used = used_components_[value];
    if (used != 0 && used % 2 == 0) {
      reads_.indexes_push_constants = true;
      return true;
    }
    for (std::uint32_t at = 0; at < count_members(type) && used >> at != 0; ++at) {
      read(member(part, at));
    }
    return true;
  }

  // A product uses as many rows of the matrix as it has components that are used.
  bool read_rows(const Inst& in) {
    if (in.opcode() != spv::Op::OpMatrixTimesVector || used_components_.empty()) return false;
    const auto matrix = parts_.find(in.id(2));
    if (matrix == parts_.end()) return false;
    for (std::uint32_t at = 0; at < count_members(*types_.at(matrix->second.type)); ++at) {
      read_trimmed(member(matrix->second, at), in.result());
    }
    return true;
  }

  // A local variable whose first use is to be given a part stands for that part.
  bool hold(const Inst& in) {
    if (in.opcode() != spv::Op::OpStore || !parts_.contains(in.id(1))) return false;
    if (untouched_.erase(in.id(0)) == 0) return false;
    parts_[in.id(0)] = parts_.at(in.id(1));
    return true;
  }

  void follow(const Inst& in) {
    if (in.opcode() == spv::Op::OpVectorShuffle) return follow_shuffle(in);
    if (in.opcode() == spv::Op::OpVariable) untouched_.insert(in.result());
    if (narrow(in) || hold(in) || read_rows(in)) return;
    for (const std::uint32_t word : possible_ids(in)) {
      untouched_.erase(Id{word});
      if (const auto set = sets_.find(Id{word}); set != sets_.end())
        reads_.sets.insert(set->second);
      if (const auto part = parts_.find(Id{word}); part != parts_.end()) read(part->second);
    }
  }

  void follow_shuffle(const Inst& in) {
    const auto first = parts_.find(in.id(2));
    const auto second = parts_.find(in.id(3));
    if (first == parts_.end()) return second == parts_.end() ? void() : read(second->second);
    const std::uint32_t count = count_members(*types_.at(first->second.type));
    for (const std::uint32_t at : in.from(4)) {
      if (at < count) {
        read(member(first->second, at));
      } else if (second != parts_.end()) {
        read(second->second);
      }
    }
  }

  static constexpr std::uint32_t no_member = ~0U;
  static constexpr std::uint32_t most =
      256;  // elements of an array: as many as push constants' bytes

  ModuleReads reads_;
  std::map<std::tuple<Id, std::uint32_t, std::uint32_t>, std::uint32_t> decorations_;
  std::unordered_map<Id, const Inst*> types_;
  std::unordered_map<Id, std::uint32_t> constants_;
  std::unordered_map<Id, std::uint32_t> sets_;
  std::unordered_map<Id, Part> parts_;
  std::set<Id> untouched_;
  std::map<Id, std::uint32_t> used_components_;  // empty unless vectors are trimmed
};

}  // namespace

ModuleReads find_reads(std::span<const std::uint32_t> module, Reads which) {
  if (module.empty()) return {};
  std::vector<Inst> instructions = compiler::spirv::read_instructions(module);
  if (which != Reads::all) drop_dead_code(instructions);
  return ReadFinder().find(instructions, which == Reads::trimmed);
}

std::size_t count_updates(std::span<const std::uint32_t> module) {
  if (module.empty()) return 0;
  return std::ranges::count_if(compiler::spirv::read_instructions(module), is_update);
}

bool is_glsl450(std::span<const std::uint32_t> module) {
  if (module.empty()) return false;
  return std::ranges::any_of(compiler::spirv::read_instructions(module), [](const Inst& in) {
    return in.opcode() == spv::Op::OpMemoryModel &&
           spv::MemoryModel{in.word(1)} == spv::MemoryModel::GLSL450;
  });
}

// They come first, after a header of five words.
bool has_any_capability(std::span<const std::uint32_t> module,
                        std::initializer_list<spv::Capability> capabilities) {
  constexpr std::uint32_t declares = 2U << 16 | static_cast<std::uint32_t>(spv::Op::OpCapability);
  for (std::size_t at = 5; at + 1 < module.size() && module[at] == declares; at += 2) {
    if (std::ranges::count(capabilities, spv::Capability{module[at + 1]}) != 0) return true;
  }
  return false;
}

bool has_control_barrier(std::span<const std::uint32_t> module, Scope widest) {
  if (module.empty()) return true;
  std::set<Id> too_wide;
  for (const Inst& in : compiler::spirv::read_instructions(module)) {
    if (in.opcode() == spv::Op::OpConstant && widest < Scope::workgroup &&
        spv::Scope{in.word(2)} == spv::Scope::Workgroup) {
      too_wide.insert(in.result());
    }
    if (in.opcode() == spv::Op::OpControlBarrier && !too_wide.contains(in.id(0))) return true;
  }
  return false;
}

}  // namespace litmus::nir
