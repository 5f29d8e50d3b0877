#include "harness/script/module/annotations.h"

namespace litmus::script {

bool Annotations::record(const Inst& in) {
  const auto decorate = [&](std::uint32_t member, std::size_t at) {
    decorations_[{in.id(0), member, static_cast<spv::Decoration>(in.word(at))}] =
        in.size() > at + 1 ? in.word(at + 1) : 0;
  };
  switch (in.opcode()) {
    case spv::Op::OpName: names_[{in.id(0), no_member}] = in.text(1); break;
    case spv::Op::OpMemberName: names_[{in.id(0), in.word(1)}] = in.text(2); break;
    case spv::Op::OpDecorate:
    case spv::Op::OpDecorateId:
    case spv::Op::OpDecorateString: decorate(no_member, 1); break;
    case spv::Op::OpMemberDecorate:
    case spv::Op::OpMemberDecorateString: decorate(in.word(1), 2); break;
    case spv::Op::OpGroupDecorate:
      for (const std::uint32_t target : in.from(1)) apply_group(in.id(0), Id{target}, no_member);
      break;
    case spv::Op::OpGroupMemberDecorate:
      for (std::size_t at = 1; at + 1 < in.size(); at += 2) {
        apply_group(in.id(0), in.id(at), in.word(at + 1));
      }
      break;
    default: return false;
  }
  return true;
}

void Annotations::apply_group(Id group, Id target, std::uint32_t member) {
  for (auto each = decorations_.lower_bound({group, no_member, spv::Decoration{}});
       each != decorations_.end() && std::get<Id>(each->first) == group; ++each) {
    decorations_[{target, member, std::get<spv::Decoration>(each->first)}] = each->second;
  }
}

std::optional<std::uint32_t> Annotations::find(Id target, spv::Decoration decoration,
                                               std::uint32_t member) const {
  const auto found = decorations_.find({target, member, decoration});
  return found == decorations_.end() ? std::nullopt : std::optional(found->second);
}

bool Annotations::is_coherent(Id target, std::uint32_t member) const {
  return has(target, spv::Decoration::Coherent, member) ||
         has(target, spv::Decoration::Volatile, member);
}

std::string Annotations::name(Id target, std::uint32_t member) const {
  const auto found = names_.find({target, member});
  return found == names_.end() ? "" : found->second;
}

}  // namespace litmus::script
