#include "harness/script/module/annotations.h"

#include <iterator>
#include <spirv-tools/libspirv.hpp>
#include <sstream>

namespace litmus::script {
namespace {

// The words of the last line of these instructions' disassembly.
std::vector<std::string> disassembled(std::initializer_list<Inst> instructions) {
  std::vector<std::uint32_t> words{spv::MagicNumber, spv::Version, 0, ~std::uint32_t{0}, 0};
  for (const Inst& in : instructions) {
    words.push_back((in.size() + 1) << spv::WordCountShift |
                    static_cast<std::uint32_t>(in.opcode()));
    words.insert(words.end(), in.from(0).begin(), in.from(0).end());
  }
  std::string text;
  if (!spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_6)
           .Disassemble(words, &text, SPV_BINARY_TO_TEXT_OPTION_NO_HEADER)) {
    return {};
  }
  std::istringstream line(text.substr(text.rfind('\n', text.size() - 2) + 1));
  return {std::istream_iterator<std::string>(line), {}};
}

}  // namespace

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

std::string last_enumerant(spv::Op opcode, std::initializer_list<std::uint32_t> operands) {
  const std::vector<std::string> words = disassembled({Inst(opcode, operands, 0)});
  return words.empty() ? "that SPIRV-Tools does not know" : words.back();
}

std::string name_of(spv::BuiltIn built_in) {
  return last_enumerant(spv::Op::OpDecorate,
                        {1, static_cast<std::uint32_t>(spv::Decoration::BuiltIn),
                         static_cast<std::uint32_t>(built_in)});
}

std::string name_of(spv::StorageClass storage) {
  return last_enumerant(spv::Op::OpTypeForwardPointer, {1, static_cast<std::uint32_t>(storage)});
}

std::string extended_name(const Inst& import, const Inst& in) {
  constexpr std::size_t name_at = 5;  // %result = OpExtInst %type %set Name
  const std::vector<std::string> words = disassembled({import, in});
  return import.text(1) + (words.size() > name_at ? " " + words[name_at] : "");
}

}  // namespace litmus::script
