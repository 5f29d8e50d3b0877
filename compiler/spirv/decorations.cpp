#include "compiler/spirv/decorations.h"

#include <algorithm>

#include "compiler/limits.h"

namespace litmus::compiler::spirv {
namespace {

using spv::Decoration;

// Of the core decorations, those that bear on ordering are the qualifiers, Aliased and Restrict. Of
// the extensions' ones, any may, and RestrictPointer does: it would make each pointer a reference.
bool is_understood(Decoration decoration) {
  switch (decoration) {
    case Decoration::NoSignedWrap:
    case Decoration::NoUnsignedWrap:
    case Decoration::NonUniform:
    case Decoration::AliasedPointer:
    case Decoration::CounterBuffer:
    case Decoration::UserSemantic:
    case Decoration::UserTypeGOOGLE: return true;
    default: return decoration <= Decoration::MaxByteOffsetId;
  }
}

}  // namespace

bool Decorations::record(const Inst& in) {
  if (in.opcode() == spv::Op::OpGroupDecorate) {
    const std::vector<Entry> group = entries_[in.id(0)];
    for (const Word target : in.from(1)) {
      std::vector<Entry>& entries = entries_[Id{target}];
      entries.insert(entries.end(), group.begin(), group.end());
      max_group_decorations.check(entries.size());
    }
    return true;
  }
  const bool of_member =
      in.opcode() == spv::Op::OpMemberDecorate || in.opcode() == spv::Op::OpMemberDecorateString;
  if (!of_member && in.opcode() != spv::Op::OpDecorate && in.opcode() != spv::Op::OpDecorateId &&
      in.opcode() != spv::Op::OpDecorateString) {
    return false;
  }
  const std::size_t at = of_member ? 2 : 1;
  const auto decoration = static_cast<Decoration>(in.word(at));
  if (!is_understood(decoration)) unsupported(in.disassembly());
  entries_[in.id(0)].push_back(
      {of_member ? in.word(1) : no_member, decoration, in.size() > at + 1 ? in.word(at + 1) : 0});
  anything_is_coherent_ |= decoration == Decoration::Coherent || decoration == Decoration::Volatile;
  return true;
}

std::optional<Word> Decorations::find(Id target, Decoration decoration, Word member) const {
  const auto found = entries_.find(target);
  if (found == entries_.end()) return std::nullopt;
  for (const Entry& entry : found->second) {
    if (entry.decoration == decoration && entry.member == member) return entry.literal;
  }
  return std::nullopt;
}

bool Decorations::has(Id parameter, spv::FunctionParameterAttribute attribute) const {
  const auto found = entries_.find(parameter);
  return found != entries_.end() && std::ranges::any_of(found->second, [&](const Entry& entry) {
           return entry.decoration == Decoration::FuncParamAttr &&
                  entry.literal == static_cast<Word>(attribute);
         });
}

Qualifiers Decorations::qualifiers(Id target, Word member) const {
  using Attribute = spv::FunctionParameterAttribute;
  if (!entries_.contains(target)) return {};
  const auto is = [&](Decoration decoration) {
    return find(target, decoration, member).has_value();
  };
  const bool is_unused = has(target, Attribute::NoReadWrite);
  return {is(Decoration::Coherent), is(Decoration::Volatile),
          is(Decoration::NonWritable) || is(Decoration::Constant) || is_unused ||
              has(target, Attribute::NoWrite),
          is(Decoration::NonReadable) || is_unused};
}

}  // namespace litmus::compiler::spirv
